"""saijiki replay"""

import os
import sys
import time
from typing import TYPE_CHECKING

import click

from saijiki.cli.options import StoreOptions, format_option, writer_options
from saijiki.cli.output import plural, say, show
from saijiki.cli.progress import Progress, left_out, report_rejected
from saijiki.cli.reading import reading_options

if TYPE_CHECKING:
    from saijiki.streams.readers import ReadOptions


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@writer_options
@click.option(
    "--workers", metavar="N", type=click.IntRange(1, 256), help="Processes that count.  [default: one per core]"
)
@reading_options
@format_option
def replay(
    paths: tuple[str, ...], store: StoreOptions, workers: int | None, options: "ReadOptions", format_: str
) -> None:
    """Count archives, then bring the chains up to date.

    A PATH is a file, a folder, or - for standard input. A post that the store has seen is skipped, so an interrupted
    replay is finished by running it again. With --format json or csv, the summary also goes to standard output.
    """
    from saijiki.results import as_json
    from saijiki.streams.readers import read

    started = time.monotonic()
    progress = Progress("Counting")
    records = read(paths, options, progress.read)  # A missing path fails here, before a store is made.
    with store.open(create=True) as almanac, progress:
        try:
            summary = almanac.add(
                records, workers=workers or _cores(), progress=progress.counted, on_reject=report_rejected
            )
            progress.begin("Finding chains")
            almanac.refresh()
        except KeyboardInterrupt:
            say("What was counted is kept: run the same command again to finish.")
            raise
        status = almanac.status()

    counted = f"{plural(summary.posts, 'post')} ({plural(summary.sentences, 'sentence')})"
    say(f"Counted {counted} in {time.monotonic() - started:.1f} s; {left_out(summary)}.")
    say(f"The store holds {plural(status.posts, 'post')} and lists {plural(status.chains, 'chain')}.")
    say(status.note)
    if format_ != "table":
        show([as_json(summary)], format_, ())
    if summary.rejected:
        sys.exit(1)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1

"""saijiki posts"""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from saijiki.cli.options import format_option
from saijiki.cli.output import Row, plural, say, show
from saijiki.cli.progress import left_out, report_rejected
from saijiki.cli.reading import reading_options
from saijiki.results import Summary

if TYPE_CHECKING:
    from saijiki.streams.post import Record
    from saijiki.streams.readers import ReadOptions

_FIELDS = ("id", "timestamp", "source", "url", "title", "text")
_TABLE_CHARACTERS = 60


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@reading_options
@format_option
def posts(paths: tuple[str, ...], options: "ReadOptions", format_: str) -> None:
    """Print posts as they are read, and store nothing.

    Use it to check what `replay` would count. The table shows the start of each text; json and csv show it all.

    A PATH is a file, a folder, or - for standard input, and may be compressed or zipped. It holds RSS, Atom, JSON Feed,
    a Movable Type or WordPress export, Markdown, JSON Lines, JSON, CSV, TSV, xlsx, Parquet, or an X or Mastodon
    archive.
    """
    from saijiki.streams.readers import read

    summary = Summary()
    rows = _rows(read(paths, options), summary)
    if format_ == "table":
        show(({**row, "text": _start(row["text"])} for row in rows), format_, ("timestamp", "source", "text"))
    else:
        show(rows, format_, _FIELDS)
    say(f"Read {plural(summary.posts, 'post')}; {left_out(summary)}.")
    if summary.rejected:
        sys.exit(1)


def _rows(records: Iterable["Record"], summary: Summary) -> Iterator[Row]:
    from saijiki.streams.post import Post, tallied

    for record in tallied(records, summary, report_rejected):
        if isinstance(record, Post):
            summary.posts += 1
            yield record.to_json()


def _start(text: str) -> str:
    return text if len(text) <= _TABLE_CHARACTERS else text[: _TABLE_CHARACTERS - 1] + "…"

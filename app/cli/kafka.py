"""The commands that run saijiki on Kafka."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from saijiki.cli.connecting import kafka_options
from saijiki.cli.options import StoreOptions, format_option, writer_options
from saijiki.cli.output import plural, say, show
from saijiki.cli.progress import Progress, left_out, report_rejected
from saijiki.cli.reading import reading_options

if TYPE_CHECKING:
    from saijiki.streams.kafka.cluster import Cluster
    from saijiki.streams.readers import ReadOptions

DAY_SECONDS = 24 * 3600


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True, path_type=Path))
@kafka_options()
@click.option(
    "--pace",
    metavar="SECONDS",
    type=click.FloatRange(0.001, 31 * DAY_SECONDS),
    help="Play the posts in order of date, taking this long over each month.",
)
@reading_options
@format_option
def publish(
    paths: tuple[Path, ...], cluster: "Cluster", pace: float | None, options: "ReadOptions", format_: str
) -> None:
    """Send archives to Kafka's posts topic. Publishing one twice is safe."""
    from saijiki.publish import publish
    from saijiki.streams.readers import read

    with Progress("Publishing") as progress:
        records = read(paths, options, None if pace else progress.read)
        summary = publish(cluster, records, pace=pace, on_reject=report_rejected, progress=progress.counted)
    say(f"Published {plural(summary.posts, 'post')} to {cluster.topic('posts')}; {left_out(summary)}.")
    if format_ != "table":
        fields = {"posts": summary.posts, "rejected": summary.rejected, "skipped": summary.skipped}
        show([fields], format_, list(fields))
    sys.exit(1 if summary.rejected else 0)


@click.command()
@kafka_options()
@click.option("--group", metavar="NAME", help="The consumer group.  [default: TOPIC_PREFIX.<an id of the store>]")
@click.option(
    "--heartbeat-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Touch this file every second while Kafka and Redis answer, for a health check.",
)
@writer_options
def worker(cluster: "Cluster", group: str | None, heartbeat_file: Path | None, store: StoreOptions) -> None:
    """Count posts from Kafka and keep the chains up to date. Run as many as you need on one store."""
    from saijiki.agents.worker import work
    from saijiki.agents.worker_log import log_to_stderr

    log_to_stderr()
    with store.open(create=True) as almanac:
        work(cluster, almanac.store, group, heartbeat_file)

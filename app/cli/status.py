"""saijiki status"""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from saijiki.cli.connecting import kafka_options
from saijiki.cli.options import StoreOptions, format_option, store_options
from saijiki.cli.output import heading, say, show, show_fields
from saijiki.results import Learning, Status, as_json

if TYPE_CHECKING:
    from saijiki.streams.kafka.cluster import Cluster

_REJECTIONS_SHOWN = 5


@click.command()
@store_options
@kafka_options(required=False)
@format_option
def status(store: StoreOptions, cluster: "Cluster | None", format_: str) -> None:
    """Show what the store holds, its feeds, and Kafka's lag.

    The lag is what the workers last noted. With --kafka it is asked of the brokers now, and needs no worker.
    """
    from saijiki.streams.kafka.lag import measured
    from saijiki.streams.store.store import redis_errors

    with store.open() as almanac, redis_errors():
        found, learning = almanac.status(), almanac.learning()
        if cluster:
            found = replace(found, partitions=measured(cluster, almanac.store))
    lag = sum(row["lag"] for row in found.partitions) if found.partitions else None
    if format_ == "table":
        _show_table(found, learning, lag)
    else:
        show([{**as_json(found), "lag": lag, "learning": as_json(learning)}], format_, ())
    if cluster and not found.partitions:
        say(f"Kafka has no topic {cluster.topic('posts')}: check --topic-prefix, or start a worker to create it.")
    say(found.note)


def _show_table(found: Status, learning: Learning, lag: int | None) -> None:
    show_fields(
        {
            "posts": found.posts,
            "sentences": found.sentences,
            "duplicates": found.duplicates,
            "rejected": found.rejected,
            "months": found.first_month and f"{found.first_month} to {found.last_month}",
            "chains": found.chains,
            "posts since refresh": found.posts_since_refresh or None,
            "messages behind Kafka": lag,
            "your labels": found.labels,
            "accuracy on them": None if learning.accuracy is None else f"{learning.accuracy:.0%}",
            "it shifted at label": learning.shifts,
            "memory": f"{found.memory_bytes / 2**20:,.1f} of {found.memory_budget / 2**20:,.1f} MB",
            "counts": "exact" if found.exact else "bounded: rare keys were evicted to stay within --memory",
            "example sentences": found.examples,
            "half-life": f"{found.half_life:g} years",
        }
    )
    sections = {
        "Kafka partitions": found.partitions,
        "Feeds": found.feeds,
        "Latest rejections": found.rejections[:_REJECTIONS_SHOWN],
    }
    for title, rows in sections.items():
        if rows:
            heading(title)
            show(rows, "table", list(dict.fromkeys(name for row in rows for name in row)))

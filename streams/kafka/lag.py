"""How far the store is behind Kafka. Workers measure it and leave it in the store, where `status` finds it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING, Any

from saijiki.models.seasons import JST
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.store.store import Store

if TYPE_CHECKING:
    from saijiki.streams.kafka.topics import Topic, Topics

STALE_SECONDS = 10


def recorded(store: Store) -> list[dict[str, Any]]:
    """A row for each partition, as last measured. It is `stale` when no worker has measured it lately."""
    now = datetime.now(JST)
    return [
        {**row, "stale": (now - datetime.fromisoformat(row["checked"])).total_seconds() > STALE_SECONDS}
        for rows in store.notes("partitions").all().values()
        for row in rows
    ]


def measured(cluster: Cluster, store: Store) -> list[dict[str, Any]]:
    """The same rows, asked of the broker now. It needs no worker and writes nothing."""
    from saijiki.streams.kafka.topics import INPUTS, Topics  # Plain `status` should not pay for a Kafka client.

    with closing(Topics(cluster)) as topics:
        return [row for topic in topics.find(INPUTS).values() for row in _rows(topics, topic, store)]


def record(topics: "Topics", inputs: Iterable["Topic"], store: Store) -> None:
    for topic in inputs:
        store.notes("partitions").put(f"{topics.cluster_id}/{topic.name}", _rows(topics, topic, store))


def record_loss(store: Store, place: str, lost: range) -> None:
    """Remember that retention deleted these offsets uncounted. Recording one loss twice counts it once."""
    store.notes("lost").put(f"{place}@{lost.start}", len(lost))


def _rows(topics: "Topics", topic: "Topic", store: Store) -> list[dict[str, Any]]:
    offsets, losses = store.offsets(), _by_place(store.notes("lost").all())
    checked = datetime.now(JST).isoformat(timespec="seconds")
    rows = []
    for partition, held in enumerate(topics.extents(topic)):
        offset = offsets.get(topic.place(partition), 0)
        rows.append(
            {
                "topic": topic.name,
                "partition": partition,
                "offset": offset,
                "end": held.stop,
                "lag": max(0, held.stop - max(offset, held.start)),
                "lost": losses[topic.place(partition)] + max(0, held.start - offset),
                "checked": checked,
                "stale": False,
            }
        )
    return rows


def _by_place(losses: Mapping[str, int]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for name, size in losses.items():
        totals[name.rpartition("@")[0]] += size
    return totals

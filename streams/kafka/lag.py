"""How far the store is behind Kafka. Workers note the partitions' ends in the store, where `status` finds them."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING, Any

from saijiki.models.seasons import JST
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.store.store import Store

if TYPE_CHECKING:
    from saijiki.streams.kafka.topics import Topic, Topics

STALE_SECONDS = 10
BACKLOG_MESSAGES = 2000


def recorded(store: Store) -> list[dict[str, Any]]:
    """A row for each partition. It is `stale` when no worker has lately checked where the partition ends."""
    return _rows(store, store.notes("partitions").all().values())


def behind(store: Store) -> bool:
    """Whether running workers have a backlog of more than a few batches."""
    return sum(row["lag"] for row in recorded(store) if not row["stale"]) > BACKLOG_MESSAGES


def measured(cluster: Cluster, store: Store) -> list[dict[str, Any]]:
    """The same rows, asked of the broker now. It needs no worker and writes nothing."""
    from saijiki.streams.kafka.topics import INPUTS, Topics  # Plain `status` should not pay for a Kafka client.

    with closing(Topics(cluster)) as topics:
        return _rows(store, [_note(topics, topic) for topic in topics.find(INPUTS).values()])


def record(topics: "Topics", topic: "Topic", store: Store) -> None:
    store.notes("partitions").put(f"{topics.cluster_id}/{topic.name}", _note(topics, topic))


def record_loss(store: Store, place: str, lost: range) -> None:
    """Remember that retention deleted these offsets uncounted. Recording one loss twice counts it once."""
    store.notes("lost").put(f"{place}@{lost.start}", len(lost))


def _note(topics: "Topics", topic: "Topic") -> dict[str, Any]:
    checked = datetime.now(JST).isoformat(timespec="seconds")
    extents = [[topic.place(number), held.start, held.stop] for number, held in enumerate(topics.extents(topic))]
    return {"topic": topic.name, "checked": checked, "extents": extents}


def _rows(store: Store, notes: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    offsets, losses = store.offsets(), Counter[str]()
    for name, size in store.notes("lost").all().items():
        losses[name.rpartition("@")[0]] += size
    rows = []
    for note in notes:
        age = datetime.now(JST) - datetime.fromisoformat(note["checked"])
        for partition, (place, start, end) in enumerate(note["extents"]):
            offset = offsets.get(place, 0)
            rows.append(
                {
                    "topic": note["topic"],
                    "partition": partition,
                    "offset": offset,
                    "end": max(end, offset),
                    "lag": max(0, end - max(offset, start)),
                    "lost": losses[place] + max(0, start - offset),
                    "checked": note["checked"],
                    "stale": age.total_seconds() > STALE_SECONDS,
                }
            )
    return rows

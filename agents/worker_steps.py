"""What a worker does with a fetched batch. Each step ends in one commit that also moves the offsets."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from saijiki.agents import labels
from saijiki.agents.count import count
from saijiki.models.chains.listing import ids_by_text
from saijiki.models.errors import SaijikiError
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.fetching import Fetched, Start
from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.rejections import notice
from saijiki.streams.kafka.topics import REJECTED
from saijiki.streams.post import Post, Rejected, parse_json, parse_post
from saijiki.streams.store import published
from saijiki.streams.store.store import Store

log = logging.getLogger(__name__)
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Steps:
    store: Store
    producer: Producer

    def count_posts(self, batch: Fetched) -> None:
        records, rejected = self._parse(batch, parse_post)
        count(self.store, [record for record in records if isinstance(record, Post)], rejected, batch.advances)

    def record_labels(self, batch: Fetched) -> None:
        shown = ids_by_text((published.read(self.store, "chain") or {}).get("entries", []))
        good, rejected = self._parse(batch, partial(_parse_label, shown=shown))
        if rejected:
            count(self.store, [], rejected)
        labels.record(self.store, good, batch.advances, shown)

    def go_to_oldest(self, start: Start, held: range) -> None:
        """Go on from a partition's oldest message, because the broker does not have the one that is due."""
        if held.start <= start.offset <= held.stop:  # It is back, as after a change of leader.
            return
        topic, where = start.topic, _where(start.topic.name, start.partition, start.offset)
        rejected = []
        if lost := range(start.offset, held.start):
            cause = (
                f"retention deleted {len(lost):,} messages (offsets {lost[0]} to {lost[-1]}) before they were counted"
            )
            log.error("DATA LOST at %s: %s. Publish the archives again; repeats count once", where, cause)
            self.producer.deliver(REJECTED, [notice(topic, start.partition, start.offset, cause)])
            lag.record_loss(self.store, topic.place(start.partition), lost)
            rejected.append(Rejected(where, cause))
        else:
            log.warning("The broker's log ends before %s, so it is read again; repeats count once", where)
        count(self.store, [], rejected, [start.advance(held.start)])

    def _parse(self, batch: Fetched, parse: Callable[[bytes], Parsed]) -> tuple[list[Parsed], list[Rejected]]:
        """Bad messages reach the rejected topic here, before the commit that moves past them."""
        good, rejected, notices = [], [], []
        for message in batch.messages:
            if message.value is None:  # A tombstone.
                continue
            try:
                good.append(parse(message.value))
            except Exception as error:  # Whatever a message provokes, it would provoke again after a restart.
                cause = str(error) if isinstance(error, SaijikiError) else f"cannot be read: {error!r}"
                rejected.append(Rejected(_where(message.topic, message.partition, message.offset), cause))
                notices.append(notice(batch.topic, message.partition, message.offset, cause, message.value))
        if rejected:
            self.producer.deliver(REJECTED, notices)
            others = f" (and {len(rejected) - 1:,} more)" if len(rejected) > 1 else ""
            log.warning("Rejected %s: %s%s", rejected[0].where, rejected[0].cause, others)
        return good, rejected


def _parse_label(value: bytes, shown: labels.Shown) -> Mapping[str, Any]:
    label = parse_json(value)
    labels.check(label, shown)
    return label


def _where(topic: str, partition: int, offset: int) -> str:
    return f"{topic} partition {partition} offset {offset}"

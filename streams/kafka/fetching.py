"""Fetching messages in batches that start exactly at given offsets."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import NoOffsetForPartitionError, OffsetOutOfRangeError

from saijiki.streams.kafka.topics import Topic
from saijiki.streams.store.store import Advance

WAIT_MS = 500
MESSAGES_AT_ONCE = 50


@dataclass(frozen=True)
class Start:
    """Where a partition is to be read from. `stored` is its offset in the store, if it has one."""

    topic: Topic
    partition: int
    stored: int | None

    @property
    def offset(self) -> int:
        return self.stored or 0

    def advance(self, to: int) -> Advance:
        return Advance(self.topic.place(self.partition), self.stored, to)


@dataclass
class Fetched:
    """Every committed message that one topic holds between the two ends of each advance.

    `out_of_range` lists the partitions whose start the broker no longer has.
    """

    topic: Topic
    messages: list[Any] = field(default_factory=list)
    advances: list[Advance] = field(default_factory=list)
    out_of_range: list[Start] = field(default_factory=list)


class Fetcher:
    """Runs on the consumer's event loop. Nothing else may move the consumer, or a batch could hide a gap."""

    def __init__(self, consumer: AIOKafkaConsumer, batch_bytes: int) -> None:
        self._consumer, self._batch_bytes = consumer, batch_bytes
        self._assignment: Any = None
        self._positions: dict[TopicPartition, tuple[Topic, int]] = {}

    async def fetch(self, starts: Mapping[TopicPartition, Start]) -> list[Fetched]:
        """The next batch of each topic that has moved; nothing if the group rebalanced meanwhile."""
        if not starts or not self._seek(starts):
            await self._stand_by()
            return []
        batches = {start.topic.name: Fetched(start.topic) for start in starts.values()}
        try:
            await self._fill(batches, starts)
        except OffsetOutOfRangeError as error:
            for partition, offset in error.args[0].items():
                if partition in starts and starts[partition].offset == offset:
                    batches[partition.topic].out_of_range.append(starts[partition])
        except NoOffsetForPartitionError:
            pass  # Only a new assignment lacks positions.
        if not self._assignment.active:
            return []
        # The position also passes transaction markers, aborted messages and the holes that compaction leaves.
        for partition, start in starts.items():
            position = self._assignment.state_value(partition).position
            self._positions[partition] = start.topic, position
            if position != start.offset:
                batches[partition.topic].advances.append(start.advance(position))
        return [batch for batch in batches.values() if batch.advances or batch.out_of_range]

    def _seek(self, starts: Mapping[TopicPartition, Start]) -> bool:
        """Move the partitions that are not at their start; the others keep what they have prefetched."""
        # aiokafka has no public way to tell one assignment from the next, which is why it is pinned exactly.
        assignment = self._consumer._subscription.subscription.assignment
        if assignment is None or not assignment.active or not assignment.tps >= starts.keys():
            return False
        if assignment is not self._assignment:
            self._assignment, self._positions = assignment, {}
        for partition, start in starts.items():
            if self._positions.pop(partition, None) != (start.topic, start.offset):
                self._consumer.seek(partition, start.offset)
        return True

    async def _stand_by(self) -> None:
        """A consumer that stops polling leaves its group, and never hears of the group's errors."""
        self._assignment = None
        with suppress(OffsetOutOfRangeError, NoOffsetForPartitionError):
            await self._consumer.getmany(max_records=1)
        await asyncio.sleep(WAIT_MS / 1000)

    async def _fill(self, batches: Mapping[str, Fetched], starts: Mapping[TopicPartition, Start]) -> None:
        size, wait = 0, WAIT_MS
        while size < self._batch_bytes and (
            found := await self._consumer.getmany(*starts, timeout_ms=wait, max_records=MESSAGES_AT_ONCE)
        ):
            wait = 0
            for partition, messages in found.items():
                batches[partition.topic].messages += messages
                size += sum(100 + max(0, message.serialized_value_size) for message in messages)

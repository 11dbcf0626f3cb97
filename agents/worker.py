"""The Kafka worker: Faust agents around the steps that `replay` runs, and the upkeep beside them."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from saijiki.agents.count import BATCH_CHARACTERS, warm_up
from saijiki.agents.worker_learner import LearnerProcess
from saijiki.agents.worker_outage import Outage
from saijiki.agents.worker_steps import Steps
from saijiki.agents.worker_upkeep import Upkeep
from saijiki.models.errors import SaijikiError
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.consumer import BatchApp
from saijiki.streams.kafka.fetching import Fetched, Start
from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.topics import LABELS, POSTS, Topics
from saijiki.streams.store.store import StaleOffset, Store, redis_errors

log = logging.getLogger(__name__)
BATCH_BYTES = 3 * BATCH_CHARACTERS  # Japanese in UTF-8.


def work(cluster: Cluster, store: Store, group: str | None = None, heartbeat: Path | None = None) -> None:
    """Count and learn until SIGTERM or SIGINT, touching `heartbeat` while all is well. It is a process's last act."""
    with ExitStack() as stack, redis_errors():
        topics = stack.enter_context(closing(Topics(cluster)))
        steps = Steps(store, stack.enter_context(closing(Producer(cluster))))
        outbox = stack.enter_context(closing(Producer(cluster)))
        learner = stack.enter_context(closing(LearnerProcess(store)))
        upkeep = Upkeep(store, topics, outbox, learner)
        worker = _Worker(topics, steps, upkeep, heartbeat)
        warm_up()
        # Not asyncio.run, which would wait for Faust's tasks to end.
        asyncio.new_event_loop().run_until_complete(worker.run(group or f"{cluster.prefix}.{upkeep.store_id}"))


class _Worker:
    def __init__(self, topics: Topics, steps: Steps, upkeep: Upkeep, heartbeat: Path | None) -> None:
        self._topics, self._steps, self._upkeep, self._heartbeat = topics, steps, upkeep, heartbeat
        self._counting, self._reading = Outage("Counting"), Outage("Reading offsets")

    async def run(self, group: str) -> None:
        app = self._app = BatchApp(self._topics.cluster, group, self._starts, BATCH_BYTES)
        app.on_partitions_assigned.connect(self._on_assigned, weak=False)  # type: ignore[arg-type]
        self._add_agent(POSTS, self._steps.count_posts)
        self._add_agent(LABELS, self._steps.record_labels)
        # A step blocks the loop, so a signal is seen only once the batch is committed.
        for number in (signal.SIGTERM, signal.SIGINT):
            app.loop.add_signal_handler(number, app.end)
        log.info("Joining the consumer group %s", group)
        try:
            with self._upkeep.running(lambda error: app.loop.call_soon_threadsafe(app.end, error)):
                await app.run()
        except KafkaError as error:
            raise SaijikiError(f"cannot consume from Kafka: {error}") from error
        log.info("Stopped")

    def _add_agent(self, kind: str, step: Callable[[Fetched], None]) -> None:
        @self._app.agent(self._app.batches(kind), name=kind)
        async def agent(batches: Any) -> None:
            async for batch in batches:
                # Whatever is not committed here is fetched again, by whichever worker then has the partition.
                with self._app.handling(), self._counting.ridden_out(), suppress(StaleOffset):
                    if batch.advances:
                        step(batch)
                    self._rejoin_log(kind, batch.out_of_range)
                if self._counting.ongoing:
                    await asyncio.sleep(0.5)

    def _starts(self, partitions: set[TopicPartition]) -> dict[TopicPartition, Start]:
        if self._heartbeat and not any(it.ongoing for it in (self._counting, self._reading, self._upkeep.outage)):
            self._heartbeat.touch()
        topic_named = {topic.name: topic for topic in self._upkeep.known.values()}
        with self._reading.ridden_out():
            offsets = self._steps.store.offsets()
            return {
                at: Start(topic, at.partition, offsets.get(topic.place(at.partition)))
                for at in partitions
                if at.partition < (topic := topic_named[at.topic]).partitions
            }
        return {}

    def _rejoin_log(self, kind: str, starts: list[Start]) -> None:
        # A topic that was created anew has offsets of its own.
        if starts and starts[0].topic == self._topics.find([kind]).get(kind):
            extents = self._topics.extents(starts[0].topic)
            for start in starts:
                self._steps.go_to_oldest(start, extents[start.partition])

    async def _on_assigned(self, app: BatchApp, assigned: set[Any], **_: Any) -> None:
        posts = self._topics.cluster.topic(POSTS)
        numbers = sorted(at.partition for at in assigned if at.topic == posts)
        self._upkeep.reporting = 0 in numbers
        log.info("Counting partitions %s of %s", numbers, posts)

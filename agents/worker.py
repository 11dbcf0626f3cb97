"""The Kafka worker: Faust agents around the steps that `replay` runs, and the upkeep beside them."""

import asyncio
import logging
import secrets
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
from saijiki.models.errors import SaijikiError
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.consumer import BatchApp
from saijiki.streams.kafka.fetching import Fetched, Start
from saijiki.streams.kafka.outbox import forward_changes
from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.topics import CHAINS, INPUTS, LABELS, POSTS, Topics
from saijiki.streams.store.store import StaleOffset, Store, redis_errors

log = logging.getLogger(__name__)
BATCH_BYTES = 3 * BATCH_CHARACTERS  # Japanese in UTF-8.
UPKEEP_SECONDS = 1


def work(cluster: Cluster, store: Store, group: str | None = None, heartbeat: Path | None = None) -> None:
    """Count and learn until SIGTERM or SIGINT, touching `heartbeat` while all is well. For the main thread."""
    with ExitStack() as stack, redis_errors():
        topics = stack.enter_context(closing(Topics(cluster)))
        steps = Steps(store, stack.enter_context(closing(Producer(cluster))))
        outbox = stack.enter_context(closing(Producer(cluster)))
        learner = stack.enter_context(closing(LearnerProcess(store)))
        worker = _Worker(topics, steps, outbox, learner)
        warm_up()
        asyncio.run(worker.run(group or _group_of(store, cluster), heartbeat))


def _group_of(store: Store, cluster: Cluster) -> str:
    """Each store has a consumer group of its own. Two stores in one group would each count half of the posts."""
    store.redis.set(store.key("consumer-group"), secrets.token_hex(4), nx=True)
    return f"{cluster.prefix}.{store.redis.get(store.key('consumer-group')).decode()}"


class _Worker:
    def __init__(self, topics: Topics, steps: Steps, outbox: Producer, learner: LearnerProcess) -> None:
        self._topics, self._steps, self._outbox, self._learner = topics, steps, outbox, learner
        self._store = steps.store
        self._known = topics.ensure()
        self._assigned: set[Any] = set()
        self._counting, self._reading, self._reporting = map(Outage, ("Counting", "Reading offsets", "Reporting"))

    async def run(self, group: str, heartbeat: Path | None) -> None:
        app = self._app = BatchApp(self._topics.cluster, group, self._starts, BATCH_BYTES)
        app.on_partitions_assigned.connect(self._on_assigned, weak=False)
        self._add_agent(POSTS, self._steps.count_posts)
        self._add_agent(LABELS, self._steps.record_labels)
        # A step blocks the loop, so a signal is seen only once the batch is committed.
        for number in (signal.SIGTERM, signal.SIGINT):
            app.loop.add_signal_handler(number, app.end)
        log.info("Joining the consumer group %s", group)
        try:
            await app.run(self._keep_up(heartbeat))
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
        topic_named = {topic.name: topic for topic in self._known.values()}
        with self._reading.ridden_out():
            offsets = self._store.offsets()
            return {
                at: Start(topic, at.partition, offsets.get(topic.place(at.partition)))
                for at in partitions
                if at.partition < (topic := topic_named[at.topic]).partitions
            }
        return {}

    def _rejoin_log(self, kind: str, starts: list[Start]) -> None:
        for start in starts:
            self._follow_topics()
            if start.topic == self._known[kind]:  # If not, it was created anew and has offsets of its own.
                self._steps.go_to_oldest(start, self._topics.extents(start.topic)[start.partition])

    async def _on_assigned(self, app: BatchApp, assigned: set[Any], **_: Any) -> None:
        self._assigned = assigned
        numbers = sorted(at.partition for at in assigned if at.topic == self._known[POSTS].name)
        log.info("Counting partitions %s of %s", numbers, self._known[POSTS].name)

    async def _keep_up(self, heartbeat: Path | None) -> None:
        while True:
            self._learner.revive()
            await asyncio.to_thread(self._report)
            if heartbeat and not any(outage.ongoing for outage in (self._counting, self._reading, self._reporting)):
                heartbeat.touch()
            await asyncio.sleep(UPKEEP_SECONDS)

    def _report(self) -> None:
        with self._reporting.ridden_out():
            self._follow_topics()
            # One worker in each group does the rest: whichever has the first partition.
            if (self._known[POSTS].name, 0) in self._assigned:
                for kind in INPUTS:
                    lag.record(self._topics, self._known[kind], self._store)
                forward_changes(self._store, self._outbox, self._known[CHAINS])

    def _follow_topics(self) -> None:
        known, self._known = self._known, self._topics.ensure()
        for kind in INPUTS:
            if known[kind].id != self._known[kind].id:
                log.warning("%s was deleted and created again; reading it from its start", known[kind].name)

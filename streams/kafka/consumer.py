"""A Faust consumer that takes its offsets from the store and hands agents whole batches.

Faust's own consumer acknowledges a message even if its agent fails, and drops buffered ones in a rebalance. Here
every batch starts where the store says, so one that is dropped, or whose commit is lost, is simply fetched again.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

import aiokafka.client
import faust
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError
from aiokafka.protocol.metadata import MetadataRequest
from faust.app import base
from faust.transport.drivers import aiokafka as driver
from faust.types.tuples import TP, ConsumerMessage
from mode.threads import WorkerThread

from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.fetching import Fetched, Fetcher, Start
from saijiki.streams.kafka.records import skip_headers

# A killed worker's partitions wait this long. The least that a broker allows by default is 6 s.
SESSION_SECONDS = 10
# A quiet topic is gathered for this long, so that a trickle of posts is not committed one by one.
LINGER_MS = 200
MIRROR_SECONDS = 1
LEAVE_SECONDS = 5
_FAUST_LOG = logging.getLogger("faust")  # A subclass would otherwise log as one of our modules.
Starts = Callable[[set[TopicPartition]], Mapping[TopicPartition, Start]]


class BatchApp(faust.App):
    """Each event of its topics is a `Fetched`, which an agent works on inside `handling()`.

    `starts` gives the store's offsets for the assigned partitions, or nothing while they cannot be read.
    """

    logger = _FAUST_LOG

    class BootStrategy(base.BootStrategy):
        enable_kafka_producer = False

    def __init__(self, cluster: Cluster, group: str, starts: Starts, batch_bytes: int) -> None:
        super().__init__(
            group,
            broker="kafka://unused",
            web_enabled=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            stream_wait_empty=False,
            loop=asyncio.get_running_loop(),
        )
        self.cluster, self.starts, self.batch_bytes = cluster, starts, batch_bytes
        self.idle = asyncio.Event()
        self._ending: asyncio.Future[BaseException | None] = self.loop.create_future()
        self.transport.Consumer = _Consumer  # type: ignore[misc]

    def batches(self, kind: str) -> Any:
        return self.topic(self.cluster.topic(kind), schema=_Unserialized(), acks=False)

    @contextmanager
    def handling(self) -> Iterator[None]:
        """An agent's work on one batch. A failure ends the app, where Faust would restart the agent for ever."""
        try:
            yield
        except Exception as error:
            self.end(error)
        finally:
            self.idle.set()

    @property
    def ending(self) -> bool:
        return self._ending.done()

    def end(self, error: BaseException | None = None) -> None:
        if not self.ending:
            self._ending.set_result(error)

    async def run(self) -> None:
        """Run the agents until `end` or a failure, which is raised. The process should then exit.

        Faust's own shutdown can hang after a failure or without a broker. It has nothing to save, so it is left out.
        """
        serving = asyncio.create_task(self._serve())
        serving.add_done_callback(lambda task: self.end(task.exception()))
        error = await self._ending
        leaving = asyncio.create_task(cast(_Consumer, self.consumer).leave())
        await asyncio.wait([leaving], timeout=LEAVE_SECONDS)
        if error:
            raise error

    async def _serve(self) -> None:
        await self.start()
        await self.wait_until_stopped()
        if self.crash_reason:
            raise self.crash_reason

    def _create_directories(self) -> None:
        """There are no tables to keep."""


class _Unserialized(faust.Schema):
    def loads_value(self, app: Any, message: Any, **_: Any) -> Fetched:
        return message.value


class _DaemonThread(WorkerThread):
    def start(self) -> None:
        self.daemon = True
        super().start()


class _ConsumerThread(driver.AIOKafkaConsumerThread):
    app: BatchApp
    logger, Worker = _FAUST_LOG, _DaemonThread

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        skip_headers()
        # Asking after a deleted topic would have the broker create it, with one partition and its own settings.
        aiokafka.client.MetadataRequest = partial(MetadataRequest, allow_auto_topic_creation=False)
        consumer = AIOKafkaConsumer(
            **self.app.cluster.client_settings(),
            group_id=self.app.conf.id,
            enable_auto_commit=False,
            auto_offset_reset="none",
            isolation_level="read_committed",
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=1000,
            rebalance_timeout_ms=SESSION_SECONDS * 1000,
            request_timeout_ms=SESSION_SECONDS * 2000,
            retry_backoff_ms=250,
            metadata_max_age_ms=10_000,  # How soon added partitions are noticed.
            fetch_min_bytes=64 * 1024,
            fetch_max_wait_ms=LINGER_MS,
            max_partition_fetch_bytes=512 * 1024,
            fetch_max_bytes=8 * 2**20,
        )
        self.fetcher = Fetcher(consumer, self.app.batch_bytes)
        return consumer

    async def mirror(self, offsets: Mapping[TopicPartition, int]) -> None:
        """Copy offsets to the consumer group, for Kafka's own tools. We never read them back."""
        with suppress(KafkaError, TimeoutError):
            await asyncio.wait_for(self._ensure_consumer().commit(offsets), 2)

    async def check_group(self) -> None:
        """Raise the group's refusal. Only a fetch would, and Faust fetches nothing before it has joined."""
        self._ensure_consumer()._coordinator.check_errors()

    async def leave(self) -> None:
        await self._ensure_consumer().stop()


class _Consumer(driver.Consumer):
    app: BatchApp
    _thread: _ConsumerThread
    logger = _FAUST_LOG

    def _new_consumer_thread(self) -> _ConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, ConsumerMessage]]:
        await self.can_resume_flow.wait()
        if self.app.ending:
            await self.wait_until_stopped()
        generation = self.app.consumer_generation_id
        starts = self._starts()
        for batch in await self._thread.call_thread(self._thread.fetcher.fetch, starts):
            if generation != self.app.consumer_generation_id or not self.flow_active or self.app.ending:
                return
            # Faust routes a message by any assigned partition of its topic, and needs no more of it than the value.
            route = next(TP(*partition) for partition in starts if partition.topic == batch.topic.name)
            self.app.idle.clear()
            yield (
                route,
                ConsumerMessage(*route, 0, 0, 0, None, None, batch, None, 0, 0, route, generation_id=generation),
            )
            # One batch at a time keeps memory flat. Agents block the loop, so only a dropped batch times out.
            with suppress(TimeoutError):
                await asyncio.wait_for(self.app.idle.wait(), timeout)

    async def seek_to_committed(self) -> Mapping[TP, int]:
        """Every fetch seeks for itself."""
        return {}

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check for stalls watches acknowledgements, which we do not use."""

    @driver.Consumer.task
    async def _keep_group_current(self) -> None:
        while not self.should_stop:
            await self.sleep(MIRROR_SECONDS)
            await self._thread.call_thread(self._thread.check_group)
            await self.mirror()

    async def mirror(self) -> None:
        if not self.app.rebalancing and (starts := self._starts()):
            await self._thread.call_thread(self._thread.mirror, {at: start.offset for at, start in starts.items()})

    async def leave(self) -> None:
        """Hand the partitions over at once, where silence would make the others wait for the session to expire."""
        with suppress(Exception):  # There may be no broker, or no consumer yet.
            await self.mirror()
            await self._thread.call_thread(self._thread.leave)

    def _starts(self) -> Mapping[TopicPartition, Start]:
        return self.app.starts({TopicPartition(*partition) for partition in self.assignment()})

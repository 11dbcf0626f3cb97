"""Where polled posts go, and getting them there in batches."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from saijiki.agents.worker_outage import Outage
from saijiki.models.errors import SaijikiError
from saijiki.streams.feeds.fetch import FeedFailure
from saijiki.streams.post import Post, Rejected
from saijiki.streams.store.store import Store, redis_errors

if TYPE_CHECKING:
    from saijiki.streams.kafka.cluster import Cluster

T = TypeVar("T")
Parcel = Sequence[Post | Rejected]
# A long feed is delivered in parcels of this size, and other feeds get their turn in between.
PARCEL_CHARACTERS = 200_000
RETRY_SECONDS = 1


@dataclass
class Destination:
    name: str
    """What was delivered under another name is delivered again."""
    deliver: Callable[[Parcel], int]
    """Returns, with the number of posts that it already had, only when every post is safe."""


def into_store(store: Store) -> Destination:
    def deliver(records: Parcel) -> int:
        from saijiki.agents.pool import count_all

        return sum(counted.duplicates for counted in count_all(store, records, workers=1))

    return Destination("store", deliver)


@contextmanager
def into_kafka(cluster: "Cluster") -> Iterator[Destination]:
    from saijiki.streams.kafka.producer import PostProducer
    from saijiki.streams.kafka.topics import POSTS, Topics

    def deliver(records: Parcel) -> int:
        if too_large := producer.publish([record for record in records if isinstance(record, Post)]):
            raise FeedFailure(f"{too_large[0].where} is {too_large[0].cause}")
        return 0

    with PostProducer(cluster) as producer:
        with closing(Topics(cluster)) as topics:
            name = topics.ensure([POSTS])[POSTS].id
        yield Destination(name, deliver)


class Errands:
    """Runs blocking calls in turn on one thread. If `patient`, a call is repeated until Redis or Kafka is back."""

    def __init__(self, activity: str, patient: bool) -> None:
        self._thread, self._turn = ThreadPoolExecutor(1), asyncio.Lock()
        self._outage = Outage(activity) if patient else None

    async def run(self, call: Callable[..., T], *arguments: Any) -> T:
        async with self._turn:
            while True:
                with self._outage.ridden_out() if self._outage else redis_errors():
                    return await asyncio.get_running_loop().run_in_executor(self._thread, call, *arguments)
                await asyncio.sleep(RETRY_SECONDS)

    def close(self, wait: bool = True) -> None:
        self._thread.shutdown(wait)


@dataclass
class Courier:
    """Delivers together the parcels that came while it was busy, since a commit costs much the same at any size."""

    destination: Destination
    errands: Errands
    duplicates: int = 0
    _waiting: asyncio.Queue[tuple[Parcel, asyncio.Future[None]]] = field(default_factory=asyncio.Queue)

    async def send(self, records: Parcel) -> None:
        """Returns once the records are stored or acknowledged."""
        for parcel in _parcels(records):
            receipt = asyncio.get_running_loop().create_future()
            self._waiting.put_nowait((parcel, receipt))
            await receipt

    async def work(self) -> None:
        try:
            while True:
                batch = [await self._waiting.get()]
                await self._deliver(batch + [self._waiting.get_nowait() for _ in range(self._waiting.qsize())])
        finally:
            self.errands.close(wait=False)  # An absent broker would keep us for a minute.

    async def _deliver(self, batch: list[tuple[Parcel, asyncio.Future[None]]]) -> None:
        failure = None
        try:
            records = [record for parcel, _ in batch for record in parcel]
            self.duplicates += await self.errands.run(self.destination.deliver, records)
        except Exception as error:
            if isinstance(error, SaijikiError) and not isinstance(error, FeedFailure):
                raise  # The destination itself has failed.
            failure = error if isinstance(error, FeedFailure) else FeedFailure(f"cannot deliver an entry: {error!r}")
        if failure and len(batch) > 1:
            for item in batch:  # Find the feed at fault, and let the others through.
                await self._deliver([item])
            return
        for _, receipt in batch:
            if receipt.cancelled():
                continue
            if failure:
                receipt.set_exception(failure)
            else:
                receipt.set_result(None)


def _parcels(records: Parcel) -> Iterator[Parcel]:
    start, characters = 0, 0
    for end, record in enumerate(records, 1):
        characters += len(record.text) if isinstance(record, Post) else 0
        if characters >= PARCEL_CHARACTERS or end == len(records):
            yield records[start:end]
            start, characters = end, 0

"""The poll step: fetch each feed in its own time, deliver what is new, and only then remember it."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace

import xxhash
from yarl import URL

from saijiki.agents.poll_delivery import Courier, Destination, Errands
from saijiki.models.errors import SaijikiError
from saijiki.streams.feeds.entries import sift
from saijiki.streams.feeds.fetch import CONNECTIONS, Answer, FeedFailure, Fetcher, Request
from saijiki.streams.feeds.state import Bookmark, FeedNotes, Health, clock_time, pause
from saijiki.streams.feeds.subscriptions import Subscriptions
from saijiki.streams.post import Post, Record, Rejected, Skipped, tallied
from saijiki.streams.readers import ReadOptions, narrowed
from saijiki.streams.readers.feed import read_feed
from saijiki.streams.store.store import Store

log = logging.getLogger(__name__)
READERS = 4  # Threads, so that reading one huge feed holds up no other.
TICK_SECONDS = 2
SHORT_WAIT = 10  # A single round sits out a Retry-After of up to this many seconds.


@dataclass
class Totals:
    """What a run has done. `failed` counts polls, and `duplicates` the posts that the store had from elsewhere."""

    polls: int = 0
    unchanged: int = 0
    failed: int = 0
    posts: int = 0
    duplicates: int = 0
    rejected: int = 0
    skipped: dict[str, int] = field(default_factory=dict)


class Poller:
    def __init__(
        self,
        store: Store,
        destination: Destination,
        fetcher: Fetcher,
        options: ReadOptions,
        interval: float,
        once: bool,
    ) -> None:
        self._notes, self._fetcher, self._options = FeedNotes(store), fetcher, options
        self._interval, self._once = interval, once
        self._clerk = Errands("Keeping track of feeds", patient=not once)
        self._courier = Courier(destination, Errands("Delivering posts", patient=not once))
        self._readers = asyncio.Semaphore(READERS)
        self._totals = Totals()

    @property
    def totals(self) -> Totals:
        duplicates = self._courier.duplicates
        return replace(self._totals, posts=max(self._totals.posts - duplicates, 0), duplicates=duplicates)

    async def run(self, subscriptions: Subscriptions, refresh: Callable[[], object] | None = None) -> None:
        """Poll every feed now. Unless `once`, go on until cancelled, calling `refresh` every few seconds."""
        # Host names are looked up on these threads, and a dead name server must not use them all.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(CONNECTIONS + READERS))
        try:
            with closing(self._clerk):
                async with self._fetcher, asyncio.TaskGroup() as tasks:
                    courier = tasks.create_task(self._courier.work())
                    if self._once:
                        await self._clerk.run(self._notes.forget_abandoned, subscriptions.urls)
                        await asyncio.wait([tasks.create_task(self._poll_once(url)) for url in subscriptions.urls])
                        courier.cancel()
                    else:
                        if refresh:
                            tasks.create_task(self._keep_refreshing(refresh))
                        await self._follow(subscriptions, tasks)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _follow(self, subscriptions: Subscriptions, tasks: asyncio.TaskGroup) -> None:
        """Keep one task for each feed, as the lists of feeds are edited."""
        following: dict[URL, asyncio.Task[None]] = {}
        while True:
            for url in following.keys() - set(subscriptions.urls):
                following.pop(url).cancel()
            for url in subscriptions.urls:
                following[url] = following.get(url) or tasks.create_task(self._keep_polling(url))
            await self._clerk.run(self._notes.forget_abandoned, subscriptions.urls)
            log.info("Following %s feed%s", f"{len(following):,}", "" if len(following) == 1 else "s")
            while not subscriptions.reload():
                await asyncio.sleep(TICK_SECONDS)

    async def _keep_refreshing(self, refresh: Callable[[], object]) -> None:
        with closing(Errands("Refreshing the chains", patient=True)) as errands:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                await errands.run(refresh)

    async def _keep_polling(self, url: URL) -> None:
        while True:
            _, wait = await self._poll(url)
            await asyncio.sleep(wait)

    async def _poll_once(self, url: URL) -> None:
        not_before, _ = await self._poll(url)
        if not_before and not_before - time.time() <= SHORT_WAIT:
            await asyncio.sleep(not_before - time.time() + 0.05)
            self._totals.polls -= 1
            self._totals.failed -= 1
            await self._poll(url)

    async def _poll(self, url: URL) -> tuple[float, float]:
        """Returns the time before which the server wants no request (or 0), and the seconds until the next poll."""
        health, before = await self._clerk.run(self._notes.load, url)
        if (wait := before.not_before - time.time()) > 0:
            log.warning("%s: not polled, as its server asked us to wait until %s", health.url, health.next_poll)
            self._totals.polls += 1
            self._totals.failed += 1
            return before.not_before, wait
        bookmark = self._applicable(before)
        try:
            bookmark, damage = await self._catch_up(url, health, bookmark)
            if damage:  # The same ETag may come with the whole feed next time.
                bookmark = replace(bookmark, digest=None, etag=None, modified=None)
                raise FeedFailure(damage)
            health.succeed()
        except FeedFailure as failure:
            # A move is forgotten on failure: the feed's own URL may know of a newer one.
            not_before = failure.retry_after and time.time() + failure.retry_after
            bookmark = replace(bookmark, moved_to=None, moved_publicly=False, not_before=not_before)
            health.fail(str(failure))
            log.warning("%s: %s", health.url, health.last_error)
            self._totals.failed += 1
        self._totals.polls += 1
        wait = max(pause(self._interval, health.failures), bookmark.not_before - time.time())
        health.next_poll = clock_time(time.time() + wait)
        await self._clerk.run(self._notes.save, url, health, None if bookmark == before else bookmark)
        return bookmark.not_before, wait

    def _applicable(self, bookmark: Bookmark) -> Bookmark:
        destination, reading = self._courier.destination.name, repr(self._options)
        if bookmark.destination != destination:
            return Bookmark(destination, reading=reading)
        if bookmark.reading != reading:
            return Bookmark(destination, bookmark.marks, reading)
        return replace(bookmark, not_before=0)

    async def _catch_up(self, url: URL, health: Health, bookmark: Bookmark) -> tuple[Bookmark, str | None]:
        """Deliver the new entries. Returns the bookmark that says so, and the cause if only a part could be read."""
        marks, digest, damage = bookmark.marks, bookmark.digest, None
        request = Request(
            url, bookmark.etag, bookmark.modified, bookmark.moved_to, bookmark.moved_publicly, health.failures > 0
        )
        async with self._fetcher.fetch(request) as answer:
            if answer.body is None or (digest := xxhash.xxh3_64_hexdigest(answer.body)) == bookmark.digest:
                self._totals.unchanged += 1
            else:
                async with self._readers:
                    new, marks, health.summaries_only, damage = await asyncio.to_thread(self._read, answer, marks)
                await self._courier.send([record for record in new if not isinstance(record, Skipped)])
                self._account_for(new, health)
        bookmark = replace(
            bookmark,
            marks=marks,
            digest=digest,
            etag=answer.etag,
            modified=answer.modified,
            moved_to=answer.moved_to,
            moved_publicly=answer.moved_publicly,
        )
        return bookmark, damage

    def _read(self, answer: Answer, done: Sequence[str]) -> tuple[list[Record], list[str], bool, str | None]:
        try:
            feed = read_feed(answer.body or b"", answer.url, answer.content_type, self._options)
            records = list(narrowed(iter(feed.records), self._options))
            match records[-1:]:
                case [Rejected(answer.url, damage)]:  # It names the feed itself, not an entry.
                    return *sift(records[:-1], done), feed.summaries_only, damage
            return *sift(records, done), feed.summaries_only, None
        except SaijikiError as error:
            raise FeedFailure(str(error).removeprefix(f"{answer.url}: ")) from error
        except Exception as error:  # Whatever one feed holds, the others go on.
            raise FeedFailure(f"cannot read the feed: {error!r}") from error

    def _account_for(self, records: Sequence[Record], health: Health) -> None:
        def reject(record: Rejected) -> None:
            health.rejected += 1
            log.warning("Rejected %s: %s", record.where, record.cause)

        posts = sum(isinstance(record, Post) for record in tallied(records, self._totals, reject))
        health.posts += posts
        self._totals.posts += posts
        if posts and not self._once:
            log.info("%s: %s new", health.url, f"{posts:,}")

"""Server-Sent Events. One task watches the store, and each client follows at its own pace with only a position."""

import asyncio
import re
import time
from collections import deque
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import lru_cache
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Header, HTTPException, Request
from fastapi.responses import StreamingResponse

from saijiki.almanac import Almanac
from saijiki.models.errors import SaijikiError
from saijiki.results import as_json

POLL_SECONDS, RATE_SECONDS, QUIET_SECONDS = 0.25, 5, 15
MOST_CLIENTS, MOST_BEHIND, CHANGES_A_READ = 800, 10_000, 500

router = APIRouter(tags=["stream"])


class Broadcast:
    """`status` is the store as last seen, and `newest` the number of its last change."""

    def __init__(self, almanac: Almanac) -> None:
        self._almanac = almanac
        self.status: dict[str, Any] = {"reachable": False, "posts": 0, "published": 0, "posts_per_second": 0.0}
        self.newest, self.clients = 0, 0
        self._counts: deque[tuple[float, int]] = deque(maxlen=int(RATE_SECONDS / POLL_SECONDS))
        self._news, self._closed = asyncio.Event(), False
        # Threads of their own, so that neither slow queries nor clients that are catching up delay the watch.
        self._watcher, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        # Clients at one position share one read.
        self._between = lru_cache(32)(self._read)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._look()
        watch = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watch.cancel()
            for pool in (self._watcher, self._reader):
                pool.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        self._closed = True
        self._news.set()

    async def follow(self, last_id: str | None) -> AsyncIterator[bytes]:
        self.clients += 1
        try:
            yield b"retry: 2000\n\n"
            position, told = _number(last_id) if last_id else self.newest, None
            if position > self.newest:
                await self._look()  # Another server of this store may have been a moment ahead.
            while not self._closed:
                news, status = self._news, self.status
                if position != self.newest and status["reachable"]:
                    events, position = await self._after(position)
                    yield events
                elif status != told:
                    told = status
                    yield _event("status", status, position if position == self.newest else None)
                else:
                    try:
                        await asyncio.wait_for(news.wait(), QUIET_SECONDS)
                    except TimeoutError:
                        yield b": still here\n\n"  # Proxies drop a silent connection.
        finally:
            self.clients -= 1

    async def _after(self, position: int) -> tuple[bytes, int]:
        """The events that follow a position, and the position that they reach."""
        newest = self.newest
        if max(0, newest - MOST_BEHIND) <= position < newest:
            end = min(newest, position + CHANGES_A_READ)
            try:
                events = await asyncio.get_running_loop().run_in_executor(self._reader, self._between, position, end)
            except SaijikiError:
                await asyncio.sleep(POLL_SECONDS)
                return b": waiting for the store\n\n", position
            if events:
                return events, end
        return _event("reload", {"reason": "the stream cannot resume from there: load the lists again"}, newest), newest

    def _read(self, start: int, end: int) -> bytes | None:
        changes = self._almanac.changes(f"{start}-0", limit=end - start)
        if not changes or (_number(changes[0][0]), _number(changes[-1][0])) != (start + 1, end):
            return None
        return b"".join(_event("change", as_json(change), _number(position)) for position, change in changes)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self._look()

    async def _look(self) -> None:
        status, newest = self.status | {"reachable": False, "posts_per_second": 0.0}, self.newest
        with suppress(SaijikiError):
            status, newest = await asyncio.get_running_loop().run_in_executor(self._watcher, self._measure)
        if newest < self.newest:
            self._between.cache_clear()  # The store has lost its last changes, so their numbers will be used again.
        if (status, newest) != (self.status, self.newest):
            self.status, self.newest = status, newest
            self._news.set()
            self._news = asyncio.Event()

    def _measure(self) -> tuple[dict[str, Any], int]:
        (posts, published), last = self._almanac.version(), self._almanac.changes(limit=1)
        self._counts.append((time.monotonic(), posts))
        (then, earlier), (now, _) = self._counts[0], self._counts[-1]
        rate = float(f"{max(posts - earlier, 0) / max(now - then, 1):.2g}")
        status = {"reachable": True, "posts": posts, "published": published, "posts_per_second": rate}
        return status, _number(last[0][0]) if last else 0


@router.get("/api/stream", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}})
async def stream(request: Request, last_event_id: Annotated[str | None, Header()] = None) -> StreamingResponse:
    """Server-Sent Events: `change` for each chain that appears, changes class or fades; `status` when the counts
    move; and `reload` when the changes since `Last-Event-ID` cannot be given.
    """
    broadcast: Broadcast = request.app.state.broadcast
    if broadcast.clients >= MOST_CLIENTS:
        raise HTTPException(503, f"the stream has its limit of {MOST_CLIENTS} clients", {"Retry-After": "30"})
    events = broadcast.follow(last_event_id)
    return StreamingResponse(events, headers={"X-Accel-Buffering": "no"}, media_type="text/event-stream")


def _number(position: str) -> int:
    """-1 for what is no position."""
    return int(position[:-2]) if re.fullmatch("[0-9]{1,18}-0", position) else -1


def _event(name: str, data: Any, position: int | None) -> bytes:
    id_ = "" if position is None else f"id: {position}-0\n"
    return f"{id_}event: {name}\ndata: ".encode() + orjson.dumps(data) + b"\n\n"

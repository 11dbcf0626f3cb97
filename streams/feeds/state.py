"""What the store remembers of each feed."""

import random
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime

import xxhash
from yarl import URL

from saijiki.models.seasons import JST
from saijiki.streams.feeds.addresses import shown
from saijiki.streams.store.store import Store

MAX_BACKOFF = 6 * 3600
FORGET_AFTER = 30 * 24 * 3600
ERROR_CHARACTERS = 300


@dataclass
class Health:
    """A feed's row in `status`."""

    url: str
    last_success: str | None = None
    last_error: str | None = None
    last_error_at: str | None = None
    failures: int = 0
    """In a row."""
    next_poll: str | None = None
    posts: int = 0
    rejected: int = 0
    summaries_only: bool | None = None

    def succeed(self) -> None:
        self.last_success, self.failures = clock_time(time.time()), 0

    def fail(self, cause: str) -> None:
        self.last_error = " ".join(cause[:ERROR_CHARACTERS].encode("utf-8", "replace").decode().split())
        self.last_error_at, self.failures = clock_time(time.time()), self.failures + 1


@dataclass(frozen=True)
class Bookmark:
    """How far a feed has been delivered, and what its server told us."""

    destination: str = ""
    marks: list[str] = field(default_factory=list)
    reading: str = ""
    """The options that the last body was read with. Under others, the same body is worth reading again."""
    digest: str | None = None
    etag: str | None = None
    modified: str | None = None
    moved_to: str | None = None
    moved_publicly: bool = False
    not_before: float = 0
    """From Retry-After."""


class FeedNotes:
    def __init__(self, store: Store) -> None:
        self._health, self._bookmarks = store.notes("feeds"), store.notes("feed-bookmarks")

    def load(self, url: URL) -> tuple[Health, Bookmark]:
        name = _name(url)
        return Health(**self._health.get(name) or {"url": shown(url)}), Bookmark(**self._bookmarks.get(name) or {})

    def save(self, url: URL, health: Health, bookmark: Bookmark | None) -> None:
        self._health.put(_name(url), asdict(health))
        if bookmark:
            self._bookmarks.put(_name(url), vars(bookmark))

    def forget_abandoned(self, subscribed: Iterable[URL]) -> None:
        """Other pollers may share the store, so a feed that is not ours stays until it is long overdue."""
        ours, long_ago = set(map(_name, subscribed)), clock_time(time.time() - FORGET_AFTER)
        for name, health in self._health.all().items():
            if name not in ours and health["next_poll"] < long_ago:
                self._bookmarks.delete(name)
                self._health.delete(name)


def pause(interval: float, failures: int) -> float:
    """Seconds until the next poll. Up to a tenth is added, so that feeds which start together drift apart."""
    return max(interval, min(interval * 2 ** min(failures, 30), MAX_BACKOFF)) * random.uniform(1, 1.1)


def clock_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, JST).isoformat(timespec="seconds")


def _name(url: URL) -> str:
    """Sorts by URL, and tells apart two feeds that differ only in a token."""
    return f"{shown(url)} {xxhash.xxh3_64_hexdigest(str(url.with_password(None)).encode())}"

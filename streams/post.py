"""What every reader yields: a post, or the reason why a record is not one."""

from dataclasses import dataclass
from datetime import datetime

import xxhash


@dataclass(slots=True)
class Post:
    timestamp: datetime
    text: str
    id: str | None = None
    source: str | None = None
    url: str | None = None
    title: str | None = None

    def identity(self) -> bytes:
        """16 bytes that are equal for two copies of one post."""
        name = self.url or f"{self.source or ''}\0{self.timestamp.timestamp()}\0{self.text}"
        return xxhash.xxh3_128_digest(name.encode("utf-8", "surrogatepass"))


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that is rightly left out. `reason` is one word, such as "draft"."""

    reason: str


@dataclass(frozen=True, slots=True)
class Rejected:
    """A bad record. `where` is its file and line, feed and entry, or topic and offset."""

    where: str
    cause: str


Record = Post | Skipped | Rejected

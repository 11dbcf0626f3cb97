"""Counts as rows: what a batch adds to the store, and what comes back out of it.

A row says that a key was seen in a post. Rows are only ever appended, so every count is a sum over them and the
order of arrival cannot matter. Under memory pressure `space_saving.shrink` folds and evicts rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from saijiki.models.seasons import SEASONS
from saijiki.models.sorting import order_of

# A count that has lost its post, source and text.
FOLDED = np.dtype([("key", "<u8"), ("variant", "<u4"), ("posts", "<u4"), ("month", "<u2")])
# `variant` is whatever must stay countable after folding: an event's spelling, a pair's cues.
# `posts` is 0 on a repeat within one post. `length` is that of the row's text, in bytes.
ROW = [*FOLDED.descr, ("length", "<u2"), ("error", "<u4"), ("post", "<u8"), ("source", "<u8")]
# The error of a row that no eviction has looked at yet: its shard's floor applies.
FRESH = np.iinfo(np.uint32).max
# Who wrote each post of a batch, and when.
STAMP = np.dtype([("post", "u8"), ("source", "u8"), ("month", "u2"), ("day", "u1")])


@dataclass(frozen=True)
class Table:
    """A kind of key. `share` is its part of the budget; under pressure it keeps `texts` texts a key and season."""

    name: str
    dtype: np.dtype
    share: float
    texts: int = 0

    def rows(self, keys: np.ndarray, stamps: np.ndarray) -> np.ndarray:
        """New rows that count each key once in its post."""
        rows = np.zeros(len(keys), self.dtype)
        rows["key"], rows["posts"], rows["error"] = keys, 1, FRESH
        for column in ("post", "source", "month"):
            rows[column] = stamps[column]
        return rows


def columns(*own: tuple[Any, ...]) -> np.dtype:
    """The row type of a table that has these columns of its own."""
    return np.dtype([*ROW, *own])


def shard_of(keys: np.ndarray, shards: int) -> np.ndarray:
    return ((keys >> np.uint64(32)) * np.uint64(shards) >> np.uint64(32)).astype(np.intp)


@dataclass(frozen=True)
class Tally:
    """Rows of one table, with their texts end to end. `floors[shard, season]` is the largest count evicted there."""

    rows: np.ndarray
    text: bytes = b""
    folded: np.ndarray = field(default_factory=lambda: np.zeros(0, FOLDED))
    floors: np.ndarray = field(default_factory=lambda: np.zeros((1, len(SEASONS)), np.int64))

    @classmethod
    def of(cls, rows: np.ndarray, texts: Sequence[bytes] | None = None) -> "Tally":
        """A batch's tally, stably sorted by key. `texts` has one entry for each row, of at most 65,535 bytes."""
        order = order_of(rows["key"])
        rows = rows.take(order)
        if texts is None:
            return cls(rows)
        texts = [texts[row] for row in order.tolist()]
        rows["length"] = np.fromiter(map(len, texts), np.int64, len(texts))
        return cls(rows, b"".join(texts))

    @cached_property
    def offsets(self) -> np.ndarray:
        return np.concatenate(([0], np.cumsum(self.rows["length"], dtype=np.int64)))

    def texts(self, rows: np.ndarray) -> list[bytes]:
        text = self.text
        return [text[start:end] for start, end in zip(*self.offsets[[rows, rows + 1]].tolist(), strict=True)]

    def select(self, rows: np.ndarray, folded: np.ndarray) -> "Tally":
        """The part of the tally at these positions."""
        text = b"".join(self.texts(rows)) if self.text else b""
        return replace(self, rows=self.rows.take(rows), folded=self.folded.take(folded), text=text)

    def only(self, keys: Sequence[int] | np.ndarray) -> "Tally":
        wanted = np.asarray(keys, np.uint64)
        return self.select(*(np.flatnonzero(np.isin(part["key"], wanted)) for part in (self.rows, self.folded)))

    def until(self, month: int | None) -> "Tally":
        """The tally without any later post."""
        if month is None:
            return self
        kept = self.rows["month"] <= month
        text = np.frombuffer(self.text, "u1")[np.repeat(kept, self.rows["length"])].tobytes() if self.text else b""
        return replace(
            self, rows=self.rows.compress(kept), text=text, folded=self.folded[self.folded["month"] <= month]
        )

    def counted(self, column: str) -> np.ndarray:
        """A column of FOLDED, over the rows and then the folded counts."""
        return np.concatenate((self.rows[column], self.folded[column]))

"""Cutting a stream into batches of about equal work."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: Callable[[T], int], enough: int, most: float = math.inf) -> Iterator[list[T]]:
    """A batch ends when its items' sizes add up to `enough`, or it has `most` items."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= enough or len(batch) >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch

"""Running NumPy and Numba work side by side. Both release the GIL, so threads do."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
THREADS = 2
# Starting threads takes as long as work on about this many rows.
FEW_ROWS = 20_000


def each(work: Callable[[T], R], items: Iterable[T], rows: float = math.inf) -> list[R]:
    """`rows` is the size of the whole job, where it may be small."""
    if rows < FEW_ROWS:
        return list(map(work, items))
    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(work, items))


def together(*tasks: Callable[[], Any], rows: float = math.inf) -> list[Any]:
    """Give the longest first."""
    return each(lambda task: task(), tasks, rows)

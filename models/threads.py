"""Running NumPy and Numba work side by side. Both release the GIL, so threads do."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
THREADS = 2


def each(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    items = list(items)
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(work, items))


def together(*tasks: Callable[[], Any]) -> list[Any]:
    """Give the longest first."""
    return each(lambda task: task(), tasks)

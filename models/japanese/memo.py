"""Remembers what was worked out in Python for a run of words, so that a batch pays only for runs that are new."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from saijiki.models.compiled import compiled, mix

MAX_ENTRIES = 200_000
Answer = TypeVar("Answer")


class Memo(Generic[Answer]):
    def __init__(self) -> None:
        self._answers: dict[int, Answer] = {}

    def recall(self, hashes: np.ndarray, work_out: Callable[[int], Answer]) -> list[Answer]:
        """The answer for each hash. `work_out` is given the position of a new one, and must return something true."""
        if len(self._answers) > MAX_ENTRIES:
            self._answers = {}
        known, keep = self._answers.get, self._answers.setdefault
        return [known(key) or keep(key, work_out(number)) for number, key in enumerate(hashes.tolist())]


def hash_ranges(values: np.ndarray, firsts: np.ndarray, ends: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each seed and its range of 32-bit values."""
    hashes = seeds.astype(np.int64)
    _hash_ranges(values, firsts.astype(np.int64), ends.astype(np.int64), hashes)
    return hashes


@compiled
def _hash_ranges(values: np.ndarray, firsts: np.ndarray, ends: np.ndarray, hashes: np.ndarray) -> None:
    for number in range(len(hashes)):
        running = mix(hashes[number], ends[number] - firsts[number])
        for place in range(firsts[number], ends[number]):
            running = mix(running, values[place])
        hashes[number] = running

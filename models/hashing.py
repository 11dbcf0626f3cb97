"""Stable 64-bit keys. Stores and shipped weights hold them, so they must never change."""

import numpy as np
import xxhash
from numpy.typing import ArrayLike


def text_key(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "surrogatepass"))


def combine(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """One well-mixed uint64 key for each ordered pair of keys."""
    return _scramble(_scramble(np.array(first, np.uint64, ndmin=1)) + np.array(second, np.uint64, ndmin=1))


def _scramble(keys: np.ndarray) -> np.ndarray:
    # The SplitMix64 step.
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    keys ^= keys >> np.uint64(30)
    keys *= np.uint64(0xBF58476D1CE4E5B9)
    keys ^= keys >> np.uint64(27)
    keys *= np.uint64(0x94D049BB133111EB)
    keys ^= keys >> np.uint64(31)
    return keys

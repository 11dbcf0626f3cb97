"""The paper's score, and its two judges."""

from functools import cache
from importlib.resources import files

import numpy as np
import orjson


def score(together: np.ndarray, x: np.ndarray, y: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """log2(TF · IDF(x) · IDF(y) · PMI) for one cue, or 0 where the product is not above 1.

    Of the `documents` posts with the cue, `x` and `y` have each noun by it, and `together` have x before and y after.

    >>> score(np.array([2]), np.array([2]), np.array([4]), np.array([16])).round(3)  # 2 · 3 · 2 · 2
    array([4.585])
    """
    x, y = np.maximum(x, together), np.maximum(y, together)  # Eviction may have left a noun behind its pair.
    documents = np.maximum(documents, np.maximum(x, y))
    product = together * np.log2(documents / x) * np.log2(documents / y) * np.log2(together * documents / (x * y))
    return np.log2(np.maximum(product, 1))


def active_cues(vectors: np.ndarray) -> np.ndarray:
    return np.count_nonzero(vectors, axis=1)


def magnitude(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(vectors, dtype=np.float64).sum(1))


def passes(vectors: np.ndarray, min_cues: int, min_magnitude: float) -> np.ndarray:
    """At least so many active cues, and a magnitude above the minimum. A minimum of 0 passes every magnitude."""
    return (active_cues(vectors) >= min_cues) & ((magnitude(vectors) > min_magnitude) | (min_magnitude == 0))


def svm_margins(vectors: np.ndarray) -> np.ndarray:
    """A pair is causal where this is above 0."""
    weights, bias = _svm()
    return (vectors * weights).sum(1) + bias


@cache
def _svm() -> tuple[np.ndarray, float]:
    shipped = orjson.loads(files(__package__).joinpath("data/svm.json").read_bytes())
    return np.array(list(shipped["weights"].values())), shipped["bias"]

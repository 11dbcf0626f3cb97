"""Logistic regression for the chunker. Part of train_parser.py."""

import numba
import numpy as np

from saijiki.models.japanese.chunker import FEATURES, SLOT_BITS, UNDECIDED, read_gap
from saijiki.models.japanese.tokens import Tokens

EPOCHS = 4
RATE = 0.1
MAIN_REPEATS = 3  # times that the main treebank is seen in each epoch


def train_chunker(tokens: Tokens, begins: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """`begins` and `sources` give each token's right answer and its treebank, 0 being the main one."""
    slots = np.zeros((len(begins), FEATURES), np.int32)
    gaps = np.flatnonzero(_read_gaps(tokens.words, tokens.sentence, tokens.starts, tokens.ends, slots))
    gaps = np.repeat(gaps, np.where(sources[gaps] == 0, MAIN_REPEATS, 1))
    weights = np.zeros((sources.max() + 2, 1 << SLOT_BITS), np.float32)  # a row for each treebank, then a shared one
    squares = np.full_like(weights, 0.1)
    chance = np.random.default_rng(0)
    for _ in range(EPOCHS):
        _learn(chance.permutation(gaps), slots, begins, sources, weights, squares)
    return np.clip(np.rint((weights[0] + weights[-1]) * 32), -127, 127).astype(np.int8)


@numba.njit
def _read_gaps(
    words: np.ndarray, sentence: np.ndarray, starts: np.ndarray, ends: np.ndarray, slots: np.ndarray
) -> np.ndarray:
    return np.array([read_gap(words, sentence, starts, ends, n, slots[n]) == UNDECIDED for n in range(len(words))])


@numba.njit(fastmath=True)
def _learn(
    order: np.ndarray,
    slots: np.ndarray,
    begins: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
) -> None:
    for gap in order:
        score = 0.0
        for slot in slots[gap]:
            score += weights[sources[gap], slot] + weights[-1, slot]
        error = begins[gap] - 1 / (1 + np.exp(-score))
        if abs(error) > 0.002:
            for row in (sources[gap], -1):
                for slot in slots[gap]:
                    squares[row, slot] += error * error
                    weights[row, slot] += RATE * error / np.sqrt(squares[row, slot])

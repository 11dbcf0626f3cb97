"""Trains the parser's network by AdaGrad on the softmax over candidate heads. Part of train_parser.py."""

import sys
from typing import NamedTuple

import numba
import numpy as np

from saijiki.models.japanese import parser
from saijiki.models.japanese.parser import FEATURES, HIDDEN, MAX_CANDIDATES, SLOT_BITS
from saijiki.models.japanese.weights import EMBEDDING_UNIT, OUTPUT_UNIT

MAX_ROWS = 24_000
MIN_COUNT = 6
RATE = 0.07
OUTPUT_RATE = 0.02
SPREAD = 0.06  # of the first embeddings
DROPOUT = 0.3  # of features
MAIN_REPEATS = 2  # times that the main treebank is seen in each epoch


class Choices(NamedTuple):
    """Every choice of a head, given the right heads of all the bunsetsu to its right."""

    bunsetsu: np.ndarray  # (bunsetsu, 2, FEATURES): features as a dependent and as a head
    spans: np.ndarray  # (bunsetsu, 2): its range of the arcs below, empty if there is nothing to learn
    arcs: np.ndarray  # (arcs, FEATURES)
    heads: np.ndarray  # for each arc, the bunsetsu that it leads to
    is_right: np.ndarray  # for each arc


@numba.njit
def collect_choices(words: np.ndarray, bunsetsu: np.ndarray, acceptable: np.ndarray) -> Choices:
    size = len(bunsetsu)
    features, spans = np.zeros((size, 2, FEATURES), np.int32), np.zeros((size, 2), np.int64)
    arcs, heads = np.empty((size * MAX_CANDIDATES, FEATURES), np.int32), np.empty(size * MAX_CANDIDATES, np.int32)
    is_right, candidates, used = np.empty(len(heads), np.bool_), np.empty(MAX_CANDIDATES, np.int64), 0
    for number in range(size - 1, -1, -1):
        count = parser.find_candidates(bunsetsu, number, candidates)
        parser.bunsetsu_features(words, bunsetsu, number, features[number])
        best = -1
        for rank in range(count - 1, -1, -1):
            parser.arc_features(words, bunsetsu, number, candidates, rank, arcs[used + rank])
            heads[used + rank] = candidates[rank]
            is_right[used + rank] = acceptable[number, 0] <= candidates[rank] <= acceptable[number, 1]
            best = rank if is_right[used + rank] else best
        if best >= 0 and count > 1:
            spans[number] = used, used + count
            used += count
        if count:
            parser.attach(bunsetsu, number, candidates[max(best, 0)])
    return Choices(features, spans, arcs[:used], heads[:used], is_right[:used])


def train_network(choices: Choices, sources: np.ndarray, epochs: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `rows`, `embeddings` and `output` of Weights. `sources` gives each bunsetsu's treebank, 0 the main one."""
    rows = _choose_rows(choices)
    choices = choices._replace(bunsetsu=rows[choices.bunsetsu], arcs=rows[choices.arcs])
    chance = np.random.default_rng(0)
    size = int(rows.max()) + 1
    embeddings = chance.normal(0, SPREAD, (size, HIDDEN)).astype(np.float32)
    embeddings[0] = 0
    outputs = np.zeros((sources.max() + 2, HIDDEN), np.float32)  # a row for each treebank, then a shared one
    outputs[-1] = np.resize([0.3, -0.3], HIDDEN)
    squares, output_squares = np.full(size, 0.01, np.float32), np.ones_like(outputs)
    examples = np.flatnonzero(choices.spans[:, 1])
    examples = np.repeat(examples, np.where(sources[examples] == 0, MAIN_REPEATS, 1))
    for epoch in range(epochs):
        order = chance.permutation(examples)
        rates = np.linspace(1 - epoch / epochs, 1 - (epoch + 1) / epochs, len(order), dtype=np.float32) * RATE
        is_kept = chance.random((1 << 16, FEATURES)) >= DROPOUT
        loss = _learn(order, rates, is_kept, choices, sources, embeddings, outputs, squares, output_squares)
        print(f"epoch {epoch + 1}: loss {loss / len(order):.4f}", file=sys.stderr)
    rounded = np.clip(np.rint(embeddings * (1 - DROPOUT) / EMBEDDING_UNIT), -127, 127).astype(np.int8)
    return rows, rounded, np.rint((outputs[0] + outputs[-1]) / OUTPUT_UNIT).astype(np.int16)


def _choose_rows(choices: Choices) -> np.ndarray:
    """Only the commonest features get an embedding."""
    counts = np.bincount(choices.bunsetsu.ravel(), minlength=1 << SLOT_BITS)
    counts += np.bincount(choices.arcs.ravel(), minlength=1 << SLOT_BITS)
    commonest = np.argsort(-counts, kind="stable")[: min(MAX_ROWS, np.count_nonzero(counts >= MIN_COUNT))]
    rows = np.zeros(1 << SLOT_BITS, np.uint16)
    rows[commonest] = np.arange(1, len(commonest) + 1)
    return rows


@numba.njit(fastmath=True, error_model="numpy")
def _learn(
    order: np.ndarray,
    rates: np.ndarray,
    is_kept: np.ndarray,
    choices: Choices,
    sources: np.ndarray,
    embeddings: np.ndarray,
    outputs: np.ndarray,
    squares: np.ndarray,
    output_squares: np.ndarray,
) -> float:
    """One pass. `is_kept` is a stock of dropout masks, used in turn."""
    # Line 0 is the dependent; each candidate has a line for its head and a line for its arc.
    active = np.zeros((1 + 2 * MAX_CANDIDATES, FEATURES), np.uint16)
    hidden, gradient = np.zeros((MAX_CANDIDATES + 1, HIDDEN), np.float32), np.zeros((2, HIDDEN), np.float32)
    loss, mask = 0.0, 0
    for step, number in enumerate(order):
        mask = (mask + 1 + 2 * MAX_CANDIDATES) % (len(is_kept) - 1 - 2 * MAX_CANDIDATES)
        first, end = choices.spans[number]
        count, source = end - first, sources[number]
        output = outputs[source] + outputs[-1]
        hidden[-1] = 0
        _add(choices.bunsetsu[number, 0], is_kept[mask], active[0], embeddings, hidden[-1])
        scores = np.zeros(count)
        for rank in range(count):
            for unit in range(HIDDEN):
                hidden[rank, unit] = hidden[-1, unit]
            head, line = choices.bunsetsu[choices.heads[first + rank], 1], 1 + 2 * rank
            _add(head, is_kept[mask + line], active[line], embeddings, hidden[rank])
            _add(choices.arcs[first + rank], is_kept[mask + line + 1], active[line + 1], embeddings, hidden[rank])
            for unit in range(HIDDEN):
                scores[rank] += max(hidden[rank, unit], 0) * output[unit]
        chances = np.exp(scores - scores.max()) + 1e-12
        right = chances * choices.is_right[first:end]
        loss -= np.log(right.sum() / chances.sum())
        errors = right / right.sum() - chances / chances.sum()
        gradient[1], hidden[-1] = 0, 0
        for rank in range(count):
            if abs(errors[rank]) > 0.005:
                for unit in range(HIDDEN):
                    gradient[0, unit] = errors[rank] * output[unit] * (hidden[rank, unit] > 0)
                    gradient[1, unit] += gradient[0, unit]
                    hidden[-1, unit] += errors[rank] * max(hidden[rank, unit], 0)
                _step(active[1 + 2 * rank], gradient[0], rates[step], embeddings, squares)
                _step(active[2 + 2 * rank], gradient[0], rates[step], embeddings, squares)
        _step(active[0], gradient[1], rates[step], embeddings, squares)
        for row in (source, -1):
            for unit in range(HIDDEN):
                output_squares[row, unit] += hidden[-1, unit] ** 2
                outputs[row, unit] += OUTPUT_RATE * hidden[-1, unit] / np.sqrt(output_squares[row, unit])
    return loss


@numba.njit(fastmath=True, _nrt=False)  # type: ignore[call-overload]
def _add(rows: np.ndarray, is_kept: np.ndarray, active: np.ndarray, embeddings: np.ndarray, total: np.ndarray) -> None:
    for number in range(FEATURES):
        row = active[number] = rows[number] * is_kept[number]
        for unit in range(HIDDEN):
            total[unit] += embeddings[row, unit]


@numba.njit(fastmath=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
def _step(rows: np.ndarray, gradient: np.ndarray, pace: float, embeddings: np.ndarray, squares: np.ndarray) -> None:
    square = np.float32(0)
    for unit in range(HIDDEN):
        square += gradient[unit] ** 2
    for row in rows:
        if row and square:
            squares[row] += square / HIDDEN
            rate = np.float32(pace / np.sqrt(squares[row]))
            for unit in range(HIDDEN):
                embeddings[row, unit] += rate * gradient[unit]

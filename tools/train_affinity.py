"""Trains the network of models/chains/affinity.py by Adam. Part of train_chains.py.

It has two outputs on one hidden layer: one tells chains from chains that were shuffled, reversed or negated, and the
other tells the labelled chains from the labelled pairs that are none. The shipped score is a blend of the two.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saijiki.models.chains.affinity import FORM_TRAITS, LEAD_SHARE, WIDE_DIMENSIONS, Affinity, wide_vectors

HIDDEN, EPOCHS, BATCH = 128, 10, 1024
RATE, DECAY, DROPOUT = 0.004, 0.1, 0.2
# The chance in each epoch that a chain is also shown shuffled within its class, or among all; reversed; negated.
SPOILED = (0.8, 0.3, 0.3, 0.2)
LABELLED_SHARE = 2 / 3
_FORMS = np.arange(256)
# [form, input]: its particle, its traits and a constant.
FORM_INPUTS = np.column_stack(
    (np.eye(16)[_FORMS >> len(FORM_TRAITS)], *(2 * (_FORMS >> bit & 1) for bit in range(len(FORM_TRAITS))), _FORMS >= 0)
).astype(np.float32)


class Pair(NamedTuple):
    """`events` are two of SENSE. `group` is a chain's class, or "none". `fold` is -1 for a pair that no corpus has."""

    events: np.ndarray
    group: str
    labelled: bool
    fold: int


class Network:
    def __init__(self, random: np.random.Generator) -> None:
        inputs = 2 * WIDE_DIMENSIONS + FORM_INPUTS.shape[1]
        self._vectors, self._random = wide_vectors(), random
        self._masks = (random.random(1 << 21) > DROPOUT) * np.float32(1 / (1 - DROPOUT))
        # [first or second, input, hidden], then the first output and what the second adds to it.
        self._hidden = random.normal(0, 0.03, (2, inputs, HIDDEN)).astype(np.float32)
        self._outputs = np.zeros((2, 2 * HIDDEN + 1), np.float32)
        self._outputs[0] = 0.1 * np.concatenate((random.normal(size=HIDDEN), np.ones(HIDDEN), [0]))
        self._moments = [np.zeros((2, *weights.shape), np.float32) for weights in (self._hidden, self._outputs)]
        self._steps = 0

    def learn(self, pairs: np.ndarray, truths: np.ndarray, labelled: np.ndarray, rate: float) -> None:
        inputs = self.inputs(pairs)
        start = self._random.integers(len(self._masks) - inputs.size)
        inputs *= self._masks[start : start + inputs.size].reshape(inputs.shape)
        (u, v), top = self.forward(inputs)
        heads = np.column_stack((np.ones(len(pairs)), labelled)).astype(np.float32)
        margins = (top @ self._outputs.T * heads).sum(1)
        errors = heads * ((1 / (1 + np.exp(-margins.clip(-30, 30))) - truths) / len(pairs))[:, np.newaxis]
        back = errors @ self._outputs
        of_sum, of_product = back[:, :HIDDEN] * (u + v > 0), back[:, HIDDEN:-1]
        hidden = inputs.transpose(0, 2, 1) @ np.stack((of_sum + of_product * v, of_sum + of_product * u))
        self._steps += 1
        for weights, gradient, (mean, square) in zip(
            (self._hidden, self._outputs), (hidden, errors.T @ top), self._moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights -= rate * (mean / (np.sqrt(square / (1 - 0.99**self._steps)) + 1e-8) + DECAY * weights)

    def inputs(self, pairs: np.ndarray) -> np.ndarray:
        """[first or second, pair, input]"""
        noun, lead, verb = (self._vectors[pairs[part].T] for part in ("noun", "lead", "verb"))
        return np.concatenate((noun + LEAD_SHARE * (lead - noun), verb, FORM_INPUTS[pairs["form"].T]), 2)

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The two events' hidden vectors, and what the outputs weigh."""
        u, v = hidden = inputs @ self._hidden
        return hidden, np.hstack((np.maximum(u + v, 0), u * v, np.ones((len(u), 1), np.float32)))

    def affinity(self) -> Affinity:
        nouns, verbs, forms = np.split(self._hidden, (WIDE_DIMENSIONS, 2 * WIDE_DIMENSIONS), 1)
        output = self._outputs[0] + np.float32(LABELLED_SHARE) * self._outputs[1]
        return Affinity(nouns.copy(), verbs.copy(), FORM_INPUTS @ forms, output[:-1].reshape(2, HIDDEN), output[-1])


def trained(pairs: Sequence[Pair]) -> Affinity:
    random = np.random.default_rng(0)
    network = Network(random)
    events, groups, labelled, _ = map(np.array, zip(*pairs, strict=True))
    is_chain = groups != "none"
    for epoch in range(EPOCHS):
        spoiled = _spoiled(events[is_chain], groups[is_chain], random)
        shown = np.concatenate((events[labelled], events[is_chain], spoiled))
        truths = np.concatenate((is_chain[labelled], np.ones(is_chain.sum()), np.zeros(len(spoiled)))).astype("f4")
        batches = np.array_split(random.permutation(len(shown)), len(shown) // BATCH + 1)
        for done, rows in enumerate(batches):
            rate = RATE * (1 - (epoch + done / len(batches)) / EPOCHS)
            network.learn(shown[rows], truths[rows], rows < labelled.sum(), rate)
    return network.affinity()


def _spoiled(chains: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    within, among, negated = chains.copy(), chains.copy(), chains.copy()
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        within[members, 1] = chains[random.permutation(members), 1]
    among[:, 1] = random.permutation(chains[:, 1])
    negated["form"][np.arange(len(chains)), random.integers(2, size=len(chains))] ^= 1
    kinds = zip((within, among, chains[:, ::-1], negated), SPOILED, strict=True)
    return np.concatenate([kind[random.random(len(chains)) < chance] for kind, chance in kinds])

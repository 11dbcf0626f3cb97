"""Does the first term cause the second? The question is asked apart of linked pairs and of those that only co-occur."""

import numpy as np

from saijiki.models.causes.evidence import Evidence, Pairs
from saijiki.models.causes.pair_features import pair_features
from saijiki.models.causes.term_features import Terms
from saijiki.models.online import Lesson, Logistic, Model, sigmoid
from saijiki.models.sorting import grouped

PAIRS_A_PASS = 1 << 14


class Classifier:
    def __init__(self, evidence: Evidence) -> None:
        self._terms = Terms(evidence)

    def probabilities(self, model: Model, pairs: Pairs) -> np.ndarray:
        probabilities = np.zeros(len(pairs))
        for name, rows in (("linked", pairs.is_linked), ("unlinked", ~pairs.is_linked & ~pairs.is_contrary)):
            if rows.any():
                probabilities[rows] = sigmoid(self._margins(model[name], pairs[rows]))
        return probabilities

    def _margins(self, weights: Logistic, pairs: Pairs) -> np.ndarray:
        """The model is linear, so each term is weighed once, however many pairs it is in."""
        total = np.concatenate([weights.margins(pair_features(pairs[p], self._terms)) for p in _passes(len(pairs))])
        for side, column in (("cause", pairs.first), ("effect", pairs.then)):
            terms, inverse = grouped(column)
            margins = [weights.margins(self._terms.features(side, terms[p])) for p in _passes(len(terms))]
            total += np.concatenate(margins)[inverse] - weights.weights["bias"]
        return total

    def freeze(self, pairs: Pairs) -> list[dict[str, float]]:
        """Each pair's features, to learn from wherever its label goes."""
        cause, effect = self._terms.features("cause", pairs.first), self._terms.features("effect", pairs.then)
        both = pair_features(pairs, self._terms)
        return [both.freeze(row) | cause.freeze(row) | effect.freeze(row) for row in range(len(pairs))]


def _passes(count: int) -> list[slice]:
    return [slice(start, start + PAIRS_A_PASS) for start in range(0, count, PAIRS_A_PASS)]


def question(frozen: dict[str, float]) -> str:
    return "linked" if "linked" in frozen else "unlinked"


def lessons(frozen: dict[str, float], label: str) -> list[Lesson]:
    return [(question(frozen), frozen, label == "cause")]


def guess(model: Model, frozen: dict[str, float]) -> str:
    return "cause" if model[question(frozen)].predict_one(frozen) >= 0.5 else "none"

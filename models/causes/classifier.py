"""One question: does the first term cause the second?"""

import numpy as np

from saijiki.models.causes.evidence import Evidence, Pairs
from saijiki.models.causes.pair_features import pair_features
from saijiki.models.causes.term_features import Terms
from saijiki.models.online import Lesson, Model, sigmoid

PAIRS_A_PASS = 1 << 14


class Classifier:
    def __init__(self, evidence: Evidence) -> None:
        self._terms = Terms(evidence)

    def probabilities(self, model: Model, pairs: Pairs) -> np.ndarray:
        """The model is linear, so each term is weighed once, however many pairs it is in."""
        cause = model["cause"]
        margins = [np.zeros(0), *(cause.margins(pair_features(pairs[p], self._terms)) for p in _passes(len(pairs)))]
        total = np.concatenate(margins)
        for side, column in (("cause", pairs.first), ("effect", pairs.then)):
            terms, inverse = np.unique(column, return_inverse=True)
            margins = [np.zeros(0), *(cause.margins(self._terms.features(side, terms[p])) for p in _passes(len(terms)))]
            total += np.concatenate(margins)[inverse] - cause.weights["bias"]
        return sigmoid(total)

    def freeze(self, pairs: Pairs) -> list[dict[str, float]]:
        """Each pair's features, to learn from wherever its label goes."""
        cause, effect = self._terms.features("cause", pairs.first), self._terms.features("effect", pairs.then)
        both = pair_features(pairs, self._terms)
        return [both.freeze(row) | cause.freeze(row) | effect.freeze(row) for row in range(len(pairs))]


def _passes(count: int) -> list[slice]:
    return [slice(start, start + PAIRS_A_PASS) for start in range(0, count, PAIRS_A_PASS)]


def lessons(frozen: dict[str, float], label: str) -> list[Lesson]:
    return [("cause", frozen, label == "cause")]


def guess(model: Model, frozen: dict[str, float]) -> str:
    return "cause" if model["cause"].predict_one(frozen) >= 0.5 else "none"

"""Six classes from two questions: is the pair a chain, and does it belong to each season?"""

from typing import Any

import numpy as np

from saijiki.models.chains.chain_features import ChainFeatures
from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.chains.season_features import SeasonFeatures
from saijiki.models.online import Features, Lesson, Model
from saijiki.models.seasons import CLASSES, SEASONS

PAIRS_A_PASS = 1 << 14


class Classifier:
    def __init__(self, evidence: Evidence) -> None:
        self._meanings = lexicon().meanings(evidence.words)
        self._chain_features = ChainFeatures(evidence, self._meanings)

    def chain_features(self, pairs: Pairs) -> Features:
        return self._chain_features.of(pairs)

    def season_features(self, pairs: Pairs) -> SeasonFeatures:
        return SeasonFeatures(pairs, self._meanings)

    def is_chain(self, model: Model, pairs: Pairs) -> np.ndarray:
        _ = pairs.windows  # Quicker for all the pairs at once than pass by pass.
        passes = [model["chain"].predict(self.chain_features(part)) for part in _passes(pairs)]
        return np.concatenate([np.zeros(0), *passes])

    def belongs(self, model: Model, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """[pair, season]: the probability that a chain belongs to the season, and whether the store can tell."""
        belongs, allowed = [np.zeros((0, len(SEASONS)))], [np.zeros((0, len(SEASONS)), bool)]
        for part in _passes(pairs):
            seasons = self.season_features(part)
            belongs.append(model["season"].predict(seasons.features()).reshape(-1, len(SEASONS)))
            allowed.append(seasons.allowed())
        return np.concatenate(belongs), np.concatenate(allowed)

    def freeze(self, pairs: Pairs) -> list[dict[str, Any]]:
        """Each pair's features, to learn from wherever its label goes."""
        chain, season = self.chain_features(pairs), self.season_features(pairs).features()
        return [
            {
                "chain": chain.freeze(row),
                "seasons": [season.freeze(row * len(SEASONS) + s) for s in range(len(SEASONS))],
            }
            for row in range(len(pairs))
        ]


def _passes(pairs: Pairs) -> list[Pairs]:
    return [pairs[start : start + PAIRS_A_PASS] for start in range(0, len(pairs), PAIRS_A_PASS)]


def probabilities(is_chain: np.ndarray, belongs: np.ndarray, allowed: np.ndarray | bool = True) -> np.ndarray:
    """[pair, class], in the order of CLASSES. What the store cannot place in a season counts for no class."""
    all_year = np.prod(1 - belongs, 1)
    odds = belongs / np.maximum(1 - belongs, 1e-6)
    seasons = (1 - all_year)[:, np.newaxis] * odds / np.maximum(odds.sum(1, keepdims=True), 1e-12) * allowed
    chains = np.column_stack((seasons, all_year)) * is_chain[:, np.newaxis]
    return np.column_stack((chains, 1 - chains.sum(1)))


def lessons(frozen: dict[str, Any], label: str) -> list[Lesson]:
    """What a label teaches. One that says "not a chain" says nothing about when."""
    when = [("season", row, season == label) for season, row in zip(SEASONS, frozen["seasons"], strict=True)]
    return [("chain", frozen["chain"], label != "none"), *(when if label != "none" else [])]


def guess(model: Model, frozen: dict[str, Any]) -> str:
    belongs = np.array([[model["season"].predict_one(row) for row in frozen["seasons"]]])
    return CLASSES[probabilities(np.array([model["chain"].predict_one(frozen["chain"])]), belongs).argmax()]

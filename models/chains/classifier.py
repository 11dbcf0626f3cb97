"""Six classes from three questions: is each event clear, does one follow the other, and in which seasons?"""

from collections.abc import Callable
from typing import Any

import numpy as np

from saijiki.models.chains.affinity import Affinity, shipped_affinity
from saijiki.models.chains.chain_features import ChainFeatures
from saijiki.models.chains.event_features import EventFeatures
from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.season_features import SeasonFeatures
from saijiki.models.online import Features, Lesson, Model
from saijiki.models.seasons import CLASSES, SEASONS
from saijiki.models.threads import each

ROWS_A_PASS = 1 << 14


class Classifier:
    def __init__(self, evidence: Evidence, affinity: Affinity | None = None) -> None:
        self._events = EventFeatures(evidence)
        self._chain_features = ChainFeatures(self._events, affinity or shipped_affinity())

    def prepare(self, pairs: Pairs) -> None:
        """Work out now what the features of all pairs share, which would otherwise be done on first use."""
        self.event_features(pairs.first[:1])
        self._chain_features.links(pairs[:1])

    def event_features(self, events: np.ndarray) -> Features:
        return self._events.of(events)

    def chain_features(self, pairs: Pairs) -> Features:
        return self._chain_features.of(pairs)

    def season_features(self, pairs: Pairs) -> SeasonFeatures:
        return SeasonFeatures(pairs, self._events)

    def is_chain(self, model: Model, pairs: Pairs, floor: float = 0) -> np.ndarray:
        """A product, so that no amount of evidence lists a vague event. It is 0 where it cannot reach `floor`."""
        clear = np.zeros(len(self._events.gists))
        clear[pairs.first] = clear[pairs.then] = 1
        events = np.flatnonzero(clear)
        clear[events] = _in_passes(lambda part: model["clear"].predict(self.event_features(part)), events)
        both, chances = clear[pairs.first] * clear[pairs.then], np.zeros(len(pairs))
        hopeful = np.flatnonzero(both >= floor)
        pairs = pairs[hopeful]
        _ = pairs.windows  # Quicker for all the pairs at once than pass by pass.
        chances[hopeful] = both[hopeful] * _in_passes(lambda p: model["chain"].predict(self.chain_features(p)), pairs)
        return chances

    def belongs(self, model: Model, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """[pair, season]: the probability that a chain belongs to the season, and whether the store can tell."""

        def judge(part: Pairs) -> np.ndarray:
            seasons = self.season_features(part)
            belongs = model["season"].predict(seasons.features()).reshape(-1, len(SEASONS))
            return np.stack((belongs, seasons.allowed()), 1)

        _ = pairs.seasons  # Quicker for all the pairs at once than pass by pass.
        judged = _in_passes(judge, pairs).reshape(-1, 2, len(SEASONS))
        return judged[:, 0], judged[:, 1] > 0

    def freeze(self, pairs: Pairs) -> list[dict[str, Any]]:
        """Each pair's features, to learn from wherever its label goes."""
        chain, season = self.chain_features(pairs), self.season_features(pairs).features()
        events = self.event_features(pairs.first), self.event_features(pairs.then)
        return [
            {
                "events": [side.freeze(row) for side in events],
                "chain": chain.freeze(row),
                "seasons": [season.freeze(row * len(SEASONS) + s) for s in range(len(SEASONS))],
            }
            for row in range(len(pairs))
        ]


def _in_passes(score: Callable[[Any], np.ndarray], rows: Any) -> np.ndarray:
    """Passes fit in the processor's cache."""
    passes = (rows[start : start + ROWS_A_PASS] for start in range(0, len(rows), ROWS_A_PASS))
    return np.concatenate(each(score, passes, len(rows))) if len(rows) else np.zeros(0)


def probabilities(is_chain: np.ndarray, belongs: np.ndarray, allowed: np.ndarray | bool = True) -> np.ndarray:
    """[pair, class], in the order of CLASSES. What the store cannot place in a season counts for no class."""
    all_year = np.prod(1 - belongs, 1)
    odds = belongs / np.maximum(1 - belongs, 1e-15)
    seasons = (1 - all_year)[:, np.newaxis] * odds / np.maximum(odds.sum(1, keepdims=True), 1e-12) * allowed
    chains = np.column_stack((seasons, all_year)) * is_chain[:, np.newaxis]
    return np.column_stack((chains, 1 - chains.sum(1)))


def lessons(model: Model, frozen: dict[str, Any], label: str) -> list[Lesson]:
    """What a label teaches. "Not a chain" does not say why, so the likeliest reason takes the blame."""
    steps = _steps(frozen)
    if label == "none":
        return [(*min(steps, key=lambda step: model[step[0]].predict_one(step[1])), False)]
    when = [("season", row, season == label) for season, row in zip(SEASONS, frozen["seasons"], strict=True)]
    return [*((*step, True) for step in steps), *when]


def guess(model: Model, frozen: dict[str, Any]) -> str:
    is_chain = np.prod([model[question].predict_one(features) for question, features in _steps(frozen)], keepdims=True)
    belongs = np.array([[model["season"].predict_one(row) for row in frozen["seasons"]]])
    return CLASSES[probabilities(is_chain, belongs).argmax()]


def _steps(frozen: dict[str, Any]) -> list[tuple[str, dict[str, float]]]:
    return [*(("clear", event) for event in frozen["events"]), ("chain", frozen["chain"])]

"""The 67 features of Nakashima et al., normalised as in their section 3.4."""

import numpy as np

from saijiki.models.chains.evidence import Pairs
from saijiki.models.chains.tables import MARKS, NEARBY, NEXT_SENTENCE
from saijiki.models.chains.windows import WINDOWS
from saijiki.models.seasons import SEASONS

_MARKS = [mark for mark in range(len(MARKS)) if mark not in (NEXT_SENTENCE, NEARBY)]
_HISTOGRAMS = ("pair", "first_event", "then_event", "first_noun", "then_noun", "first_verb", "then_verb")
NAMES = (
    *(f"{direction}:{MARKS[mark]}" for direction in ("forward", "reverse") for mark in _MARKS),
    *(f"window:{window}" for window in WINDOWS),
    *(f"{histogram}:{season}" for histogram in _HISTOGRAMS for season in SEASONS),
)


def maxima(pairs: Pairs) -> np.ndarray:
    """The largest count, over these pairs, of each of the 39 features that are divided by it."""
    marks = pairs.evidence.marks.max(0)[_MARKS]
    return np.concatenate((marks, marks, pairs.windows.forward.max(0, initial=0)))


def features(pairs: Pairs, largest: np.ndarray) -> np.ndarray:
    """[pair, feature], in the order of NAMES. `largest` is `maxima` of all the store's candidates."""
    evidence = pairs.evidence
    forward, reverse = (evidence.marks[way][:, _MARKS] for way in (pairs.pair, pairs.reverse))
    counts = np.hstack((forward, reverse, pairs.windows.forward))
    both = (pairs.first, pairs.then)
    histograms = [
        pairs.windows.seasons,
        *(evidence.events.seasons[event] for event in both),
        *(evidence.nouns.seasons[evidence.noun_of[event]] for event in both),
        *(evidence.verbs.seasons[evidence.verb_of[event]] for event in both),
    ]
    scaled = [histogram / np.maximum(histogram.max(1, keepdims=True), 1) for histogram in histograms]
    return np.hstack((counts / np.maximum(np.maximum(largest, counts), 1), *scaled))

"""The affinity networks that a fit needs, each blind to some folds of the labels.

A network scores the pairs that it was trained on too well. So the classifier above it learns each label with the
score of a network that never saw that label.
"""

from collections.abc import Collection, Sequence

import numpy as np
from chain_labels import FOLDS, Labelled, fold_of, linked_in
from train_affinity import Pair, trained
from written_chains import chains_to_imitate

from saijiki.models.chains.affinity import Affinity, senses
from saijiki.models.chains.evidence import Evidence
from saijiki.models.chains.lexicon import lexicon


class Networks:
    def __init__(self, corpora: Sequence[Evidence], labels: dict[str, Labelled]) -> None:
        self._events: dict[str, np.ndarray] = {}
        written, candidates = chains_to_imitate(), set()
        for evidence in corpora:
            ids, pairs = linked_in(evidence, labels)
            events = senses(evidence.words, lexicon().meanings(evidence.words))
            self._events |= zip(ids, np.stack((events[pairs.first], events[pairs.then]), 1), strict=True)
            candidates.update(linked_in(evidence, written)[0])
        self._pairs = [
            Pair(events, labels[id_].class_, True, fold_of(id_))
            for id_, events in self._events.items()
            if all(labels[id_].clear)
        ] + [
            Pair(events, group, False, fold_of(id_) if id_ in candidates else -1)
            for id_, (events, group) in written.items()
            if id_ not in labels
        ]
        self._trained: dict[frozenset[int], Affinity] = {}

    def blind_to(self, folds: Collection[int]) -> Affinity:
        if (name := frozenset(folds)) not in self._trained:
            self._trained[name] = trained([pair for pair in self._pairs if pair.fold not in name])
        return self._trained[name]

    def scores(self, blind_to: Collection[int] = ()) -> dict[str, float]:
        """Each label's affinity, from a network that is blind to its fold as well as to these."""
        scores: dict[str, float] = {}
        for fold in range(FOLDS):
            ids = [id_ for id_ in self._events if fold_of(id_) == fold]
            events = np.array([self._events[id_] for id_ in ids])
            scores |= zip(ids, self.blind_to({fold, *blind_to}).scores(*events.T).tolist(), strict=True)
        return scores

"""The method of Nakashima et al. as a baseline: 67 features and six-class logistic regression."""

from collections.abc import Sequence

import numpy as np
from chain_labels import Labelled, linked_in
from sklearn.linear_model import LogisticRegression

from saijiki.models.chains import paper
from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.tables import MARKS

# The paper kept events seen 1,000 times in 2.4 billion sentences, and listed chains from a probability of 0.7.
CUT_OFF, LISTED = 1000 / 2.4e9, 0.7
PaperExample = tuple[Labelled, np.ndarray]


class PaperMethod:
    def __init__(self, evidence: Evidence, sentences: int) -> None:
        self._evidence, pairs = evidence, evidence.candidates()
        frequent = evidence.events.posts >= CUT_OFF * sentences
        continuative = evidence.marks[pairs.pair, MARKS.index("連用形")] > 0
        self.candidates = pairs[np.flatnonzero(continuative & frequent[pairs.first] & frequent[pairs.then])]
        self._maxima = paper.maxima(self.candidates)

    def features(self, pairs: Pairs) -> np.ndarray:
        return paper.features(pairs, self._maxima)

    def examples(self, labels: dict[str, Labelled]) -> list[PaperExample]:
        ids, pairs = linked_in(self._evidence, labels)
        return list(zip(map(labels.__getitem__, ids), self.features(pairs), strict=True))


def fitted(examples: Sequence[PaperExample]) -> LogisticRegression:
    return LogisticRegression(max_iter=1000).fit([x for _, x in examples], [label.class_ for label, _ in examples])

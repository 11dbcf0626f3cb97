"""The paper's formulas against values worked out by hand."""

from math import log2, sqrt

import numpy as np
import pytest
from causes_data import evidence_of_texts

from saijiki.models.causes import paper
from saijiki.models.causes.cues import CUES
from saijiki.models.causes.names import typed_key


@pytest.mark.parametrize(
    ("together", "x", "y", "documents", "expected"),
    [
        (2, 2, 4, 16, log2(2 * 3 * 2 * 2)),
        (1, 1, 1, 4, 3),  # 1 · 2 · 2 · 2
        (8, 16, 32, 1024, log2(8 * 6 * 5 * 4)),
        (1, 1, 1, 2, 0),  # The product is exactly 1.
        (3, 4, 4, 8, log2(3 * log2(1.5))),
        (2, 2, 3, 4, 0),  # 2 · 1 · 0.415 · 0.415
        (1, 4, 4, 16, 0),  # PMI is 0.
        (1, 8, 8, 16, 0),  # PMI is negative.
        (1, 1, 1, 1, 0),  # IDF is 0.
    ],
)
def test_the_score_of_one_cue(together, x, y, documents, expected):
    assert paper.score(*np.array([[together], [x], [y], [documents]])) == pytest.approx([expected])


def test_the_vector_of_a_small_corpus():
    evidence = evidence_of_texts(
        [
            # すれば: 16 posts, of which 2 have 勉強, 4 have 合格 and 2 both. A post counts once.
            "勉強すれば合格する。勉強すれば合格する。",
            "勉強すれば合格する。",
            *["練習すれば合格する。"] * 2,
            *["運動すれば発汗する。"] * 12,
            # により: 4 posts, and one has both.
            "勉強により合格した。",
            *["落雷により停電した。"] * 3,
            # の結果: its only post has both, so IDF is 0.
            "勉強の結果、合格した。",
            "勉強して合格した。",
        ]
    )
    vectors = evidence.named([f"{typed_key('勉強'):016x}{typed_key('合格'):016x}"]).vectors()
    assert vectors.shape == (1, 24)
    scores = {CUES[cue]: vectors[0, cue] for cue in np.flatnonzero(vectors)}
    assert scores == pytest.approx({"すれば": log2(24), "により": 3})
    assert paper.active_cues(vectors) == [2]
    assert paper.magnitude(vectors) == pytest.approx([sqrt(log2(24) ** 2 + 9)])


@pytest.mark.parametrize(
    ("scores", "passes"),
    [([7] * 6, True), ([9] * 5, False), ([6] * 6, False), ([5] * 9, False), ([5] * 10, True)],
)
def test_the_thresholds_want_six_cues_and_a_magnitude_above_fifteen(scores, passes):
    assert paper.passes(np.array([scores + [0] * (24 - len(scores))]), 6, 15) == [passes]

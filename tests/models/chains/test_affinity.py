import numpy as np
import pytest
from train_affinity import Network, Pair, trained

from saijiki.models.chains.affinity import SENSE, senses, shipped_affinity
from saijiki.models.chains.lexicon import lexicon
from saijiki.models.chains.tables import event_rows
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.tally import STAMP


def sense(text):
    found = extract_batch([f"{text}。"])
    rows = event_rows(found, found.events, np.zeros(1, STAMP))
    return senses(rows, lexicon().meanings(rows))


def random_pairs(random, count, words):
    pairs = np.zeros((count, 2), SENSE)
    for part, limit in ("noun", words), ("lead", words), ("verb", words), ("form", 192):
        pairs[part] = random.integers(limit, size=pairs.shape)
    return pairs


@pytest.mark.parametrize("seed", range(3))
def test_the_product_scores_what_the_trainer_learned(seed):
    random = np.random.default_rng(seed)
    network, pairs = Network(random), random_pairs(random, 200, 20_001)
    affinity = network.affinity()
    _, top = network.forward(network.inputs(pairs))
    assert affinity.scores(*pairs.T) == pytest.approx(top @ np.append(affinity.output, affinity.bias), abs=1e-3)


def test_training_learns_an_order_that_holds_for_unseen_pairs():
    random = np.random.default_rng(0)
    pairs = random_pairs(random, 4000, 60)
    pairs["verb"][:, 1] = pairs["verb"][:, 0] + 1
    affinity, unseen = trained([Pair(events, "all-year", False, -1) for events in pairs[500:]]), pairs[:500]
    assert np.mean(affinity.scores(*unseen.T) > affinity.scores(*unseen.T[::-1])) > 0.9


@pytest.mark.parametrize(
    ("first", "follows", "unrelated"),
    [
        ("豪雪が続く", "列車が運休する", "詩集を朗読する"),
        ("奥歯が痛む", "歯科医院に通う", "高速道路を走る"),
        ("生姜を刻む", "中華鍋で炒める", "設定画面を開く"),
    ],
)
def test_the_shipped_network_prefers_what_follows(first, follows, unrelated):
    scores = [shipped_affinity().scores(sense(first), sense(then)) for then in (follows, unrelated)]
    assert scores[0] > scores[1]

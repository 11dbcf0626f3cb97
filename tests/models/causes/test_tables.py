import random

import numpy as np
import pytest

from saijiki.models.causes.cues import FORMS
from saijiki.models.causes.tables import tally_causes
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.tally import STAMP

WORDS = [
    *[
        "故障",
        "運休",
        "猛暑",
        "来客数",
        "減少",
        "価格",
        "上昇",
        "影響",
        "こと",
        "必要",
        "数",
        "暑さ",
        "Wi-Fi",
        "3",
        "の",
        "の",
        "が",
        "を",
        "に",
        "は",
        "や",
        "と",
        "、",
        "。",
        "「",
        "」",
    ],
    *[
        "減る",
        "起きた",
        "した",
        "しない",
        "なる",
        "ある",
        "高い",
        "だ",
        "慎重",
        "すぎ",
        "化",
        "眠れ",
        "雨",
        "など",
        "😀",
        "㍿",
        "ｶﾞｽ",
    ],
    *("\n", " ", "ア" * 300),
]


def counted(texts, numbers):
    """Every row with its text, as often as it counts."""
    stamps = np.zeros(len(texts), STAMP)
    stamps["post"] = stamps["source"] = stamps["month"] = numbers
    tallies = tally_causes(extract_batch(texts), stamps, texts, [""] * len(texts))
    return [
        (table.name, row.tobytes(), text)
        for table, tally in tallies.items()
        for row, text in zip(tally.rows, tally.texts(np.arange(len(tally.rows))), strict=True)
    ]


@pytest.mark.parametrize("seed", range(2))
def test_what_a_post_adds_does_not_depend_on_its_neighbours(seed):
    rng, forms = random.Random(seed), [form for form, _ in FORMS]
    texts = [
        "".join(rng.choice(forms if rng.random() < 0.2 else WORDS) for _ in range(rng.randint(1, 12)))
        for _ in range(150)
    ]
    texts += ["この暑さ", "は故障の原因となる"]
    together = counted(texts, range(len(texts)))
    assert len({name for name, _, _ in together}) == 3
    assert sorted(together) == sorted(row for number, text in enumerate(texts) for row in counted([text], [number]))

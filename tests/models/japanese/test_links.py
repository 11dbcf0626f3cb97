import numpy as np
import pytest

from saijiki import extract
from saijiki.models.chains.tables import MARKS, MODALITIES, PAIRS, tally_chains
from saijiki.models.japanese.extraction import CUES
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.tally import STAMP

CONNECTIVES = {
    "連用形": ["積もって", "積もり、", "積もってから", "積もってきて", "積もってしまい、"],
    "ため": ["積もったため、", "積もるために"],
    "が": ["積もったが、", "積もったけど", "積もったけれども、"],
    "なら": ["積もるなら", "積もるならば、"],
    "から": ["積もったから", "積もるだろうから、"],
    "ながら": ["積もりながら", "積もりつつ、"],
    "と": ["積もると", "積もると、"],
    "ば": ["積もれば"],
    "たら": ["積もったら"],
    "ので": ["積もったので", "積もってきたんで", "積もりましたので、"],
    "のに": ["積もったのに", "積もっているのに、"],
}


def links(text):
    found = extract(text)
    return [f"{found.events[link.first].text} {link.cue} {found.events[link.then].text}" for link in found.links]


def test_every_connective_is_tested():
    assert tuple(CONNECTIVES) == CUES[:11]


@pytest.mark.parametrize(("cue", "verb"), [(cue, verb) for cue, verbs in CONNECTIVES.items() for verb in verbs])
def test_connectives(cue, verb):
    assert links(f"雪が{verb}電車が止まった。") == [f"雪が積もる {cue} 電車が止まる"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("暑かったので\n窓を閉めて\n冷房をつけた", ["窓を閉める 連用形 冷房をつける"]),
        ("傘を持たずに家を出た。", ["傘を持たない 連用形 家を出る"]),
        ("薬飲んだら熱下がった", ["薬飲む たら 熱下がる"]),
        ("熱が出て喉が痛くて薬を飲んだ。", ["熱が出る 連用形 薬を飲む"]),
        ("店に鍵を忘れたから、家を出た。", ["店に忘れる から 家を出る", "鍵を忘れる から 家を出る"]),
        ("窓を閉めた\n冷房をつけた", []),
        ("駅で買った本を読んだ。", []),
        ("雨が降ったので、駅で買った本が面白かった。", []),
        ("雪が積もり\n電車が止まった", ["雪が積もる 連用形 電車が止まる"]),
        ("部屋を掃除し\n布団を干した", ["部屋を掃除する 連用形 布団を干す"]),
        ("雨が降りそうで傘を持った。", ["雨が降る 連用形 傘を持つ"]),
        ("薬を飲まなきゃ熱が下がらない。", ["薬を飲まない ば 熱が下がらない"]),
        ("雨が降ったので窓を閉めたり本を読んだりした。", ["雨が降る ので 窓を閉める", "雨が降る ので 本を読む"]),
    ],
)
def test_links(text, expected):
    assert links(text) == expected


@pytest.mark.parametrize(
    "ending", ["買うことにした", "買う必要がある", "買ったほうがいい", "買いに行った", "買おうと思う"]
)
def test_a_link_reaches_the_clause_that_a_vague_ending_completes(ending):
    assert links(f"雨が降ったので傘を{ending}。") == ["雨が降る ので 傘を買う"]


@pytest.mark.parametrize("gap", ["💦", "…", "ね、", "💦\n", "（笑）"])
def test_marks_and_fillers_after_a_connective_keep_the_link(gap):
    assert links(f"雨が降ったので{gap}傘を買った") == ["雨が降る ので 傘を買う"]


def test_each_clause_of_a_chain_is_linked_to_the_next():
    found = links("顔を洗って服を着て朝食を食べて家を出た")
    assert {"顔を洗う 連用形 服を着る", "服を着る 連用形 朝食を食べる", "朝食を食べる 連用形 家を出る"} <= set(found)


def test_neighbouring_sentences_are_linked_within_a_post_only():
    found = extract_batch(["窓を閉めた。冷房をつけた。", "麦茶を飲んだ。"])
    assert found.links.tolist() == [(0, 1, CUES.index("次の文"))]


@pytest.mark.parametrize(
    ("text", "modality"),
    list(
        zip(
            [
                "雪が降ったので電車が止まる。",
                "雪が降って電車が止まった。",
                "雪が降ったので電車が止まった。",
                "雪が降れば電車が止まるだろう。",
                "雪が降ると電車が止まるらしい。",
                "雪が降って試合が中止される。",
                "熱を測って薬を飲ませる。",
            ],
            MODALITIES,
            strict=True,
        )
    ),
)
def test_the_papers_seven_modalities(text, modality):
    (marks,) = tally_chains(extract_batch([text]), np.zeros(1, STAMP), [text], None)[PAIRS].rows["variant"].tolist()
    assert [name for name in MODALITIES if marks >> MARKS.index(name) & 1] == [modality]

import unicodedata

import pytest

from saijiki.models.japanese.sentences import MAX_SENTENCE, split_sentences


def sentences(*texts):
    found = split_sentences(texts)
    return [found.text[start:end] for start, end in zip(found.starts, found.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("窓を閉めた。冷房をつけた。", ["窓を閉めた。", "冷房をつけた。"]),
        ("窓を閉めた．冷房をつけた．", ["窓を閉めた．", "冷房をつけた．"]),
        ("窓を閉めた!!冷房をつけた？", ["窓を閉めた!!", "冷房をつけた？"]),
        ("窓を閉めた\n冷房をつけた", ["窓を閉めた", "冷房をつけた"]),
        ("窓を閉めた\r\n冷房をつけた", ["窓を閉めた", "冷房をつけた"]),
        ("はじめに\n窓を閉めた", ["はじめに", "窓を閉めた"]),
        ("海に行った☀️アイスを食べたw風邪をひいた", ["海に行った☀", "アイスを食べたw", "風邪をひいた"]),
        ("海に行った（笑）アイスを食べた", ["海に行った（笑）", "アイスを食べた"]),
        ("暑い…窓を閉めた", ["暑い…", "窓を閉めた"]),
        ("「暑いね。」「窓を閉めて。」", ["「暑いね。」", "「窓を閉めて。」"]),
        ("「窓を閉めた。冷房をつけた。", ["「窓を閉めた。", "冷房をつけた。"]),
        ("", []),
        ("。。 \n\n---", []),
    ],
)
def test_splits(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "母が「暑いね。窓を閉めて。」と言ったので冷房をつけた。",
        "気温が36.5度まで上がった。",
        "気温が３６．５度まで上がった。",
        "暑い！と思って窓を閉めた。",
        "index.htmlを開いた。",
    ],
)
def test_does_not_split(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("暑かったので\n窓を閉めて\n冷房をつけた", "暑かったので窓を閉めて冷房をつけた"),
        ("暑かったので\r\n窓を閉めて\r\n冷房をつけた", "暑かったので窓を閉めて冷房をつけた"),
        ("暑かったので、\n\n窓を閉めた", "暑かったので、窓を閉めた"),
        ("窓\nを閉めた", "窓を閉めた"),
        ("窓（まど）を閉めた", "窓を閉めた"),
        ("Ruby を使う", "Rubyを使う"),
        ("https://example.com/a?b=1を開いた", "を開いた"),
        ("窓\u200bを閉めた", "窓を閉めた"),
        ("ビーーールを飲む", "ビールを飲む"),
        ("ﾊﾟﾝを焼いた", "パﾝを焼いた"),
        (unicodedata.normalize("NFD", "風邪で\nベッドに入った"), "風邪でベッドに入った"),
    ],
)
def test_cleans(text, cleaned):
    assert sentences(text) == [cleaned]


def test_a_sentence_never_runs_into_the_next_post():
    assert sentences("暑かったので\n", "「窓を", "閉めた」") == ["暑かったので", "「窓を", "閉めた」"]
    assert split_sentences(["", "雨。雪。", "", "風"]).posts.tolist() == [1, 1, 3]


def test_an_overlong_sentence_is_cut_after_a_verb_and_loses_nothing():
    text = "窓を閉めて" * 1000
    pieces = sentences(text)
    assert "".join(pieces) == text
    assert all(len(piece) <= MAX_SENTENCE and piece.endswith("閉めて") for piece in pieces)

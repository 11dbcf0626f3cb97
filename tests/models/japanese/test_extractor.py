"""What holds for any text."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sudachipy
from hypothesis import given, settings
from hypothesis import strategies as st

from saijiki import extract, extract_many
from saijiki.models.hashing import text_key
from saijiki.models.japanese import extractor, memo, parser, sudachi, tokens
from saijiki.models.japanese.extractor import extract_batch

PIECES = [
    *("窓を閉めて", "冷房をつけた", "雨降って", "雪が降ったので", "薬を飲まない", "花火大会に行く", "暑くて", "母が"),
    *("ﾋﾞｰﾙを飲み", "Zxqvを使うと", "散歩", "する", "こと", "ができる", "ため", "と言った", "を", "は", "3", "w", "ー"),
    *"。、「」（）()！?…・ 　\n\r\0\u200b\u3099ﾞ㌔😀\ud83d",
    "https://example.com/",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
PROSE = [
    "昨日の夜から雪が降っていたので、朝早く起きて家の前の道を父と一緒に片づけてから駅へ向かった。",
    "母が「暑いね。窓を閉めて。」と言ったので、弟は居間の冷房をつけて、冷蔵庫から麦茶を出した。",
    "桜が咲いたら友達と公園で花見をして、帰りに駅前の店で買った団子を家族に配るつもりだ。",
]


@SEEDED
@given(st.lists(TEXTS, max_size=6), st.booleans())
def test_a_result_does_not_depend_on_its_batch(texts, keep_stop):
    assert list(extract_many(texts, keep_stop)) == [extract(text, keep_stop) for text in texts]


@SEEDED
@given(TEXTS)
def test_spans_point_at_the_words(text):
    found = extract(text, all=True)
    for event in found.events:
        assert 0 <= event.noun_span[0] < event.noun_span[1] <= event.verb_span[0] < event.verb_span[1] <= len(text)
        written = unicodedata.normalize("NFKC", text[slice(*event.noun_span)])
        assert (written[0], written[-1]) == (event.noun[0], event.noun[-1])
        assert event.text.startswith(event.noun) and event.text.endswith(event.verb)
    for link in found.links:
        assert found.events[link.first].verb_span < found.events[link.then].verb_span


@SEEDED
@given(TEXTS)
def test_stop_events_are_the_only_difference_that_all_makes(text):
    assert extract(text).events == tuple(event for event in extract(text, all=True).events if not event.stop)


@SEEDED
@given(st.lists(TEXTS, max_size=3))
def test_each_sentence_is_a_tree_whose_arcs_do_not_cross(texts):
    found = extract_batch(texts)
    sentence, heads = found.bunsetsu["sentence"].tolist(), found.bunsetsu["head"].tolist()
    for number, head in enumerate(heads):
        assert (head == -1) == (sentence[number + 1 : number + 2] != [sentence[number]])
        if head != -1:
            assert head > number and sentence[head] == sentence[number]
            assert all(inner <= head for inner in heads[number:head])


@SEEDED
@given(TEXTS)
def test_keys_of_many_ranges_equal_the_key_of_each(text):
    found = extract_batch([text])
    firsts, ends = found.bunsetsu["first"], found.bunsetsu["end"]
    one_by_one = [text_key(found.source.normalised(first, end)) for first, end in zip(firsts, ends, strict=True)]
    assert found.source.keys(firsts, ends).tolist() == one_by_one


def test_forgetting_words_and_verbs_changes_nothing(monkeypatch):
    expected = list(extract_many(PROSE))
    monkeypatch.setattr(memo, "MAX_ENTRIES", 0)
    assert [extract(text) for text in PROSE] == expected
    monkeypatch.setattr(tokens, "MAX_WORDS", 0)
    assert [extract(text) for text in reversed(PROSE)] == expected[::-1]


def test_threads_get_the_same_results(monkeypatch):
    expected = list(extract_many(PROSE))
    monkeypatch.setattr(tokens, "MAX_WORDS", 40)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extract, PROSE * 30)) == expected * 30


def test_the_compiled_parser_does_what_its_source_says(monkeypatch):
    """Once inlined and cached, arithmetic that overflows can be optimised into something else."""
    compiled = extract_batch(PROSE * 2)
    weights = extractor.shipped_weights()
    monkeypatch.setattr(extractor, "shipped_weights", lambda: weights._replace(output=weights.output.astype(int)))
    monkeypatch.setattr(parser, "_parse", parser._parse.py_func)
    assert np.array_equal(extract_batch(PROSE * 2).bunsetsu, compiled.bunsetsu)


def test_our_table_of_unknown_words_fits_the_installed_dictionary():
    theirs = Path(sudachipy.__file__).with_name("resources").joinpath("unk.def").read_text("utf-8").split()
    ours = sudachi.UNKNOWN_WORDS.read_text("utf-8").split()
    assert set(ours) <= set(theirs)
    assert {row.split(",")[0] for row in ours} == {row.split(",")[0] for row in theirs}


@pytest.mark.parametrize(
    ("piece", "times"), [("窓を閉めた。", 3000), ("窓を閉めた㌔㍍", 2300), ("窓を閉めて", 10_000), ("窓を閉めた", 5000)]
)
def test_a_long_post_is_analysed_whole(piece, times):
    found = extract(piece * times)
    assert [event.text for event in found.events] == ["窓を閉める"] * times
    assert len(found.links) <= 2 * times


@pytest.mark.parametrize("piece", [*"あアa1漢ー「（(、 \n！w…😀ﷺ", "窓を", "（あ", "「あ」", "て\n", "ｶﾞ", "http://"])
def test_a_long_run_of_anything_hides_nothing_after_it(piece):
    assert extract(piece * 20_000 + "\n\n。\n\n雪が降った。").events[-1].text == "雪が降る"


def test_one_text_is_not_taken_for_many():
    with pytest.raises(TypeError, match="several texts"):
        next(extract_many("窓を閉めた"))

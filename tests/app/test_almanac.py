"""The Python API as callers really use it."""

from datetime import datetime
from pathlib import Path

import pytest
from planting import background, months

import saijiki
from saijiki import Post, SaijikiError
from saijiki.agents import chains

FIELDS = {"timestamp": "2024-08-01", "text": "窓を閉めて冷房をつけた。"}


@pytest.fixture
def almanac(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        yield almanac


@pytest.mark.parametrize("given", [FIELDS, [FIELDS], Post(**FIELDS), [Post(datetime(2024, 8, 1), FIELDS["text"])]])
def test_a_post_counts_however_it_is_given(almanac, given):
    assert almanac.add(given).posts == 1
    assert almanac.add([FIELDS]).duplicates == 1


def test_what_is_no_post_is_rejected_and_the_rest_count(almanac):
    summary = almanac.add([FIELDS["text"], None, Post("2024-08-01", 3), FIELDS])
    assert (summary.posts, summary.rejected) == (1, 3)


@pytest.mark.parametrize("path", ["posts.jsonl", Path("posts.jsonl")])
def test_a_path_is_not_taken_for_posts(almanac, path):
    with pytest.raises(SaijikiError, match=r"saijiki\.read"):
        almanac.add(path)


def test_a_url_is_not_taken_for_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SaijikiError, match="redis="):
        saijiki.open("redis://127.0.0.1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("chains", {"limit": -1}, "negative"),
        ("events", {"offset": -1}, "negative"),
        ("chains", {"min_probability": 70}, "between 0 and 1"),
        ("causes", {"min_probability": float("nan")}, "between 0 and 1"),
        ("questions", {"kind": "chains"}, "chain or cause"),
        ("label", {"first": "窓を閉める", "then": "窓をしめる", "class_": "summer"}, "are the same"),
    ],
)
def test_a_senseless_argument_is_refused(almanac, method, arguments, cause):
    with pytest.raises(SaijikiError, match=cause):
        getattr(almanac, method)(**arguments)


def test_a_full_list_says_so_and_what_lost_its_place_has_not_faded(almanac, monkeypatch):
    almanac.add(background(months(2020, 2021)))
    almanac.add([FIELDS, FIELDS | {"text": "熱が出て病院に行った。鍵を忘れて家に入れなかった。"}])
    for pair in ("窓を閉める", "冷房をつける"), ("熱が出る", "病院に行く"), ("鍵を忘れる", "家に入れない"):
        almanac.label(*pair, "all-year")
    almanac.refresh()
    whole = almanac.chains()
    assert whole.total >= 3 and whole.note is None

    monkeypatch.setattr(chains, "MOST_ENTRIES", 2)
    almanac.add(FIELDS | {"text": "晴れた。"})
    assert almanac.refresh() == 0
    assert len(list(almanac.chains())) == 2
    assert "The list is full" in almanac.chains().note
    assert almanac.chains(min_probability=0.6).total >= whole.total

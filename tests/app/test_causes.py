"""Causes through the store: counting, listing and learning."""

import random
from collections import Counter, defaultdict

import pytest

import saijiki
from saijiki.agents.causes import CauseStudy
from saijiki.agents.digest import digest
from saijiki.agents.tables import TABLES
from saijiki.models.causes.cues import CUES, DIMENSIONS
from saijiki.models.causes.paper import svm_margins
from saijiki.streams.store.shards import ROWS_SHARE

NOUNS = ["故障", "運休", "停電", "摩耗", "転倒", "入院", "渋滞", "遅刻", "休業", "倒産"]
ENDINGS = {"により": "した。", "のため": "した。", "の影響で": "した。", "による": "があった。", "の原因は": "だ。"}


def post(text, month="2021-05", source=None):
    return {"timestamp": f"{month}-10", "text": text, "source": source}


def names(page):
    return [f"{pair.cause}→{pair.effect}" for pair in page.items]


def diary(seed, count, nouns=NOUNS[:5]):
    """Posts, and for each its (noun, cue, noun)."""
    rng = random.Random(seed)
    for number in range(count):
        said = [(*rng.sample(nouns, 2), rng.choice(list(ENDINGS))) for _ in range(rng.randint(1, 4))]
        text = "".join(x + cue + y + ENDINGS[cue] for x, y, cue in said) + f"その{number}。"
        yield post(text, f"{rng.randint(2020, 2022)}-{rng.randint(1, 12):02}", rng.choice("abcdef")), said


@pytest.fixture
def almanac(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        yield almanac


@pytest.fixture
def news(almanac):
    almanac.add(
        [
            post("落雷により停電した。", "2019-07", "a"),
            post("昨夜の停電の原因は落雷だ。", "2019-08", "b"),
            post("停電の影響で運休した。", "2020-01", "a"),
            post("コロナの影響で休業した。", "2020-04", "c"),
            post("勉強すれば合格する。", "2020-05", "d"),
            post("先生による解説があった。", "2020-06", "d"),
            post("校長による訓示があった。", "2020-06", "d"),
        ]
    )
    almanac.refresh()
    return almanac


@pytest.mark.parametrize("seed", range(2))
def test_every_count_equals_brute_force(almanac, seed):
    written = list(diary(seed, 80))
    almanac.add(post for post, _ in written)
    split, linked = defaultdict(list), defaultdict(list)
    for number, (_, said) in enumerate(written):
        for x, y, cue in set(said):
            split[x, y].append((number, cue))
            linked[(y, x) if cue == "の原因は" else (x, y)].append((number, cue))
    everything = almanac.causes(method="threshold", min_cues=0, min_magnitude=0).items
    assert {(pair.cause, pair.effect) for pair in everything} == set(split)
    for truth, pairs in ((split, everything), (linked, [almanac.cause(*pair) for pair in linked])):
        for pair in pairs:
            posts = [written[number][0] for number in {number for number, _ in truth[pair.cause, pair.effect]}]
            assert pair.cues == Counter(cue for _, cue in truth[pair.cause, pair.effect])
            assert (pair.posts, pair.sources) == (len(posts), len({post["source"] for post in posts}))
            assert truth is split or pair.months == Counter(post["timestamp"][:7] for post in posts)


def test_order_batches_and_repeats_change_nothing(almanac, store_url, prefix):
    posts = [post for post, _ in diary(3, 90)]
    almanac.add(posts)
    with saijiki.open(redis=store_url, prefix=prefix + "-shuffled") as other:
        posts = random.Random(0).sample(posts + posts[:20], 110)
        for start in range(0, len(posts), 7):
            other.add(posts[start : start + 7])
        assert digest(other.store) == digest(almanac.store)
        assert other.causes("故障", min_probability=0) == almanac.causes("故障", min_probability=0)


def test_above_capacity_a_heavy_pair_stays_and_is_marked(store_url, prefix):
    assert sum(table.share for table in TABLES) == pytest.approx(1)
    posts = [post | {"text": post["text"] + "落雷により断水した。"} for post, _ in diary(4, 700, NOUNS)]
    with saijiki.open(redis=store_url, prefix=prefix, memory=200_000) as almanac:
        almanac.add(posts)
        almanac.refresh()
        pair = almanac.cause("落雷", "断水")
        assert almanac.store.counters()["bytes"] <= 200_000 * ROWS_SHARE
        assert (pair.posts, pair.lower_bounds) == (700, True)
        assert "落雷→断水" in names(almanac.causes())


def test_the_default_list_has_causes_the_right_way_round(news):
    assert set(names(news.causes())) == {"落雷→停電", "停電→運休", "コロナ→休業", "勉強→合格"}
    scores = [pair.score for pair in news.causes().items]
    assert scores == sorted(scores, reverse=True)
    assert news.causes(limit=2, offset=1).items == news.causes().items[1:3]


def test_a_noun_has_causes_and_effects_with_examples_and_months(news):
    assert set(names(news.causes("停電"))) == set(names(news.causes("ていでん"))) == {"落雷→停電", "停電→運休"}
    assert names(news.causes("停電", side="effects")) == ["停電→運休"]
    [pair] = news.causes("停電", side="causes").items
    assert (pair.cues, pair.months) == ({"により": 1, "の原因は": 1}, {"2019-07": 1, "2019-08": 1})
    assert [example.date for example in pair.examples] == ["2019-08-10", "2019-07-10"]
    for example in pair.examples:
        assert [example.text[a:b] for a, b in example.first_spans + example.then_spans] == ["落雷", "停電"]
    assert news.causes("豊作").total == 0


def test_as_of_leaves_out_later_posts(news):
    assert names(news.causes("コロナ", as_of="2021-01")) == ["コロナ→休業"]
    assert names(news.causes(as_of="2019-12")) == ["落雷→停電"]
    assert news.cause("落雷", "停電", as_of="2019-07").months == {"2019-07": 1}
    assert news.causes(as_of="2001-01").note == "The store has no posts up to 2001-01."
    with pytest.raises(saijiki.SaijikiError, match="no post up to 2019-12 joins"):
        news.cause("コロナ", "休業", as_of="2019-12")


def test_a_label_decides_its_pair_at_once_teaches_others_and_can_be_undone(news):
    before, alike = news.causes(), news.cause("校長", "訓示").score
    news.label("先生", "解説", "cause", kind="cause")
    first = news.causes().items[0]
    assert (first.cause, first.effect, first.score, first.labelled) == ("先生", "解説", 1, True)
    assert news.cause("校長", "訓示").score > alike
    news.label("落雷", "停電", "none", kind="cause")
    assert "落雷→停電" not in names(news.causes()) + names(news.causes(as_of="2019-12"))
    assert news.learning("cause").labels == 2
    assert news.unlabel("先生", "解説", kind="cause") and news.unlabel("落雷", "停電", kind="cause")
    news.refresh()
    assert news.causes() == before


def test_a_label_lists_a_pair_only_once_a_post_has_it(almanac):
    almanac.label("豊作", "祭り", "cause", kind="cause")
    almanac.add([post("今日は晴れだ。")])
    almanac.refresh()
    for method in ("online", "threshold", "svm"):
        assert almanac.causes("豊作", method=method).total == almanac.causes(method=method, as_of="2030-01").total == 0
    almanac.add([post("豊作に伴う祭りがある。")])
    almanac.refresh()
    assert names(almanac.causes()) == ["豊作→祭り"]


def test_the_papers_judges(almanac):
    cues = ("により", "のため", "の影響で", "によって", "を受けて", "に伴い")
    texts = [
        f"{x}{cue}{y}した。"
        for cue in cues
        for x, y, n in (("故障", "運休", 4), ("改装", "休業", 28))
        for _ in range(n)
    ]
    almanac.add(post(f"{text}その{number}。") for number, text in enumerate(texts))
    [pair] = almanac.causes(method="threshold").items
    # Under each cue, 4 of 32 posts: log2(4 · 3 · 3 · 3).
    assert (pair.cause, pair.effect, pair.vector) == ("故障", "運休", dict.fromkeys(cues, 6.7549))
    assert (pair.active_cues, pair.score) == (6, pytest.approx(6.7549 * 6**0.5, abs=0.001))
    for stricter in ({"min_cues": 7}, {"min_magnitude": 17}):
        assert "large corpus" in almanac.causes(method="threshold", **stricter).note
    [found] = almanac.causes(method="svm").items
    assert found.id == pair.id
    vector = CauseStudy(almanac.store).evidence.named([pair.id]).vectors()
    assert vector[0].round(4).tolist() == [pair.vector.get(cue, 0) for cue in CUES[:DIMENSIONS]]
    assert found.score == pytest.approx(svm_margins(vector)[0], abs=0.001)


def test_a_store_without_examples_keeps_no_sentence(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix, examples=False) as almanac:
        almanac.add([post("秘密だが、落雷により停電した。")])
        almanac.refresh()
        assert almanac.causes("落雷").items[0].examples == []
        redis = almanac.store.redis
        texts = [chunk for key in redis.scan_iter(f"{prefix}:*:text") for chunk in redis.lrange(key, 0, -1)]
        assert "落雷".encode() in b"".join(texts) and "秘密".encode() not in b"".join(texts)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "magic"}, "a method is one of"),
        ({"side": "left"}, "a side is"),
        ({"min_cues": 3}, "only to the method threshold"),
        ({"method": "threshold", "min_magnitude": float("nan")}, "not nan"),
        ({"min_probability": 2}, "0 (to|and) 1"),
    ],
)
def test_wrong_arguments_are_named(almanac, arguments, message):
    with pytest.raises(saijiki.SaijikiError, match=message):
        almanac.causes(**arguments)


def test_a_noun_does_not_cause_itself(almanac):
    with pytest.raises(saijiki.SaijikiError, match="the same noun"):
        almanac.label("引越し", "引っ越し", "cause", kind="cause")


def test_a_term_that_only_happens_to_hold_a_reading_comes_last(almanac):
    almanac.add([post("先行き不安により節約した。"), post("雪不足により散歩した。")])
    almanac.label("先行き不安", "節約", "cause", kind="cause")
    assert names(almanac.causes("ゆき", min_probability=0)) == ["雪不足→散歩", "先行き不安→節約"]

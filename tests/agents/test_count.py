"""The promises of the count step, checked against a counter that loops over every post."""

import random
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import groupby, product

import numpy as np
import pytest

import saijiki
from saijiki.agents import pool
from saijiki.agents.chains import ChainStudy, event_key
from saijiki.agents.count import count
from saijiki.agents.digest import digest
from saijiki.agents.tables import TABLES
from saijiki.models.chains.nearby import REACH
from saijiki.models.chains.seasonality import Seasonality
from saijiki.models.chains.tables import EVENTS, PAIRS
from saijiki.models.counts import Counts
from saijiki.models.hashing import combine
from saijiki.models.japanese.extraction import CUES
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.seasons import JST, SEASONS, format_month, month_of, season_of
from saijiki.streams.post import Post
from saijiki.streams.store.shards import ROWS_SHARE, load
from saijiki.streams.store.store import Advance, StaleOffset, Store

SEASON_WORD = "毛布"
NOUNS = [*"窓本", SEASON_WORD, *"魚靴皿鍵箱鏡机鞄枕棚壺笛縄板筆瓶缶袋紐針鈴石"]
VERBS = ["買っ", "洗っ", "捨て", "探し", "拾っ", "借り", "売っ", "並べ", "運びまし", "隠し", "磨い", "落とし"]
JOINS = ["て", "たので、", "たら、", "たが、", "た。", "た。", "た。今日は静かだ。"]


def diary(seed, posts, nouns=5, verbs=3):
    rng = random.Random(seed)
    events = [f"{noun}を{verb}" for noun, verb in product(NOUNS[:nouns], VERBS[:verbs])]
    rng.shuffle(events)
    weights = [1 / rank for rank in range(1, len(events) + 1)]
    return [
        Post(
            datetime(rng.randint(2020, 2023), rng.randint(1, 12), rng.randint(1, 28), tzinfo=JST),
            "".join(event + rng.choice(JOINS) for event in rng.choices(events, weights, k=rng.randint(1, 7))),
            source=rng.choice(["a", "b", "c", "d", None]),
            url=f"https://example.com/{seed}/{number}",
        )
        for number in range(posts)
    ]


class BruteForce:
    """For each key, the set of the posts that hold it."""

    def __init__(self, posts):
        self.posts = posts
        self.events, self.pairs, self.cues, self.windows = (defaultdict(set) for _ in range(4))
        found = extract_batch([post.text for post in posts])
        numbers, sentences, places = (found.events[column].tolist() for column in ("post", "sentence", "verb_start"))
        for first, then, cue in found.links.tolist():
            if found.readable[first] != found.readable[then]:
                self.pairs[found.readable[first], found.readable[then]].add(numbers[first])
                self.cues[found.readable[first], found.readable[then], CUES[cue]].add(numbers[first])
        for number, events in groupby(range(len(numbers)), numbers.__getitem__):
            for a, b in product(events, repeat=2):
                pair = found.readable[a], found.readable[b]
                near = 0 < b - a <= REACH and sentences[b] - sentences[a] <= 2 and pair[0] != pair[1]
                if near and SEASON_WORD in "".join(pair) and number not in self.pairs[pair]:
                    self.pairs[pair].add(number)
                    self.cues[*pair, "近く"].add(number)
                self.events[found.readable[a]].add(number)
                for window, reach in (("sentence", 0), ("three_sentences", 2), ("post", 99)):
                    if places[a] < places[b] and sentences[b] - sentences[a] <= reach:
                        self.windows[found.readable[a], found.readable[b], window].add(number)

    def months(self, numbers):
        return Counter(format_month(month_of(self.posts[n].timestamp)) for n in numbers)

    def seasons(self, numbers):
        return np.bincount([season_of(month_of(self.posts[n].timestamp)) for n in numbers], minlength=4)

    def sources(self, numbers):
        return len({self.posts[n].source or n for n in numbers})

    def years(self, numbers):
        return len({self.posts[n].timestamp.year for n in numbers})


def count_in_random_batches(store, posts, seed):
    rng = random.Random(seed)
    posts = posts + rng.sample(posts, len(posts) // 5)
    rng.shuffle(posts)
    while posts:
        size = rng.choice([1, 3, 20, 40])
        count(store, posts[:size])
        posts = posts[size:]


@pytest.mark.parametrize("seed", range(3))
def test_below_capacity_every_count_equals_brute_force(store_url, prefix, seed):
    posts = diary(seed, 120)
    truth = BruteForce(posts)
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        count_in_random_batches(almanac.store, posts, seed)
        status = almanac.status()
        assert (status.posts, status.duplicates, status.exact) == (120, 24, True)
        assert almanac.events().total == len(truth.events)
        for text, numbers in truth.events.items():
            event = almanac.event(text)
            assert (event.posts, event.error, event.months) == (len(numbers), 0, truth.months(numbers))
            assert list(event.seasons.values()) == truth.seasons(numbers).tolist()
            assert (event.sources, event.years) == (truth.sources(numbers), truth.years(numbers))
        for first, then in random.Random(seed).sample(list(product(truth.events, repeat=2)), 25):
            pair, numbers = almanac.pair(first, then), truth.pairs[first, then]
            assert (pair.posts, pair.months) == (len(numbers), truth.months(numbers))
            assert (pair.sources, pair.years) == (truth.sources(numbers), truth.years(numbers))
            assert {cue: pair.cues.get(cue, 0) for cue in CUES} == {
                cue: len(truth.cues[first, then, cue]) for cue in CUES
            }
            assert pair.windows == {window: len(truth.windows[first, then, window]) for window in pair.windows}
            assert list(pair.seasons.values()) == truth.seasons(truth.windows[first, then, "post"]).tolist()


def test_order_batches_and_workers_change_neither_counts_nor_chains(store_url, prefix, monkeypatch):
    posts = diary(7, 300, nouns=10)
    names = ("whole", "shuffled", "racing", "pooled")
    whole, shuffled, racing, pooled = almanacs = [saijiki.open(redis=store_url, prefix=prefix + n) for n in names]
    whole.add(posts)
    count_in_random_batches(shuffled.store, posts, 1)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda seed: count_in_random_batches(racing.store, posts, seed), range(3)))
    monkeypatch.setattr(pool, "BATCH_RECORDS", 37)
    assert pooled.add(posts + posts[:50], workers=2).duplicates == 50
    for almanac in almanacs:
        almanac.refresh()
        assert digest(almanac.store) == digest(whole.store)
        assert almanac.chains(min_probability=0).items == whole.chains(min_probability=0).items
    assert whole.chains(min_probability=0).total == len(BruteForce(posts).pairs)


def test_the_first_version_of_an_edited_post_counts(store_url, prefix):
    first, edited = (
        {"timestamp": "2024-08-01", "url": "https://example.com/1", "text": text}
        for text in ("窓を閉めた", "本を買った")
    )
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        almanac.add([first, edited])
        almanac.add([edited])
        assert (almanac.event("窓を閉める").posts, almanac.event("本を買う").posts) == (1, 0)


def test_an_event_is_shown_in_its_commonest_spelling(store_url, prefix):
    texts = [
        "冷房を点けた",
        "冷房をつけた",
        "冷房を付けた",
        "冷房をつけました",
        "窓を閉めた。" * 3000,
        "犬を飼った",
        "本を買った",
    ]
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        almanac.add({"timestamp": "2024-08-01", "text": text} for text in texts)
        found = {event.event: event.posts for event in almanac.events().items}
        assert found == {"冷房をつける": 4, "窓を閉める": 1, "犬を飼う": 1, "本を買う": 1}


def test_a_stale_offset_writes_nothing(store_url, prefix):
    store = Store(store_url, prefix)
    count(store, diary(1, 5), advances=[Advance("posts:0", None, 5)])
    before = digest(store)
    with pytest.raises(StaleOffset):
        count(store, diary(2, 5), advances=[Advance("posts:0", 3, 8)])
    assert (digest(store), store.offsets()) == (before, {"posts:0": 5})


def test_without_examples_no_sentence_or_url_is_stored(store_url, prefix):
    post = {
        "timestamp": "2024-08-01",
        "url": "https://example.com/secret",
        "text": "内緒だが猛暑のため窓を閉めて冷房をつけた。",
    }
    with saijiki.open(redis=store_url, prefix=prefix, examples=False) as almanac:
        almanac.add([post])
        almanac.refresh()
        assert almanac.pair("窓を閉める", "冷房をつける").examples == []
        stored = b"".join(load(almanac.store, table, text=True).text for table in TABLES)
        assert "窓を閉める".encode() in stored
        assert not any(secret.encode() in stored for secret in ("secret", "閉めて", "つけた"))


@pytest.mark.parametrize(("seed", "memory"), [(0, 64 << 10), (1, 150 << 10), (2, 2 << 20)])
def test_above_capacity_the_bounds_hold_and_memory_stays_in_budget(store_url, prefix, seed, memory):
    posts = diary(seed, 5000 if memory > 1 << 20 else 900, nouns=25, verbs=12)
    if seed == 1:
        posts.sort(key=lambda post: post.timestamp)
    truth = BruteForce(posts)
    with saijiki.open(redis=store_url, prefix=prefix, memory=memory) as almanac:
        almanac.add(posts, progress=lambda _: _assert_within(almanac.store.counters()["bytes"], memory * ROWS_SHARE))
        almanac.refresh()
        status = almanac.status()
        assert not status.exact
        assert status.memory_bytes <= memory
        keys = {text: event_key(text) for text in truth.events}
        pairs = {int(combine(keys[a], keys[b])[0]): numbers for (a, b), numbers in truth.pairs.items()}
        for table, sets in ((EVENTS, {keys[text]: s for text, s in truth.events.items()}), (PAIRS, pairs)):
            counts = Counts(load(almanac.store, table))
            found = counts.find(np.array(list(sets), np.uint64))
            true = np.array([truth.seasons(numbers) for numbers in sets.values()])
            assert (counts.seasons[found] <= true).all()
            assert (true <= counts.seasons[found] + counts.errors[found]).all()
            assert counts.seasons[found][true > counts.tally.floors.max(0)].all()
            assert counts.lower_bounds[found][(counts.seasons[found] < true).any(1)].all()
        for text in sorted(truth.events)[::20]:
            event = almanac.event(text)
            assert event.posts - event.error <= len(truth.events[text]) <= event.posts


def _assert_within(used, budget):
    assert used <= budget


def test_a_key_that_is_heavy_in_one_season_survives_the_other_three(store_url, prefix):
    summer = [Post(datetime(2019, 7, 1, tzinfo=JST), "窓を閉めて冷房をつけた。", source=f"s{n}") for n in range(6)]
    flood = [post for post in diary(3, 1500, nouns=25, verbs=12) if post.timestamp.month not in (6, 7, 8)]
    with saijiki.open(redis=store_url, prefix=prefix, memory=64 << 10) as almanac:
        almanac.add(summer)
        almanac.add(flood)
        assert load(almanac.store, EVENTS).floors.max() > len(summer)
        assert almanac.event("冷房をつける").seasons == dict(zip(SEASONS, (0, 6, 0, 0), strict=True))
        assert almanac.pair("窓を閉める", "冷房をつける").months == {"2019-07": 6}


def test_thinned_windows_are_marked_and_near_the_truth(store_url, prefix):
    posts = diary(4, 6000, nouns=3, verbs=2)
    truth = BruteForce(posts)
    first, then = sorted(truth.events, key=lambda text: -len(truth.events[text]))[:2]
    with saijiki.open(redis=store_url, prefix=prefix, memory=2 << 20) as almanac:
        almanac.add(posts)
        pair = almanac.pair(first, then)
        assert pair.windows_estimated
        assert pair.windows["post"] == pytest.approx(len(truth.windows[first, then, "post"]), rel=0.3)
        assert almanac.event(first).months == truth.months(truth.events[first])


def test_eviction_is_never_read_as_seasonality(store_url, prefix):
    steady = [post for seed in range(3) for post in diary(seed, 1000, nouns=25, verbs=12)]
    with saijiki.open(redis=store_url, prefix=prefix, memory=100 << 10) as almanac:
        almanac.add(sorted(steady, key=lambda post: season_of(month_of(post.timestamp))))
        evidence = ChainStudy(almanac.store).evidence
        partial = (evidence.events.seasons[:-1] == 0).any(1)
        assert partial.any()
        seasonality = Seasonality.of(evidence.events, np.flatnonzero(partial), evidence.calendar, evidence.half_life)
        assert seasonality.shares().max() < 0.45


@pytest.mark.parametrize(
    ("other", "message"), [({"memory": 1 << 20}, "made with --memory 2GB"), ({"examples": False}, "keeps example")]
)
def test_other_settings_are_refused(store_url, prefix, other, message):
    Store(store_url, prefix)
    with pytest.raises(saijiki.SaijikiError, match=message):
        Store(store_url, prefix, **other)


def test_another_format_is_refused(store_url, prefix):
    store = Store(store_url, prefix)
    store.redis.set(store.key("settings"), '{"format": 99, "novelty": 1}')
    with pytest.raises(saijiki.SaijikiError, match="format 99"):
        Store(store_url, prefix)


def test_a_callers_own_posts_are_checked_like_any_record(store_url, prefix):
    dates = [datetime(9000, 1, 1, tzinfo=JST), datetime(1925, 8, 1, tzinfo=JST), datetime(2024, 2, 29, 23)]
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        summary = almanac.add(Post(date, "窓を閉めた。") for date in dates)
        assert (summary.posts, summary.rejected) == (2, 1)
        assert almanac.event("窓を閉める").months == {"1925-08": 1, "2024-02": 1}

"""Chains appear, fade and move as planted months arrive."""

from itertools import groupby, pairwise

import pytest
from planting import background, months, plant

import saijiki
from saijiki.agents.chains import SHIPPED, Chains
from saijiki.models.seasons import month_of

# None of the three has a shipped label, so the model decides. Only the first has a word of a season.
FAN = ("扇風機を回す", "麦茶を飲む"), "扇風機を回して麦茶を飲んだ。"
MARKET = ("朝市に出かける", "干物を買う"), "朝市に出かけて干物を買った。"
BICYCLE = ("自転車がパンクする", "チューブを交換する"), "自転車がパンクしたのでチューブを交換した。"


@pytest.fixture
def almanac(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        yield almanac


def classes(almanac, as_of=None):
    return {(chain.first, chain.then): chain.class_ for chain in almanac.chains(as_of=as_of).items}


def story(changes):
    return [((change.first, change.then), change.change, change.before, change.after) for change in changes]


def live(almanac, posts):
    """Add the posts a month at a time, and return every change that was announced."""
    in_order = sorted(posts, key=lambda post: post.timestamp)
    for _, arriving in groupby(in_order, lambda post: month_of(post.timestamp)):
        almanac.add(arriving)
        almanac.refresh()
    return story(change for _, change in almanac.changes())


def test_the_planted_chains_have_no_shipped_label():
    assert not {Chains().identify(*pair) for pair, _ in (FAN, MARKET, BICYCLE)} & set(SHIPPED.labels)


@pytest.mark.parametrize(("chain", "season"), [(FAN, "summer"), (MARKET, "autumn")])
def test_a_new_chain_is_listed_by_the_end_of_its_second_season(almanac, chain, season):
    pair, sentence = chain
    almanac.add(background(months(2018, 2022)) + plant(sentence, months(2020, 2022, [season])))
    almanac.refresh()
    end = {"summer": "2021-08", "autumn": "2021-11"}[season]
    assert classes(almanac, "2020-05") == {}
    assert classes(almanac, end) == {pair: season}
    assert story(almanac.drift("2020-05", end)) == [(pair, "appeared", None, season)]


def test_a_chain_that_stops_fades_but_not_between_its_seasons(almanac):
    pair, sentence = FAN
    almanac.add(background(months(2016, 2022)) + plant(sentence, months(2016, 2018, ["summer"])))
    almanac.refresh()
    assert classes(almanac, "2019-05") == {pair: "summer"}
    assert classes(almanac) == {}
    assert story(almanac.drift("2018-08", "2022-08")) == [(pair, "faded", "summer", None)]
    assert "faded" in almanac.pair(*pair).verdict


@pytest.mark.parametrize(("chain", "before", "after"), [(MARKET, "spring", "autumn"), (FAN, "summer", "winter")])
def test_a_chain_that_moves_changes_class_even_against_its_season_words(almanac, chain, before, after):
    pair, sentence = chain
    moved = months(2014, 2016, [before]) + months(2017, 2021, [after])
    almanac.add(background(months(2014, 2021)) + plant(sentence, moved))
    almanac.refresh()
    assert story(almanac.drift("2017-02", "2022-02")) == [(pair, "changed", before, after)]


def test_a_shorter_half_life_follows_a_move_sooner(store_url, prefix):
    pair, sentence = MARKET
    posts = background(months(2010, 2019)) + plant(
        sentence, months(2010, 2016, ["spring"]) + months(2017, 2019, ["autumn"])
    )
    found = {}
    for half_life in (0.5, 100):
        with saijiki.open(redis=store_url, prefix=prefix, half_life=half_life) as almanac:
            almanac.add(posts)
            almanac.refresh()
            found[half_life] = almanac.pair(*pair).probabilities
    assert found[0.5]["autumn"] > found[0.5]["spring"]
    assert found[100]["spring"] > found[100]["autumn"]


def test_a_steady_stream_does_not_flap(almanac):
    almanac.add(background(months(2017, 2017)))
    posts = background(months(2018, 2021)) + plant(FAN[1], months(2018, 2021, ["summer"]), a_month=2)
    almanac.add(plant(BICYCLE[1], months(2017, 2017), a_month=1))
    changes = live(almanac, posts + plant(BICYCLE[1], months(2018, 2021), a_month=1))
    assert changes == [(BICYCLE[0], "appeared", None, "all-year"), (FAN[0], "appeared", None, "summer")]
    assert almanac.refresh() == 0


def test_as_of_uses_no_later_post(store_url, prefix):
    posts = background(months(2018, 2021)) + plant(FAN[1], months(2018, 2021, ["summer"]))
    posts += plant(BICYCLE[1], months(2018, 2021), a_month=1)
    with (
        saijiki.open(redis=store_url, prefix=prefix) as whole,
        saijiki.open(redis=store_url, prefix=f"{prefix}-early") as early,
    ):
        whole.add(posts)
        early.add(post for post in posts if post.timestamp.year < 2020)
        whole.refresh()
        early.refresh()
        assert len(early.chains().items) == 2
        assert whole.chains(as_of="2019-12") == early.chains()
        assert whole.pair(*FAN[0], as_of="2019-12") == early.pair(*FAN[0])


def test_one_wrongly_dated_post_fades_nothing(almanac):
    almanac.add(background(months(2014, 2016)) + plant(FAN[1], months(2014, 2016, ["summer"])))
    almanac.add(background([2025 * 12], a_month=1))
    almanac.refresh()
    assert classes(almanac) == {FAN[0]: "summer"}


def test_eviction_is_never_reported_as_drift(store_url, prefix):
    nouns = [colour + thing for colour in "赤青白黒緑金銀茶紫灰" for thing in "箱皿傘靴鞄机壺笛板筆"]
    flood = [
        post
        for first, then in pairwise(nouns)
        for post in plant(f"{first}を磨いて{then}を運んだ。", months(2019, 2019, ["summer"]), a_month=3)
    ]
    with saijiki.open(redis=store_url, prefix=prefix, memory=128 * 1024) as almanac:
        almanac.add(background(months(2018, 2018)) + plant(FAN[1], [2018 * 12 + 6], a_month=3))
        almanac.refresh()
        assert FAN[0] in classes(almanac)
        almanac.add(flood)
        almanac.refresh()
        assert FAN[0] not in classes(almanac)
        announced = story(change for _, change in almanac.changes())
        assert [change for pair, change, *_ in announced if pair == FAN[0]] == ["appeared"]

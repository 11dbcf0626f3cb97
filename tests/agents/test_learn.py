"""Labels, the online model and the learner's lease."""

import random
from itertools import product

import pytest
from planting import background, months, plant

import saijiki
from saijiki.agents import labels
from saijiki.agents.chains import SHIPPED, Chains
from saijiki.agents.learn import Learner, current_model, state
from saijiki.models.chains.classifier import guess
from saijiki.models.errors import SaijikiError
from saijiki.models.feedback import accuracy_curve, accuracy_shifts
from saijiki.results import Label
from saijiki.streams.store import published
from saijiki.streams.store.lease import Lease

FAN = "扇風機を回す", "麦茶を飲む"
YEARS = months(2019, 2021)
POSTS = background(YEARS) + plant("扇風機を回して麦茶を飲んだ。", months(2019, 2021, ["summer"]))
ODD = list(product(["机", "鏡", "箱", "鞄", "靴", "皿", "傘", "鍵", "壺", "笛"], ["窓", "本", "魚", "椅子", "帽子"]))
ODD_POSTS = [post for a, b in ODD for post in plant(f"{a}を磨いて{b}を運んだ。", YEARS[::12], 1)]


def odd_labels(class_):
    return [Label(f"{a}を磨く", f"{b}を運ぶ", class_, "chain") for a, b in ODD]


@pytest.fixture
def almanac(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        almanac.add(POSTS + ODD_POSTS)
        almanac.refresh()
        yield almanac


def listed(almanac):
    return {(chain.first, chain.then): chain for chain in almanac.chains().items}


def test_a_label_decides_the_class_at_once_and_undo_restores_the_model(almanac):
    before = listed(almanac)
    assert (before[FAN].class_, before[FAN].labelled) == ("summer", False)
    almanac.label("扇風機をまわした", "麦茶をのむ", "winter")
    chain = listed(almanac)[FAN]
    assert (chain.class_, chain.seasons, chain.probability, chain.labelled) == ("winter", ["winter"], 1, True)
    almanac.label(*FAN, "none")
    assert FAN not in listed(almanac)
    assert almanac.unlabel(*FAN)
    assert listed(almanac)[FAN].class_ == "winter"
    assert almanac.unlabel(*FAN)
    assert listed(almanac) == before
    assert not almanac.unlabel(*FAN)


def test_a_label_outranks_a_shipped_one(almanac):
    pair = "雪が降る", "傘を持つ"
    almanac.add(plant("雪が降ったので傘を持った。", months(2019, 2021, ["winter"]), 1))
    almanac.refresh()
    assert (almanac.pair(*pair).label_origin, listed(almanac)[pair].class_) == ("shipped", "winter")
    almanac.label(*pair, "spring")
    assert (almanac.pair(*pair).label_origin, listed(almanac)[pair].class_) == ("user", "spring")


def test_a_label_lists_nothing_until_the_store_has_the_pair(almanac):
    pair = "笛を吹く", "太鼓を叩く"
    almanac.label(*pair, "autumn")
    assert pair not in listed(almanac)
    almanac.add(plant("笛を吹いて太鼓を叩いた。", YEARS[-1:], 1))
    almanac.refresh()
    assert listed(almanac)[pair].class_ == "autumn"


def test_labels_survive_eviction_and_a_restart(tmp_path):
    with saijiki.open(tmp_path, memory=64 * 1024) as almanac:
        almanac.add(plant("笛を吹いて太鼓を叩いた。", YEARS[:1], 1))
        almanac.label("笛を吹く", "太鼓を叩く", "autumn")
        almanac.add(post for a, b in ODD for post in plant(f"{a}を磨いて{b}を運んだ。", YEARS[:3], 3))
        almanac.refresh()
        assert ("笛を吹く", "太鼓を叩く") not in listed(almanac)
    with saijiki.open(tmp_path) as almanac:
        almanac.refresh()
        assert almanac.labels() == [Label("笛を吹く", "太鼓を叩く", "autumn", "chain")]
        assert almanac.learning().labels == 1


def test_one_bad_label_records_none(almanac):
    with pytest.raises(SaijikiError, match="class is one of"):
        almanac.add_labels([Label(*FAN, "winter", "chain"), Label(*FAN, "monsoon", "chain")])
    assert almanac.labels() == []


def test_labels_teach_the_model_about_pairs_that_have_none(almanac):
    *taught, unseen = odd_labels("all-year")
    before = almanac.pair(unseen.first, unseen.then).probabilities["all-year"]
    almanac.add_labels(taught)
    assert almanac.pair(unseen.first, unseen.then).probabilities["all-year"] > before + 0.2


@pytest.mark.parametrize("class_", ["none", "winter", "all-year"])
def test_fifty_labels_of_one_class_wreck_no_other(almanac, class_):
    almanac.add_labels(odd_labels(class_))
    almanac.refresh()
    assert listed(almanac)[FAN].class_ == "summer"
    before, after = SHIPPED.model(), current_model(almanac.store, Chains())
    for other in Chains.classes:
        known = [old["features"] for old in SHIPPED.frozen if old["class"] == other == guess(before, old["features"])]
        assert sum(guess(after, features) == other for features in known) > 0.75 * len(known)


def test_labels_one_by_one_give_the_model_of_a_refresh(almanac):
    for label in odd_labels("autumn")[:3]:
        almanac.add_labels([label])
    one_by_one = published.read(almanac.store, "chain:checkpoint")
    almanac.refresh()
    assert state(almanac.store)["labels"] == 3
    assert published.read(almanac.store, "chain:checkpoint") == one_by_one


def test_accuracy_is_taken_before_a_label_is_learned(almanac):
    almanac.label(*FAN, "winter")
    assert almanac.learning().accuracy == 0


def test_adwin_signals_a_shift_of_accuracy_and_not_a_steady_one():
    rng = random.Random(1)
    steady, poor = ([rng.random() < rate for _ in range(300)] for rate in (0.85, 0.3))
    assert accuracy_shifts(steady) == []
    assert 300 < accuracy_shifts(steady + poor)[0] < 360
    assert accuracy_curve(steady + poor)[-1] == sum(poor[-50:]) / 50


def test_one_learner_at_a_time_and_the_next_takes_over(almanac):
    first, second = Learner(almanac.store), Learner(almanac.store)
    assert first.step()
    labels.record(almanac.store, [{"first": FAN[0], "then": FAN[1], "class": "winter"}])
    assert not second.step()
    assert listed(almanac)[FAN].class_ == "summer"
    first.close()
    assert second.step()
    second.close()
    assert listed(almanac)[FAN].class_ == "winter"


def test_a_learner_that_lost_its_lease_publishes_nothing(almanac):
    late, successor = Lease(almanac.store), Lease(almanac.store)
    assert late.take()
    almanac.store.redis.delete(almanac.store.key("lease"))  # As if it had slept until the lease expired.
    assert successor.take()
    assert not published.publish(almanac.store, late.token, {"chain": {"entries": []}}, [])
    assert FAN in listed(almanac)
    late.release()
    assert not late.take()
    successor.release()

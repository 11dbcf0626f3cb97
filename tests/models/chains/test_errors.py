"""The shipped model against each kind of error, beside a right chain with the same amount of evidence."""

import pytest
from planting import background, months, plant

import saijiki
from saijiki.agents.chains import SHIPPED, Chains

YEARS = 2019, 2021
EVERY_MONTH = months(*YEARS)
# Real stores see a pair a few times at most.
NOW_AND_THEN = EVERY_MONTH[::16]


@pytest.fixture
def judge(store_url, prefix):
    """Counts the posts among ordinary ones, and gives a function that explains a pair."""
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:

        def explain(first, then):
            assert Chains().identify(first, then) not in SHIPPED.labels, "the model is to decide, not a label"
            return almanac.pair(first, then)

        def count(*planted, around=EVERY_MONTH):
            almanac.add(background(around) + [post for posts in planted for post in posts])
            almanac.refresh()
            return explain

        yield count


def is_chain(pair):
    return 1 - pair.probabilities["none"]


def test_unrelated_events(judge):
    pair = judge(
        plant("豆を挽いて珈琲を淹れた。", NOW_AND_THEN, 1),
        plant("豆を挽いて。カメラを持って雨が降った。", NOW_AND_THEN[:1], 1),
    )
    assert pair("豆を挽く", "珈琲を淹れる").listed
    assert not pair("カメラを持つ", "雨が降る").listed


def test_under_specified_events(judge):
    pair = judge(
        plant("客の数が減少して、店に大きな影響が出た。", EVERY_MONTH, 1),
        plant("駅で弁当を買って、家で半分を食べた。", EVERY_MONTH, 1),
    )
    assert not pair("数が減少する", "影響が出る").listed
    assert not pair("駅で買う", "家で食べる").listed


def test_an_event_that_peaks_in_a_season_does_not_make_its_chain_seasonal(judge):
    sentence = "風邪をひいたので内科を受診した。"
    pair = judge(plant(sentence, EVERY_MONTH, 1), plant(sentence, months(*YEARS, ["winter"]), 1))
    assert pair("風邪をひく", "内科を受診する").class_ == "all-year"


def test_a_season_with_more_text_is_not_a_season_of_everything(judge):
    winter = months(*YEARS, ["winter"])
    sentence = "豆を挽いて珈琲を淹れた。"
    pair = judge(plant(sentence, EVERY_MONTH, 1), plant(sentence, winter, 5), background(winter, 120))
    assert pair("豆を挽く", "珈琲を淹れる").class_ == "all-year"


def test_reversed_order(judge):
    pair = judge(
        plant("豆を挽いて珈琲を淹れた。", EVERY_MONTH, 1), plant("珈琲を淹れて豆を挽いた。", NOW_AND_THEN[:2], 1)
    )
    assert pair("豆を挽く", "珈琲を淹れる").listed
    assert not pair("珈琲を淹れる", "豆を挽く").listed


def test_the_news_of_one_march_is_not_spring(judge):
    pair = judge(plant("地震が起きて新幹線が止まった。", [2020 * 12 + 2], 40))
    assert pair("地震が起きる", "新幹線が止まる").class_ != "spring"
    assert pair("地震が起きる", "新幹線が止まる").probabilities["spring"] == 0


def test_adversative_links(judge):
    pair = judge(
        plant("頭痛が続いたので鎮痛剤を飲んだ。", NOW_AND_THEN, 1),
        plant("頭痛が続いたのに鎮痛剤を飲まなかった。", NOW_AND_THEN, 1),
        plant("目薬をさしたが、目が痛んだ。", NOW_AND_THEN, 1),
    )
    assert pair("頭痛が続く", "鎮痛剤を飲む").listed
    assert not pair("頭痛が続く", "鎮痛剤を飲まない").listed
    assert not pair("目薬をさす", "目が痛む").listed


def test_idioms(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        for saying in ("手を変え品を変え、説得した。", "風が吹けば桶屋が儲かる。", "犬も歩けば棒に当たる。"):
            almanac.add(plant(saying, EVERY_MONTH, 1))
        almanac.refresh()
        assert almanac.pair("風が吹く", "桶屋が儲かる").sources > 10
        assert almanac.chains().items == []


def test_one_authors_habit_is_not_a_season(judge):
    autumn = months(*YEARS, ["autumn"])
    pair = judge(
        plant("模型を塗装して亀に餌をやった。", autumn, 3, writers=1), plant("朝市に出かけて干物を買った。", autumn)
    )
    assert pair("朝市に出かける", "干物を買う").class_ == "autumn"
    assert pair("模型を塗装する", "餌をやる").sources == 1
    assert not pair("模型を塗装する", "餌をやる").listed


def test_copied_text_counts_as_one_report(judge):
    notice = "このページは、しばらく更新のないブログに広告を表示して、読者の皆さまの星座を占います。"
    pair = judge(plant(notice, EVERY_MONTH, varied=False))
    assert pair("広告を表示する", "星座を占う").sources > 10
    assert not pair("広告を表示する", "星座を占う").listed


def test_many_authors_may_hit_on_the_same_few_words(judge):
    pair = judge(plant("朝市に出かけて干物を買った。", months(*YEARS, ["autumn"]), varied=False))
    assert pair("朝市に出かける", "干物を買う").class_ == "autumn"


def test_a_chain_can_hold_in_two_seasons(store_url, prefix):
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        almanac.add(
            background(EVERY_MONTH) + plant("賞与が出たので家電を買った。", months(*YEARS, ["summer", "winter"]))
        )
        almanac.refresh()
        [chain] = almanac.chains().items
    assert sorted(chain.seasons) == ["summer", "winter"]


def test_too_few_months_give_no_season(store_url, prefix):
    summer = months(2021, 2021, ["summer"])
    with saijiki.open(redis=store_url, prefix=prefix) as almanac:
        almanac.add(background(summer) + plant("扇風機を回して麦茶を飲んだ。", summer))
        almanac.add(plant("豆を挽いて珈琲を淹れた。", summer))
        almanac.refresh()
        page = almanac.chains()
    assert "Too few months" in page.note
    assert [(chain.first, chain.class_) for chain in page.items] == [("豆を挽く", "all-year")]

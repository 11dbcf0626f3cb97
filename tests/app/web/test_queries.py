import csv
import io

import pytest

from saijiki.results import as_json
from saijiki.search import Index
from saijiki.web.replies import LARGEST_PAGE

PAIR = {"first": "窓を閉める", "then": "冷房をつける"}
LISTS = [
    ("chains", {}),
    ("rising", {}),
    ("neighbours", {"text": "冷房をつける"}),
    ("events", {"q": "雪"}),
    ("causes", {}),
    ("drift", {"from": "2022-06", "to": "2024-12"}),
    ("changes", {}),
    ("questions", {}),
]
RECORDS = [
    ("event", {"text": "冷房をつける"}),
    ("pair", PAIR),
    ("cause", {"cause": "落雷", "effect": "停電"}),
    ("learning", {}),
    ("status", {}),
]


def ask(site, name, **params):
    return site.get(f"/api/{name}", params=params).raise_for_status().json()


def rows_of(reply):
    assert reply.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


@pytest.mark.parametrize("options", [{}, {"season": "winter"}, {"as_of": "2023-08"}, {"min_probability": 0.3}])
def test_chains_are_those_of_the_python_api(site, options):
    expected = site.almanac.chains(**options)
    found = ask(site, "chains", limit=LARGEST_PAGE, **options)
    assert found["items"] == list(map(as_json, expected.items))
    assert found["total"] == expected.total > 0


def test_following_next_gives_each_chain_once(site):
    address, ids = "/api/chains?limit=7", []
    while address:
        page = site.get(address).json()
        ids += [chain["id"] for chain in page["items"]]
        address = page["next"]
    assert ids == [chain.id for chain in site.almanac.chains().items]


@pytest.mark.parametrize("query", ["冷房", "れいぼう", "レイボウ", "ﾚｲﾎﾞｳ", " 冷房を点けた "])
def test_search_takes_kanji_kana_and_other_spellings(site, query):
    assert "冷房をつける" in [chain["then"] for chain in ask(site, "chains", q=query)["items"]]
    assert "冷房をつける" in [event["event"] for event in ask(site, "events", q=query)["items"]]


def test_events_that_begin_with_the_query_lead(blank):
    texts = ["大雪が続いた。", "また大雪が続いた。", "雪が降った。"]
    blank.almanac.add({"timestamp": "2024-01-10", "text": text} for text in texts)
    blank.almanac.refresh()
    assert [event["event"] for event in ask(blank, "events", q="ゆき")["items"]] == ["雪が降る", "大雪が続く"]


def test_texts_that_have_a_word_only_inside_their_reading_come_last():
    index = Index([1, 2, 3, 4], ["先行きが見えない", "雨が降る", "雪が降る", "ゆきうさぎを作る"])
    assert index.find("ゆき") == [2, 3, 0]


def test_the_papers_thresholds_can_be_set(site):
    limits = {"method": "threshold", "min_cues": 0, "min_magnitude": 0}
    assert ask(site, "causes", **limits)["total"] == site.almanac.causes(**limits).total > 0


def test_a_wrong_path_or_method_points_to_the_description(site):
    assert all("/openapi.json" in site.get(path).json()["error"] for path in ("/api", "/docs", "/api/posts"))


def test_a_past_month_is_the_same_whatever_was_asked_before(own_site):
    sure = ask(own_site, "chains", as_of="2023-08", limit=LARGEST_PAGE)["items"]
    wider = ask(own_site, "chains", as_of="2023-08", limit=LARGEST_PAGE, min_probability=0.1)["items"]
    assert len(wider) > len(sure) > 0 and wider[: len(sure)] == sure


def test_searched_events_have_the_counts_of_the_event_itself(site):
    found = ask(site, "events", q="る")["items"]
    assert len(found) == 50
    assert found[:10] == [ask(site, "event", text=event["event"]) for event in found[:10]]


def test_neighbours_keep_their_side_and_season(site):
    def firsts(**params):
        return [chain["first"] for chain in ask(site, "neighbours", text="冷房を点ける", **params)["items"]]

    assert "窓を閉める" in firsts(side="before", season="summer")
    assert "窓を閉める" not in firsts(side="after") + firsts(season="winter")


def test_causes_keep_their_side(site):
    def pairs(side):
        return [(found["cause"], found["effect"]) for found in ask(site, "causes", noun="停電", side=side)["items"]]

    assert ("落雷", "停電") in pairs("causes")
    assert ("落雷", "停電") not in pairs("effects")


@pytest.mark.parametrize(("name", "params"), LISTS)
def test_a_list_downloads_whole_as_csv(site, name, params):
    items = ask(site, name, limit=LARGEST_PAGE, **params)["items"]
    rows = rows_of(site.get(f"/api/{name}", params=params | {"format": "csv"}))
    first = next(iter(items[0]))
    assert [row[first] for row in rows] == [item[first] for item in items]
    assert list(rows[0]) == list(items[0])


def test_a_table_of_a_record_downloads_as_csv(site):
    rows = rows_of(site.get("/api/pair", params=PAIR | {"format": "csv", "table": "months"}))
    assert {row["name"]: int(row["value"]) for row in rows} == ask(site, "pair", **PAIR)["months"]


@pytest.mark.parametrize(("name", "params"), LISTS + RECORDS)
def test_openapi_names_the_fields_of_each_reply(site, name, params):
    described = site.get("/openapi.json").json()

    def fields(schema):
        return described["components"]["schemas"][schema["$ref"].rpartition("/")[2]]["properties"]

    content = described["paths"][f"/api/{name}"]["get"]["responses"]["200"]["content"]
    expected, found = fields(content["application/json"]["schema"]), ask(site, name, **params)
    assert set(expected) == set(found)
    if "items" in found:
        assert set(fields(expected["items"]["items"])) == set(found["items"][0])


@pytest.mark.parametrize(
    ("address", "named"),
    [
        (f"chains?limit={LARGEST_PAGE + 1}", "limit"),
        ("chains?offset=-1", "offset"),
        ("chains?season=rainy", "season"),
        ("chains?as-of=2023-01", "did you mean as_of"),
        ("chains?Seasons=winter", "did you mean season"),
        ("status?fromat=csv", "did you mean format"),
        ("chains?as_of=2024-13", "YYYY-MM"),
        ("chains?min_probability=nan", "min_probability"),
        ("chains?q=" + "あ" * 201, "200"),
        ("event", "text"),
        ("event?text=雪", "not an event"),
        ("event?text=%00", "not an event"),
        ("pair?first=月を齧る&then=星を煮る", "月を齧る"),
        ("drift?from=2024-01&to=2023-01", "after"),
        ("causes?method=magic", "method"),
        ("status?format=csv&table=posts", "months"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_question_names_its_fault(site, address, named):
    reply = site.get(f"/api/{address}")
    assert reply.status_code == 400
    assert named in reply.json()["error"]


def test_an_empty_store_has_empty_lists(blank):
    for name, params in [*LISTS, ("labels", {})]:
        assert ask(blank, name, **params)["items"] == [], name
    assert "no posts" in ask(blank, "chains")["note"]

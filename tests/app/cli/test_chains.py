import csv
import io

import pytest
from rich.cells import cell_len

FIELDS = {"first", "then", "class", "probability", "seasons", "posts", "sources", "years", "labelled"}


@pytest.fixture
def chains(run, diary):
    return lambda *words: run("chains", *words, *diary, "--format", "json").rows


def classes(rows):
    return {(row["first"], row["then"]): row["class"] for row in rows}


def test_the_planted_chains_are_listed_best_first(chains):
    rows = chains()
    assert all(set(row) >= FIELDS for row in rows)
    assert classes(rows)["窓を閉める", "冷房をつける"] == "summer"
    assert classes(rows)["雪が積もる", "雪かきをする"] == "winter"
    assert rows[0]["probability"] >= rows[len(rows) // 2]["probability"] >= rows[-1]["probability"]


def test_filters(chains):
    everything = chains()
    assert chains("--limit", 3) == everything[:3]
    assert chains("--limit", 0) == []
    assert chains("--season", "冬") == chains("--season", "Winter") != []
    assert all("winter" in (row["class"], *row["seasons"]) for row in chains("--season", "winter"))
    assert len(chains("--min-probability", 0)) > len(everything)
    assert all(row["probability"] >= 0.8 for row in chains("--min-probability", 0.8))


@pytest.mark.parametrize("query", ["冷房", "れいぼう", "冷房を点けた", " 冷房　"])
def test_a_query_is_a_word_a_reading_or_an_event(chains, query):
    found = classes(chains(query))
    assert ("窓を閉める", "冷房をつける") in found
    assert all("冷房" in first + then for first, then in found)


def test_as_of_equals_a_replay_that_stopped_there(run, chains, sample, fresh):
    run("replay", sample, "--to", "2023-08", *fresh)
    assert chains("--as-of", "２０２３/8") == run("chains", *fresh, "--format", "json").rows != chains()


def test_the_table_aligns_and_says_what_it_leaves_out(run, diary, chains):
    result = run("chains", *diary)
    header, *lines = result.stdout.splitlines()
    for line, row in zip(lines, chains("--limit", 20), strict=True):
        assert cell_len(line[: line.index(f"  {row['then']}  ")]) + 2 == header.index("then")
    assert f"--limit {len(chains())}" in result.stderr


def test_the_opening_of_a_long_list_is_that_of_the_whole(run, sample, fresh, monkeypatch):
    monkeypatch.setattr("saijiki.models.chains.listing.LONG", 0)
    for module in ("models.chains.listing", "chain_lists"):
        monkeypatch.setattr(f"saijiki.{module}.OPENING", 3)
    run("replay", sample, *fresh)
    run("label", "窓を閉める", "冷房をつける", "winter", *fresh)
    for season in ([], ["--season", "winter"]):
        whole = run("chains", *season, *fresh, "--format", "json").rows
        for limit in (3, 4):
            assert run("chains", *season, "--limit", limit, *fresh, "--format", "json").rows == whole[:limit]
            assert f"--limit {len(whole)} " in run("chains", *season, "--limit", limit - 2, *fresh).stderr


def test_csv_has_the_same_chains(run, diary, chains):
    text = run("chains", *diary, "--format", "csv").stdout_bytes.decode("utf-8-sig")
    assert classes(csv.DictReader(io.StringIO(text))) == classes(chains())


def test_no_match_is_said_on_standard_error(run, diary):
    result = run("chains", "量子力学", *diary)
    assert (result.stdout, result.stderr) == ("", "No chain matches.\n")
    assert "--season winter" in run("chains", "冬", *diary).stderr


def test_a_few_months_give_no_seasons_and_say_so(run, sample, fresh):
    assert "Too few months" in run("replay", sample, "--to", "2022-02", *fresh).stderr
    result = run("chains", *fresh, "--format", "json")
    assert "Too few months" in result.stderr
    assert set(classes(result.rows).values()) <= {"all-year"}


def test_drift_is_the_difference_between_two_lists(run, diary, chains):
    before, after = (classes(chains("--as-of", month)) for month in ("2023-02", "2024-12"))
    rows = run("drift", "--from", "2023-02", "--to", "2024-12", *diary, "--format", "json").rows
    assert (
        {(row["first"], row["then"]) for row in rows if row["change"] == "appeared"}
        == set(after) - set(before)
        != set()
    )
    for row in rows:
        pair = row["first"], row["then"]
        assert (row["before"], row["after"]) == (before.get(pair), after.get(pair))
    assert "No chain changed" in run("drift", "--from", "2024-01", "--to", "2024-01", *diary).stderr


def test_drift_says_when_the_earlier_month_had_no_posts(run, diary):
    assert "no posts up to 2013-01" in run("drift", "--from", "2013-01", "--to", "2014-12", *diary).stderr

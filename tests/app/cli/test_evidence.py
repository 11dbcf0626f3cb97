import json

import pytest


def test_an_event_is_counted_once_a_post_under_any_spelling(run, fresh):
    posts = [("2023-07", "冷房をつけた。冷房をつけた。"), ("2023-08", "冷房を点けた"), ("2024-07", "冷房をつけます")]
    lines = "\n".join(json.dumps({"timestamp": f"{month}-15", "text": text}) for month, text in posts)
    run("replay", "-", *fresh, input=lines)
    (row,) = run("event", "冷房を付ける", *fresh, "--format", "json").rows
    assert (row["event"], row["posts"], row["error"]) == ("冷房をつける", 3, 0)
    assert row["months"] == {"2023-07": 1, "2023-08": 1, "2024-07": 1}
    assert row["seasons"] == {"spring": 0, "summer": 3, "autumn": 0, "winter": 0}
    assert run("event", "冷房をつける", "--as-of", "2023-07", *fresh, "--format", "json").rows[0]["posts"] == 1
    assert ["2023", "1", "1"] in [line.split() for line in run("event", "冷房をつける", *fresh).stdout.splitlines()]


def test_an_unseen_event_has_no_posts(run, diary):
    result = run("event", "量子を測る", *diary, "--format", "json")
    assert (result.rows[0]["posts"], result.stderr) == (0, "No post has this event.\n")


@pytest.mark.parametrize("text", ["冷房", "", "hello"])
def test_what_is_no_event_gets_an_example_of_one(run, diary, text):
    assert "窓を閉める" in run("event", text, *diary, status=1).stderr


def test_a_pair_shows_its_evidence(run, diary):
    (row,) = run("pair", "雪が積もった", "雪かきをする", *diary, "--format", "json").rows
    assert 0 < row["windows"]["sentence"] <= row["windows"]["three_sentences"] <= row["windows"]["post"]
    assert row["cues"]["ので"] > 0
    assert row["seasons"]["winter"] == row["posts"]
    assert len(row["features"]) == 67
    assert max(row["probabilities"], key=row["probabilities"].get) == "winter"
    assert sum(row["probabilities"].values()) == pytest.approx(1, abs=0.001)
    table = run("pair", "雪が積もる", "雪かきをする", *diary).stdout
    assert "雪が積もる → 雪かきをする" in table
    assert all(example["text"].split()[0] in table for example in row["examples"])

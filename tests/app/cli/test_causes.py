import pytest


def pairs(result):
    return [(row["cause"], row["effect"]) for row in result.rows]


def test_json_has_the_promised_fields(run, diary):
    result = run("causes", *diary, "--format", "json")
    assert {("故障", "運休"), ("落雷", "停電")} <= set(pairs(result))
    assert ("停電", "落雷") not in pairs(result)
    assert all({"score", "active_cues", "magnitude"} <= row.keys() for row in result.rows)
    assert run("causes", *diary, "--format", "json", "--limit", 2).rows == result.rows[:2]
    assert run("causes", *diary, "--format", "csv").stdout.lstrip("\ufeff").startswith("cause,effect,score,")


def test_a_noun_shows_both_sides_with_cues_examples_and_months(run, diary):
    assert {("事故", "渋滞"), ("渋滞", "遅刻")} <= set(pairs(run("causes", "渋滞", *diary, "--format", "json")))
    table = run("causes", "渋滞", *diary).stdout
    for part in ("What 渋滞 causes", "What causes 渋滞", "のため 3", "渋滞 → 遅刻", "渋滞のため", "Posts by month"):
        assert part in table
    assert "No pair matches." in run("causes", "宇宙", *diary).stderr


def test_the_thresholds_can_be_lowered(run, diary):
    words = ("causes", *diary, "--method", "threshold", "--format", "json")
    assert "large corpus" in run(*words).stderr
    rows = run(*words, "--min-cues", 1, "--min-magnitude", 5).rows
    assert rows and all(row["score"] == row["magnitude"] > 5 for row in rows)


@pytest.mark.parametrize(
    "words",
    [
        ("--min-cues", 2),
        ("--method", "svm", "--min-probability", 0.5),
        ("--method", "threshold", "--min-cues", 25),
        ("--method", "magic"),
    ],
)
def test_wrong_usage(run, diary, words):
    assert run("causes", *diary, *words, status=2).stdout == ""


def test_another_methods_setting_in_the_environment_is_ignored(run, diary):
    run("causes", *diary, "--method", "svm", env={"SAIJIKI_MIN_PROBABILITY": "0.5"})


def test_a_label_takes_a_pair_off_the_list(run, own_diary):
    run("label", "--cause", "故障", "運休", "none", *own_diary)
    assert ("故障", "運休") not in pairs(run("causes", *own_diary, "--format", "json"))

import json

import pytest

from saijiki.streams.post import MAX_RECORD

ROWS = [{"timestamp": "2024-08-31", "text": "窓を閉めた①"}, {"timestamp": "2024-12-01", "text": "雪が降った"}]
TEXTS = [row["text"] for row in ROWS]
FIRST, SECOND = (json.dumps(row, ensure_ascii=False) for row in ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jis_2004"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read_file, encoding, end):
    result = read_file(f"{end}{FIRST}{end}{end}{SECOND}".encode(encoding))
    assert (result.texts, result.rejected) == (TEXTS, [])


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"count": 2, "posts": ROWS}),
        json.dumps({"meta": {"a": [1]}, "data": ROWS, "next": None}, indent=2),
        "".join(json.dumps(row, indent=2) for row in ROWS),
        f"[\n{FIRST},\n{SECOND},\n]",
        f"[{FIRST},\n{SECOND}\n]",
        "\n".join(json.dumps({"items": [1]} | row) for row in ROWS),
    ],
)
@pytest.mark.parametrize("name", ["f", "f.jsonl"])
def test_every_shape_of_json(read_file, text, name):
    result = read_file(text, name)
    assert (result.texts, result.rejected) == (TEXTS, [])


def test_a_bad_line_is_reported_with_file_line_and_cause_and_the_rest_go_on(read_file):
    lines = [b'{"text": ', FIRST.encode(), b"[]", b'{"text": "a"}', b'{"date": "2024-08-31", "text": "\xff"}', b"{}"]
    result = read_file(b"\n".join([*lines, SECOND.encode()]), "f.jsonl")
    assert result.texts == TEXTS
    causes = ["1: not valid JSON", "3: a post must be", "4: no date field", "5: the record is not valid", "6: no text"]
    for found, cause in zip(result.rejected, causes, strict=True):
        assert found.startswith(f"f.jsonl:{cause}")


def test_a_line_over_the_limit_costs_only_itself(read_file):
    result = read_file(f'{FIRST}\n{{"text": "{"a" * MAX_RECORD}"}}\n{SECOND}\n{{}}', "f.jsonl")
    assert result.texts == TEXTS
    assert result.rejected[0] == "f.jsonl:2: the record is larger than the limit of 16 MB"
    assert result.rejected[1].startswith("f.jsonl:4:")


def test_an_array_is_read_across_chunks_with_its_lines(read_file):
    rows = [{"id": n, "date": "2024-08-31", "body": "雨" * (n % 700 + 1), "n": 1.5e10} for n in range(1500)]
    result = read_file(json.dumps([*rows, {"body": "a"}], indent=1))
    assert result.texts == [row["body"] for row in rows]
    assert result.rejected[0].startswith(f"f:{2 + 6 * 1500}: no date")


def test_an_array_that_is_cut_short_keeps_what_came_before(read_file):
    result = read_file(json.dumps(ROWS, indent=1)[:-12])
    assert result.texts == TEXTS[:1]
    assert "cut short" in result.rejected[0]


def test_usual_names_and_nested_values(read_file):
    row = {"Date": "2024-08-31", "content": {"rendered": "<p>雨</p>"}, "user": {"screen_name": "hana"}}
    result = read_file(json.dumps([row, row | {"isDraft": True}]))
    assert (result.texts, result.sources, result.skipped) == (["雨"], ["hana"], {"draft": 1})


def test_fields_named_by_the_user(read_file):
    row = {"いつ": "2024-08-31", "text": "題", "記録": {"感想": "雨"}}
    assert read_file(json.dumps(row), columns={"timestamp": "いつ", "text": "記録.感想"}).texts == ["雨"]
    assert "no field named 'x'" in read_file(FIRST, columns={"text": "x"}).rejected[0]


@pytest.mark.parametrize(
    "fields",
    ['"content": {"rendered": "内緒", "protected": true}', '"text": "内緒", "user": {"name": "a", "protected": true}'],
)
def test_an_api_marks_what_is_protected_inside_a_field(read_file, fields):
    assert read_file(f'{{"date": "2024-08-31", {fields}}}').skipped == {"protected": 1}


def test_a_comment_above_a_document_is_named_as_the_cause(read_file):
    assert "comment" in read_file('// 日記\n[\n{"date": "2024-08-31",\n"text": "雨"}\n]', "a.json").rejected[0]

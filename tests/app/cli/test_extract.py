import gzip
import json

import pytest

HOT = "暑かったので窓を閉めて冷房をつけた。"


def lines(*texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


def texts(row):
    return [event["text"] for event in row["events"]]


def test_a_line_out_for_each_line_in(run):
    hot, empty, rain = run("extract", input=lines(HOT, "", "雨は降らなかった")).rows
    assert texts(hot) == ["窓を閉める", "冷房をつける"]
    assert hot["links"] == [{"first": 0, "then": 1, "cue": "連用形"}]
    assert empty == {"events": [], "links": []}
    (event,) = rain["events"]
    assert (event["text"], event["noun"], event["particle"], event["negated"]) == ("雨は降らない", "雨", None, True)


@pytest.mark.parametrize("before", ["", "😀ｶﾞ㌔\r\n", "\ud83d。", "<p>"])
def test_spans_index_the_text_as_given(run, before):
    text = before + HOT
    event = run("extract", input=lines(text)).rows[0]["events"][0]
    assert text[slice(*event["noun_span"])] == "窓"
    assert text[slice(*event["verb_span"])].startswith("閉め")


def test_all_keeps_stop_events(run):
    assert texts(run("extract", "--text", "ことを忘れた。").rows[0]) == []
    assert texts(run("extract", "--text", "ことを忘れた。", "--all").rows[0]) == ["ことを忘れる"]


def test_bad_lines_are_reported_and_keep_their_place(run):
    given = ["{broken", "[1]", '{"body": "雪"}', '{"text": 3}', "", json.dumps({"id": "a", "text": HOT})]
    result = run("extract", input="\n".join(given), status=1)
    assert [("error" in row, len(row["events"]), row.get("id")) for row in result.rows] == [
        *[(True, 0, None)] * 4,
        (False, 2, "a"),
    ]
    assert [line.split(": ")[0] for line in result.stderr.splitlines()] == [f"Rejected <stdin>:{n}" for n in "1234"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_as_windows_saves_it(run, tmp_path, encoding, pack):
    (tmp_path / "texts").write_bytes(pack(f'{{"text": "{HOT}"}}\r\n\r\n'.encode(encoding)))
    assert run("extract", tmp_path / "texts").rows == run("extract", "--text", HOT).rows


def test_a_missing_or_damaged_file_gets_one_line(run, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(lines(HOT).encode())[:-20])
    for name in ("cut.gz", "nowhere", "."):
        (line,) = [line for line in run("extract", tmp_path / name, status=1).stderr.splitlines() if "Error" in line]
        assert str(tmp_path / name) in line


def test_a_table_has_a_row_for_each_event(run):
    _, first, then = run("extract", "--text", HOT, "--format", "table").stdout.splitlines()
    assert first.split() == ["1", "窓を閉める", "窓", "を", "閉める", "no", "冷房をつける", "(連用形)"]
    assert then.split()[1] == "冷房をつける"

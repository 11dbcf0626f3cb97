import csv
import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saijiki.export import csv_lines, graphml, json_lines

GRAPHML = {"": "http://graphml.graphdrawing.org/xmlns"}
awkward_text = st.text(st.sampled_from("雪=+-@＝＠ \t\r\n\"',<>&\x00\x1b\u3000a1"), max_size=8)


def cells(rows, header=()):
    data = b"".join(csv_lines(rows, header))
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_csv_flattens_values_and_keeps_numbers():
    row = {"first": "雪が降る", "push": -0.5, "seasons": ["winter", "spring"], "months": {"2024-01": 2}, "url": None}
    assert cells([row]) == [list(row), ["雪が降る", "-0.5", "winter spring", '{"2024-01":2}', ""]]


def test_csv_without_rows_has_its_header():
    assert cells([], ["first", "then"]) == [["first", "then"]]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1+1", " =1", "\t1", "\u3000＠A1"])
def test_text_that_looks_like_a_formula_is_marked_as_text(text):
    assert cells([{"text": text, "list": [text]}])[1] == [f"'{text}"] * 2


@settings(derandomize=True)
@given(st.lists(awkward_text, min_size=1, max_size=4))
def test_no_text_leaves_its_cell_or_starts_a_formula(texts):
    _, *rows = cells([{"text": text, "after": "x"} for text in texts])
    assert [row[1:] for row in rows] == [["x"]] * len(texts)
    assert not any(row[0].strip().startswith(tuple("=+-@＝＠")) for row in rows)


def test_json_lines_keep_japanese_readable():
    rows = [{"text": "雪\nだ"}, {"text": None}]
    lines = b"".join(json_lines(rows)).decode().splitlines()
    assert "雪" in lines[0]
    assert list(map(json.loads, lines)) == rows


def test_graphml_shares_nodes_and_types_its_attributes():
    edges = [("雪が降る", "道が凍る", {"p": 1, "ok": True}), ("道が凍る", "足が滑る", {"p": 0.5, "ok": None})]
    root = ElementTree.fromstring(b"".join(graphml({"雪が降る": {"posts": 3}}, edges)))
    types = {key.get("attr.name"): key.get("attr.type") for key in root.findall("key", GRAPHML)}
    names = {node.get("id"): node[0].text for node in root.findall("graph/node", GRAPHML)}
    ends = [(names[edge.get("source")], names[edge.get("target")]) for edge in root.findall("graph/edge", GRAPHML)]
    assert types == {"label": "string", "posts": "long", "p": "double", "ok": "boolean"}
    assert len(names) == 3
    assert ends == [edge[:2] for edge in edges]


@settings(derandomize=True)
@given(awkward_text, awkward_text)
def test_graphml_is_well_formed_for_any_text(name, note):
    root = ElementTree.fromstring(b"".join(graphml({}, [(name, "終", {"note": note})])))
    assert len(root.findall("graph/node", GRAPHML)) == 2

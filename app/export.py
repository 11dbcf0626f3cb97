"""Rows as JSON Lines, CSV and GraphML. Each writer yields UTF-8 bytes as the rows come."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import chain
from typing import Any

import orjson

Row = Mapping[str, Any]

# Japanese Excel also starts a formula at the full-width signs.
_FORMULA = re.compile(r"[\t\r\n]|[\s\ufeff]*[=+\-@＝＋－−＠]")
# What XML forbids and neither a spreadsheet nor a terminal shows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_GRAPHML_TYPES = {bool: "boolean", int: "long", float: "double"}


def json_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    for row in rows:
        yield orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)


def field_names(result: type) -> list[str]:
    """The columns of a list of these results."""
    return [field.name.rstrip("_") for field in fields(result)]


def csv_lines(rows: Iterable[Row], header: Sequence[str] = ()) -> Iterator[bytes]:
    """CSV that Excel reads as UTF-8, with no cell read as a formula.

    The columns are the first row's fields; `header` stands in when there is no row.
    """
    rows = iter(rows)
    first = next(rows, None)
    columns = list(first or header)
    yield codecs.BOM_UTF8 + _csv_line(columns)
    for row in chain([first] if first else [], rows):
        yield _csv_line(row.get(column) for column in columns)


def graphml(nodes: Mapping[str, Row], edges: Sequence[tuple[str, str, Row]] = ()) -> Iterator[bytes]:
    """A directed graph. `nodes` maps a name to its attributes; the ends of `edges` are added if they are missing."""
    from xml.etree import ElementTree

    names = dict.fromkeys(chain(nodes, (name for source, target, _ in edges for name in (source, target))))
    ids = {name: f"n{number}" for number, name in enumerate(names)}
    elements: list[tuple[str, dict[str, str], Row]]
    elements = [("node", {"id": ids[name]}, {"label": name, **nodes.get(name, {})}) for name in names]
    elements += [("edge", {"source": ids[source], "target": ids[target]}, row) for source, target, row in edges]

    types: dict[tuple[str, str], set[type]] = {}
    for tag, _, row in elements:
        for name, value in row.items():
            if value is not None:
                types.setdefault((tag, name), set()).add(type(value))

    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for (tag, name), found in types.items():
        key = {"id": f"{tag}_{name}", "for": tag, "attr.name": name, "attr.type": _graphml_type(found)}
        yield ElementTree.tostring(ElementTree.Element("key", key), "utf-8") + b"\n"
    yield b'<graph edgedefault="directed">\n'
    for tag, attributes, row in elements:
        element = ElementTree.Element(tag, attributes)
        for name, value in row.items():
            if value is not None:
                ElementTree.SubElement(element, "data", key=f"{tag}_{name}").text = _flat(value)
        yield ElementTree.tostring(element, "utf-8") + b"\n"
    yield b"</graph>\n</graphml>\n"


def _graphml_type(found: set[type]) -> str:
    if found == {int, float}:
        return "double"
    return _GRAPHML_TYPES.get(next(iter(found)), "string") if len(found) == 1 else "string"


def _csv_line(values: Iterable[Any]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_cell, values))
    return line.getvalue().encode()


def _csv_cell(value: Any) -> str:
    text = _flat(value)
    return f"'{text}" if not isinstance(value, int | float) and _FORMULA.match(text) else text


def _flat(value: Any) -> str:
    """A value as one piece of text: a list of words is joined by spaces, and any other structure is JSON."""
    if value is None:
        return ""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = " ".join(value)
    elif not isinstance(value, str):
        value = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return _UNPRINTABLE.sub("\ufffd", value)

"""Labels from JSONL, a JSON array, CSV, TSV or a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any

from saijiki.agents.labels import check
from saijiki.cli.options import LABEL_CLASSES, parse_class
from saijiki.cli.records import json_objects, opened
from saijiki.models.errors import SaijikiError
from saijiki.results import Label
from saijiki.streams.post import Rejected, Skipped, check_decoded
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.columns import plain_name
from saijiki.streams.readers.json_values import JsonValues
from saijiki.streams.readers.tables import Row, csv_rows, is_blank

# Each field's names, best first. An export of chains has the model's `class`, so a `label` added to it outranks that.
_NAMES = {
    "first": ("first", "cause", "前件", "原因"),
    "then": ("then", "effect", "後件", "結果"),
    "class": ("label", "ラベル", "class", "season", "クラス", "分類", "季節"),
    "kind": ("kind",),
}
_Entry = tuple[int | str, Any]  # A place in the file, and the fields that stand there.


def read_labels(file: str, kind: str, encoding: str | None) -> list[Label | Skipped | Rejected]:
    """`kind` is that of the records that name none. A record whose class is left blank is skipped."""
    with opened(file, encoding) as archive:
        entries = list(_entries(archive))
    records: list[Label | Skipped | Rejected] = []
    for entry in entries:
        try:
            records.append(entry if isinstance(entry, Rejected) else _label(entry[1], kind))
        except SaijikiError as error:
            records.append(archive.rejected(entry[0], error))  # type: ignore[index]
    return records


def _entries(archive: Archive) -> Iterable[_Entry | Rejected]:
    if archive.head_bytes.startswith(b"PK"):
        from saijiki.streams.readers.excel import sheets

        entries = [entry for rows, _ in sheets(BytesIO(archive.stream.read())) for entry in _under_header(rows)]
    elif re.match(r"\[\s*[{\]]", archive.head):
        return JsonValues(archive)
    elif archive.head[:1] in ("{", "") or archive.path.suffix.lower() == ".jsonl":
        return json_objects(archive)
    else:
        entries = list(_under_header(csv_rows(archive, _is_header)))
    if all(isinstance(entry, Rejected) for entry in entries):
        raise SaijikiError(f"{archive.name} has no labels: they go under the header first, then, class")
    return entries


def _places(names: Iterable[Any]) -> dict[str, int]:
    plain = [plain_name(name) for name in names]
    found = {field: [plain.index(name) for name in usual if name in plain] for field, usual in _NAMES.items()}
    return {field: places[0] for field, places in found.items() if places}


def _is_header(cells: Sequence[Any]) -> bool:
    return _places(cells).keys() >= {"first", "then", "class"}


def _under_header(rows: Iterable[Row | Rejected]) -> Iterator[_Entry | Rejected]:
    header: list[Any] = []
    for row in rows:
        if isinstance(row, Rejected):
            yield row
        elif _is_header(row[1]):
            header = row[1]
        elif header and not is_blank(row[1]):
            yield row[0], dict(zip(header, [*row[1], *[None] * len(header)], strict=False))


def _label(given: Any, kind: str) -> Label | Skipped:
    if isinstance(given, SaijikiError):
        raise given
    if not isinstance(given, dict) or not _is_header(list(given)):
        raise SaijikiError("a label needs first, then and class")
    values = list(given.values())
    fields = {name: str(values[place] or "").strip() for name, place in _places(given).items()}
    check_decoded("".join(fields.values()))
    if not fields["class"]:
        return Skipped("no-class")
    kind = fields.get("kind", "").lower() or ("cause" if "effect" in map(plain_name, given) else kind)
    if kind in LABEL_CLASSES:
        fields["class"] = parse_class(fields["class"], LABEL_CLASSES[kind])
    entry = check(fields | {"kind": kind})
    return Label(entry["first"], entry["then"], entry["class"], kind)

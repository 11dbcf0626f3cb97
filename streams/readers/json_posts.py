"""Posts as JSON objects: one to a line, or in an array."""

from collections.abc import Iterator
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import Record, Skipped, parse_json, parse_post
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.columns import columns_of, how_to_name
from saijiki.streams.readers.json_values import JsonValues


def read_json_lines(archive: Archive) -> Iterator[Record]:
    chosen = tuple(archive.options.columns.items())
    for number, line in enumerate(archive.lines(), 1):
        try:
            value = parse_json(line)
        except SaijikiError as error:
            if line.strip(" \t\n\x1a\u3000"):
                yield archive.rejected(number, error)
        else:
            yield post_from_object(archive, number, value, chosen)


def read_json(archive: Archive) -> Iterator[Record]:
    chosen = tuple(archive.options.columns.items())
    for line, value in JsonValues(archive):
        yield post_from_object(archive, line, value, chosen)


def post_from_object(archive: Archive, line: int | str, value: Any, chosen: tuple[tuple[str, str], ...]) -> Record:
    if not isinstance(value, dict):
        return archive.rejected(line, "a post must be a JSON object with timestamp and text")
    columns = columns_of(tuple(value), chosen)
    if columns.is_plain:
        try:
            return parse_post(value, archive.options.zone, archive.options.date_order)
        except SaijikiError:
            pass  # A value may be nested, or a field missing.
    record = archive.post(line, columns.nested_fields(list(value.values())))
    if columns.missing and not isinstance(record, Skipped):
        for part in ("text", "timestamp"):
            if part in columns.missing:
                return archive.rejected(line, how_to_name(part, archive.options.columns, "field"))
    return record

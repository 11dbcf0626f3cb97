"""Rows under a header, wherever they come from, and CSV and TSV."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import MAX_RECORD, Record, Rejected
from saijiki.streams.readers.archive import Archive, UnknownFormat
from saijiki.streams.readers.columns import Columns, how_to_name

Row = tuple[int | str, list[Any]]
"""A row's place in its file, and its cells."""

TITLE_ROWS = 50  # rows that may stand above the header
_SEPARATORS = ",\t;|"


def read_csv(archive: Archive) -> Iterator[Record]:
    def is_header(cells: Sequence[Any]) -> bool:
        return not Columns(cells, archive.options.columns).missing

    return read_rows(archive, csv_rows(archive, is_header))


def read_rows(
    archive: Archive, rows: Iterable[Row | Rejected], date_of: Callable[[Any], Any] | None = None
) -> Iterator[Record]:
    """`date_of` gives the date that a spreadsheet means by a cell."""
    rows = (row for row in rows if isinstance(row, Rejected) or not is_blank(row[1]))
    header, columns, rows = _header(archive, rows)
    width, needed = len(header), max(columns.places.get(part, 0) for part in ("text", "timestamp")) + 1
    for row in rows:
        if isinstance(row, Rejected):
            yield row
            continue
        place, cells = row
        if cells == header:  # Files that were joined repeat it.
            continue
        if len(cells) != width:
            if not date_of and (len(cells) < needed or not is_blank(cells[width:])):
                cause = f"the header has {width} columns and this row {len(cells)}: put quotes around a cell that has"
                yield archive.rejected(place, f"{cause} a separator or a line break in it")
                continue
            cells += [None] * (width - len(cells))
        if date_of and (at := columns.places.get("timestamp")) is not None:
            cells[at] = date_of(cells[at])
        fields = columns.fields(cells)
        fields["text"] = "" if fields["text"] is None else str(fields["text"])
        yield archive.post(place, fields)


def csv_rows(archive: Archive, is_header: Callable[[Sequence[Any]], bool]) -> Iterator[Row | Rejected]:
    """The separator is the one with which a header appears. A stray quote costs its own row and no other."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD))
    separator = _separator(archive.head, is_header)
    lines = archive.lines()
    taken: list[str] = []  # the lines of the row being read
    again: deque[str] = deque()

    def supply() -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(lines, None)) is not None:
            size = len(line) + (size if taken else 0)
            taken.append(line)
            if size > MAX_RECORD:
                raise csv.Error
            yield line

    number, reread_to = 1, 0
    while True:
        try:
            for cells in csv.reader(supply(), delimiter=separator, strict=True, skipinitialspace=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            first = taken[0]
            if len(first) > MAX_RECORD:
                yield archive.rejected(number, f"the row is larger than the limit of {MAX_RECORD >> 20} MB")
            elif len(taken) == 1 and first.count('"') % 2 == 0:
                yield number, _loosely(first, separator)
            elif number > reread_to:
                yield archive.rejected(number, "a quote in this row is not closed")
                reread_to = number + len(taken) - 2
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
            else:
                yield archive.rejected(number, f"a quote is not closed, so {len(taken):,} lines were not read")
            number += len(taken)
            taken.clear()


def is_blank(cells: Iterable[Any]) -> bool:
    return not any(cell is not None and str(cell).strip(" \t\n\x1a\xa0\u3000") for cell in cells)


def _loosely(line: str, separator: str) -> list[str]:
    """A row whose writer did not escape its quotes: they are part of the text, but for those around a whole cell."""
    cells = (cell.strip(" \n") for cell in line.split(separator))
    return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]


def _separator(head: str, is_header: Callable[[Sequence[Any]], bool]) -> str:
    for line in islice(filter(str.strip, io.StringIO(head)), 2 * TITLE_ROWS):
        for separator in _SEPARATORS:
            if separator in line and is_header(next(csv.reader([line], delimiter=separator, skipinitialspace=True))):
                return separator
    return max(_SEPARATORS, key=head.count)


def _header(archive: Archive, rows: Iterator[Row | Rejected]) -> tuple[list[Any], Columns, Iterator[Row | Rejected]]:
    chosen = archive.options.columns
    tried: list[tuple[list[Any], Columns]] = []
    for row in islice(rows, TITLE_ROWS + 1):
        if isinstance(row, Rejected):
            continue
        cells = row[1]
        if not (columns := Columns(cells, chosen)).missing:
            return cells, columns, rows
        numbers: list[Any] = [str(number) for number in range(1, len(cells) + 1)]
        if chosen and not (numbered := Columns(numbers, chosen)).missing:
            return numbers, numbered, chain([row], rows)
        tried.append((cells, columns))
    if not tried:
        raise UnknownFormat("the table is empty")
    cells, columns = min(tried, key=lambda pair: (len(pair[1].missing), -len(pair[0])))
    shown = ", ".join(str(cell)[:20] for cell in cells[:12] if cell is not None)
    cause = f"{how_to_name(columns.missing[0], chosen, 'column')}; the columns seem to be: {shown}"
    raise (SaijikiError if columns.places else UnknownFormat)(cause)

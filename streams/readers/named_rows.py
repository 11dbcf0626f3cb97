"""Rows of something other than posts, such as labels, from JSON, CSV, TSV or xlsx."""

import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import Rejected, parse_json
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.columns import plain_name
from saijiki.streams.readers.tables import Row, csv_rows, is_blank

NamedRow = tuple[str, dict[str, Any] | Rejected]


def named_rows(archive: Archive, wanted: Collection[str]) -> Iterator[NamedRow]:
    """Each row with its file and line. A table's header is the first row that has every name in `wanted`."""

    def is_header(cells: Sequence[Any]) -> bool:
        return set(map(plain_name, wanted)) <= set(map(plain_name, cells))

    if archive.head_bytes.startswith(b"PK\x03\x04"):
        from saijiki.streams.readers.excel import sheets

        rows: Iterable[Row | Rejected] = (
            row for sheet, _ in sheets(io.BytesIO(archive.stream.read())) for row in sheet
        )
    elif archive.head.startswith("{"):
        yield from _objects(archive)
        return
    else:
        rows = csv_rows(archive, is_header)
    header = None
    for row in rows:
        if isinstance(row, Rejected):
            yield row.where, row
        elif is_header(row[1]):
            header = [str(cell).strip().lower() for cell in row[1]]
        elif header and not is_blank(row[1]):
            yield f"{archive.name}:{row[0]}", dict(zip(header, row[1], strict=False))
    if header is None:
        raise SaijikiError(f"{archive.name}: no row names the columns {', '.join(sorted(wanted))}")


def _objects(archive: Archive) -> Iterator[NamedRow]:
    for number, line in enumerate(archive.lines(), 1):
        where = f"{archive.name}:{number}"
        try:
            if line.strip():
                value = parse_json(line)
                yield where, value if isinstance(value, dict) else Rejected(where, "a row must be a JSON object")
        except SaijikiError as error:
            yield where, Rejected(where, str(error))

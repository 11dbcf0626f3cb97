"""Excel workbooks: every visible sheet that has a date and a text column."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import IO, Any

import openpyxl
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import Record
from saijiki.streams.readers.archive import Archive, UnknownFormat
from saijiki.streams.readers.tables import Row, read_rows

_SERIALS = range(10_000, 80_000)  # days since 1900: from 1927 on, so that a bare year is not taken for one


def read_excel(archive: Archive, file: IO[bytes]) -> Iterator[Record]:
    errors, found = [], False
    for rows, date_of in sheets(file):
        try:
            yield from read_rows(archive, rows, date_of)
            found = True
        except SaijikiError as error:
            errors.append(error)
    # A sheet of notes beside the posts is no error, but one that has half of a header is.
    serious = [error for error in errors if not isinstance(error, UnknownFormat)]
    if errors and (serious or not found):
        raise (serious or errors)[0]


def sheets(file: IO[bytes]) -> Iterator[tuple[Iterator[Row], Callable[[Any], Any]]]:
    with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)

    def date_of(cell: Any) -> Any:
        """openpyxl gives a number for a cell in one of Japanese Excel's own date formats, such as 2024年8月31日."""
        return from_excel(cell, book.epoch) if type(cell) in (int, float) and int(cell) in _SERIALS else cell

    with closing(book):
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield _rows(sheet), date_of


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some writers state a wrong size, and rows beyond it would be lost.
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield f"{sheet.title}:{number}", [unescape(cell) if type(cell) is str else cell for cell in cells]

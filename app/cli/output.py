"""Results go to standard output and messages to standard error. Users' text never steers the terminal."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TextIO

import click
from rich.cells import cell_len, set_cell_size

Row = Mapping[str, Any]

_ALIGNED_ROWS = 5000  # A longer table is aligned block by block, so that it streams.
_VITAL_COLUMNS, _READABLE_CELLS = 4, 20
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"spring": "magenta", "summer": "green", "autumn": "yellow", "winter": "cyan"}


def inert(text: str) -> str:
    """The text on one line, with its control characters made visible."""
    return _CONTROL.sub(lambda match: {"\n": "⏎", "\t": " "}.get(match[0], ascii(match[0])[1:-1]), text)


def say(message: str | None) -> None:
    """One line on standard error, or nothing for None."""
    if message is not None:
        try:
            print(inert(message), file=sys.stderr, flush=True)
        except OSError:  # As after `2>&1 | head`. The work matters more than its messages.
            silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Discard a failed stream's output, or Python would report the failure again when it flushes on exit."""
    if stream in (sys.__stdout__, sys.__stderr__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def echo(line: str) -> None:
    """One line of results. Its styles are kept only on a terminal, and only without NO_COLOR."""
    click.echo(line, color=False if os.environ.get("NO_COLOR") else None)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def show(rows: Iterable[Row], format_: str, columns: Sequence[str]) -> None:
    """Print rows as they come. A table has only `columns`; JSON and CSV have every field."""
    if format_ == "table":
        for line in table(rows, columns, fit=sys.stdout.isatty()):
            echo(line)
    else:
        from saijiki.export import csv_lines, json_lines

        write(json_lines(rows) if format_ == "json" else csv_lines(rows, columns))


def write(chunks: Iterable[bytes]) -> None:
    """Bytes to standard output, whatever its encoding."""
    sys.stdout.flush()
    for chunk in chunks:
        while chunk:  # Under PYTHONUNBUFFERED a write may be partial.
            chunk = chunk[sys.stdout.buffer.write(chunk) :]
    sys.stdout.flush()


def show_fields(fields: Row) -> None:
    """A table of names and values, without a header. Empty values are left out."""
    rows = [(name, cell(value)) for name, value in fields.items() if value not in (None, "", [], {})]
    width = max((cell_len(name) for name, _ in rows), default=0)
    for name, value in rows:
        echo(f"{click.style(name, dim=True)}{' ' * (width - cell_len(name))}  {value}")


def heading(text: str) -> None:
    echo("\n" + click.style(inert(text), bold=True))


def cell(value: Any) -> str:
    """A value as a table shows it."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.2f}"
        case Mapping():
            return ", ".join(f"{cell(name)} {cell(item)}" for name, item in value.items())
        case list() | tuple():
            return ", ".join(map(cell, value))
    return inert(str(value))


def table(rows: Iterable[Row], columns: Sequence[str], *, fit: bool = False) -> Iterator[str]:
    """Aligned and styled lines. `fit` cuts them to the terminal's width."""
    rows = iter(rows)
    header = [column.replace("_", " ") for column in columns]
    while block := list(islice(rows, _ALIGNED_ROWS)):
        cells = [[cell(row.get(column)) for column in columns] for row in block]
        numeric = [any(type(row.get(column)) in (int, float) for row in block) for column in columns]
        widths = dict(enumerate(max(map(cell_len, texts)) for texts in zip(header, *cells, strict=True)))
        widths = _fit(widths, numeric, shutil.get_terminal_size().columns) if fit else widths
        yield click.style(_line(header, widths, numeric), bold=True)
        yield from (_line(texts, widths, numeric) for texts in cells)
        if hidden := [name for column, name in enumerate(header) if column not in widths]:
            yield click.style(f"(No room for: {', '.join(hidden)})", dim=True)


def _fit(widths: dict[int, int], numeric: list[bool], room: int) -> dict[int, int]:
    """The columns to show, with their widths. Short ones go, from the right, before long texts become unreadable."""

    def cut_at(limit: int) -> dict[int, int]:
        return {column: width if numeric[column] else min(width, limit) for column, width in widths.items()}

    def fits(limit: int) -> bool:
        return sum(cut_at(limit).values()) + 2 * (len(widths) - 1) <= room

    spare = [column for column, width in widths.items() if column >= _VITAL_COLUMNS and width <= _READABLE_CELLS]
    while spare and not fits(_READABLE_CELLS):
        last = spare.pop()
        widths = {column: width for column, width in widths.items() if column != last}
    return cut_at(next(filter(fits, range(room, 5, -1)), 5))


def _line(texts: Sequence[str], widths: Mapping[int, int], numeric: Sequence[bool]) -> str:
    cells = []
    for column, width in widths.items():
        text = texts[column]
        if cell_len(text) > width:
            text = set_cell_size(text, width - 1).rstrip() + "…"
        padding = " " * (width - cell_len(text))
        text = click.style(text, fg=_COLOURS[text]) if text in _COLOURS else text
        cells.append(padding + text if numeric[column] else text + padding)
    return "  ".join(cells).rstrip(" ")

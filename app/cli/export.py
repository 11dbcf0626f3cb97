"""saijiki export"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from saijiki.cli.options import PROBABILITY, SEASON, StoreOptions, as_of_option, store_options, typed
from saijiki.cli.output import Row, plural, say, table, write
from saijiki.models.errors import SaijikiError
from saijiki.results import Cause, Chain, EventCounts, as_json

_EXTENSIONS = ("jsonl", "json", "csv", "graphml")


@dataclass(frozen=True)
class _Kind:
    result: type
    names: tuple[str, ...]  # The fields that name a row: a node, or the two ends of an edge.
    figures: tuple[str, ...]  # What else a table shows.
    filters: tuple[str, ...]


_KINDS = {
    "chains": _Kind(
        Chain,
        ("first", "then"),
        ("class", "probability", "posts", "sources", "years"),
        ("limit", "as_of", "season", "min_probability"),
    ),
    "events": _Kind(EventCounts, ("event",), ("posts", "sources", "years"), ("limit",)),
    "causes": _Kind(
        Cause, ("cause", "effect"), ("score", "active_cues", "magnitude"), ("limit", "as_of", "min_probability")
    ),
}


@click.command()
@click.argument("what", type=click.Choice(list(_KINDS), case_sensitive=False))
@click.option("--output", "-o", metavar="FILE", help="Write to this file, whole or not at all.")
@click.option(
    "--format",
    "format_",
    type=click.Choice([*_EXTENSIONS, "table"], case_sensitive=False),
    help="jsonl and json are both JSON Lines.  [default: the file's extension, or jsonl]",
)
@click.option("--limit", metavar="N", type=click.IntRange(0), help="Only the first N.  [default: all]")
@as_of_option
@click.option("--season", type=SEASON, help="Only chains of this class.")
@click.option("--min-probability", type=PROBABILITY, help="The chains or causes that are at least this likely.")
@store_options
def export(what: str, output: str | None, format_: str | None, store: StoreOptions, **filters: Any) -> None:
    """Write chains, events or causes as JSONL, CSV or GraphML.

    The CSV opens in Japanese Excel, and the GraphML in Gephi, Cytoscape or NetworkX.
    """
    kind, path = _KINDS[what], Path(output).expanduser() if output and output != "-" else None
    format_ = _format(format_, path)
    for name in filters:
        if name not in kind.filters and typed(name):
            raise click.UsageError(f"--{name.replace('_', '-')} does not apply to {what}")

    with store.open() as almanac:
        page = getattr(almanac, what)(**{name: filters[name] for name in kind.filters})
    chunks = _chunks(map(as_json, page.items), format_, kind)
    if path:
        _save(path, chunks)
        say(f"Wrote {plural(len(page.items), what.removesuffix('s'))} to {path}.")
    else:
        write(chunks)
    say(page.note)


def _format(given: str | None, path: Path | None) -> str:
    """--format outranks the file's extension, which outranks SAIJIKI_FORMAT."""
    suffix = path.suffix.lower().lstrip(".") if path else ""
    if not suffix or typed("format_"):
        return given or "jsonl"
    if suffix not in _EXTENSIONS:
        raise click.UsageError(f"cannot write a .{suffix} file: name it .jsonl, .csv or .graphml, or give --format")
    return suffix


def _chunks(rows: Iterable[Row], format_: str, kind: _Kind) -> Iterable[bytes]:
    from saijiki.export import csv_lines, field_names, graphml, json_lines

    match format_, kind.names:
        case "table", _:
            return (f"{click.unstyle(line)}\n".encode() for line in table(rows, kind.names + kind.figures))
        case "csv", _:
            return csv_lines(rows, field_names(kind.result))
        case "graphml", (node,):
            return graphml({row[node]: row for row in rows})
        case "graphml", (source, target):
            return graphml({}, [(row[source], row[target], row) for row in rows])
    return json_lines(rows)


def _save(path: Path, chunks: Iterable[bytes]) -> None:
    """A failure leaves an earlier file as it was."""
    in_place = path.exists() and not path.is_file()  # A device or a named pipe.
    target = path if in_place else path.resolve()
    draft = target if in_place else target.with_name(f".saijiki-export-{os.getpid()}")
    try:
        with draft.open("wb") as file:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            file.writelines(chunks)
        if not in_place:
            draft.replace(target)
    except OSError as error:
        raise SaijikiError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if not in_place and draft.exists():
            draft.unlink()

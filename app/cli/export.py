"""saijiki export"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from saijiki.cli.options import PROBABILITY, SEASON, StoreOptions, as_of_option, store_options, typed
from saijiki.cli.output import Row, plural, say
from saijiki.models.errors import SaijikiError
from saijiki.results import Page, as_json

if TYPE_CHECKING:
    from saijiki.almanac import Almanac

_FORMATS = ("json", "jsonl", "csv", "graphml")
# The fields that name a row: the two ends of an edge, or a node.
_NAMES = {"chains": ("first", "then"), "events": ("event",), "causes": ("cause", "effect")}


@click.command()
@click.argument("what", type=click.Choice(list(_NAMES), case_sensitive=False))
@click.option("--output", "-o", metavar="FILE", help="Write to this file, whole or not at all.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="json and jsonl are both JSON Lines.  [default: the file's extension, or jsonl]",
)
@click.option("--limit", metavar="N", type=click.IntRange(0), help="Only the first N.  [default: all]")
@as_of_option
@click.option("--season", type=SEASON, help="Only chains of this class.")
@click.option("--min-probability", type=PROBABILITY, help="The chains that are at least this likely.")
@store_options
def export(what: str, output: str | None, format_: str | None, store: StoreOptions, **filters: Any) -> None:
    """Write chains, events or causes as JSONL, CSV or GraphML.

    The CSV opens in Japanese Excel, and the GraphML in Gephi, Cytoscape or NetworkX.
    """
    path = None if output in (None, "-") else Path(output or "").expanduser()
    format_ = _format(format_, path)
    for name in {"chains": (), "causes": ("season", "min_probability")}.get(
        what, ("season", "min_probability", "as_of")
    ):
        filters.pop(name)
        if typed(name):
            raise click.UsageError(f"--{name.replace('_', '-')} does not apply to {what}")

    with store.open() as almanac:
        page = _page(almanac, what, filters)
    chunks = _chunks(map(as_json, page.items), format_, _NAMES[what])
    if path:
        _write(path, chunks)
        say(f"Wrote {plural(len(page.items), what.removesuffix('s'))} to {path}.")
    else:
        sys.stdout.buffer.writelines(chunks)
    say(page.note)


def _format(given: str | None, path: Path | None) -> str:
    suffix = path.suffix.lower().lstrip(".") if path else ""
    if suffix in _FORMATS and not typed("format_"):
        return suffix
    if suffix and not given:
        raise click.UsageError(f"cannot write a .{suffix} file: name it .jsonl, .csv or .graphml, or give --format")
    return given or "jsonl"


def _page(almanac: "Almanac", what: str, filters: dict[str, Any]) -> Page[Any]:
    return getattr(almanac, what)(**filters)


def _chunks(rows: Iterable[Row], format_: str, names: tuple[str, ...]) -> Iterable[bytes]:
    from saijiki.export import csv_lines, graphml, json_lines

    if format_ == "csv":
        return csv_lines(rows, names)
    if format_ != "graphml":
        return json_lines(rows)
    if len(names) == 1:
        return graphml({row[names[0]]: row for row in rows})
    return graphml({}, [(row[names[0]], row[names[1]], row) for row in rows])


def _write(path: Path, chunks: Iterable[bytes]) -> None:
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
        if not in_place:
            draft.unlink(missing_ok=True)

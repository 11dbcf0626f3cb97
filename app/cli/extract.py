"""saijiki extract"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import tee
from typing import TYPE_CHECKING, Any

import click

from saijiki.cli.options import VERBATIM, typed
from saijiki.cli.output import Row, say, show
from saijiki.models.errors import SaijikiError

if TYPE_CHECKING:
    from saijiki.analysis import Analysis

_COLUMNS = ("line", "text", "noun", "particle", "verb", "negated", "leads_to")


@dataclass(slots=True)
class _Line:
    number: int
    text: str
    carried: dict[str, Any]  # What the output repeats of it: its `id`, or the `error` that rejected it.


@click.command()
@click.argument("file", required=False)
@click.option("--text", type=VERBATIM, help="Analyse this text in place of a file.")
@click.option("--all", "all_", is_flag=True, help="Keep the events that have stop words.")
@click.option("--encoding", metavar="NAME", help="Text encoding, such as cp932 or euc-jp.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["json", "table", "csv"], case_sensitive=False),
    help="json has a line for each input line; table and csv have a row for each event.  [default: json]",
)
def extract(file: str | None, text: str | None, all_: bool, encoding: str | None, format_: str | None) -> None:
    """Print the events and links in texts, and store nothing.

    FILE, or standard input, is JSONL with a `text` on each line. A bad line is reported, and still gets its output
    line, with an `error` and no events, so that input and output stay in step. Blank lines are passed over.
    """
    from saijiki.analysis import extract_many

    if file and typed("text"):
        raise click.UsageError("give FILE or --text, not both")
    if file is None and text is None and sys.stdin.isatty():
        raise click.UsageError("give a JSONL file, or try: --text 窓を閉めて冷房をつけた")
    if file and not file.isascii() and not re.search(r"[./]", file) and not os.path.exists(file):
        raise SaijikiError(f"{file}: no such file; to analyse these words, give them to --text")
    rejected: list[int] = []
    given = [_Line(1, text, {})] if text is not None and not file else _lines(file or "-", encoding, rejected)
    lines, ahead = tee(given)
    found = zip(lines, extract_many((line.text for line in ahead), all_), strict=True)
    if format_ in (None, "json"):
        show(({"events": each.events, "links": each.links, **line.carried} for line, each in found), "json", ())
    else:
        show(_event_rows(found), format_, _COLUMNS)
    if rejected:
        sys.exit(1)


def _lines(file: str, encoding: str | None, rejected: list[int]) -> Iterator[_Line]:
    from saijiki.cli.records import json_objects, opened

    with opened(file, encoding) as archive:
        for number, fields in json_objects(archive):
            try:
                line = _checked(number, fields)
            except SaijikiError as error:
                say(f"Rejected {archive.name}:{number}: {error}")
                rejected.append(number)
                line = _Line(number, "", {"error": str(error)})
            yield line


def _checked(number: int, fields: dict[str, Any] | SaijikiError) -> _Line:
    from saijiki.streams.post import MAX_TEXT

    if isinstance(fields, SaijikiError):
        raise fields
    text, id_ = fields.get("text"), fields.get("id")
    if not isinstance(text, str):
        raise SaijikiError("text must be a string" if "text" in fields else "no text field")
    if len(text) > MAX_TEXT:
        raise SaijikiError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
    # Half an emoji becomes one "?", which keeps the spans.
    carried = {} if id_ is None else {"id": str(id_).encode(errors="replace").decode()}
    return _Line(number, text.encode(errors="replace").decode(), carried)


def _event_rows(found: Iterable[tuple[_Line, "Analysis"]]) -> Iterator[Row]:
    for line, analysis in found:
        follows: dict[int, list[str]] = {}
        for link in analysis.links:
            follows.setdefault(link.first, []).append(f"{analysis.events[link.then].text} ({link.cue})")
        for index, event in enumerate(analysis.events):
            yield {"line": line.number, **asdict(event), "leads_to": ", ".join(follows.get(index, ()))}

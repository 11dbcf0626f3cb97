"""saijiki causes"""

from collections import Counter

import click

from saijiki.cli.evidence import show_examples, show_months
from saijiki.cli.options import (
    PROBABILITY,
    SCREENFUL,
    TEXT,
    StoreOptions,
    as_of_option,
    format_option,
    limit_option,
    store_options,
    typed,
)
from saijiki.cli.output import echo, heading, inert, say, show
from saijiki.models.causes.listing import LISTED, METHODS, MIN_CUES, MIN_MAGNITUDE, Judge
from saijiki.models.errors import SaijikiError
from saijiki.results import Cause, Page, as_json

# A table shows this many cues of a pair, and an example for this many pairs.
CUES_SHOWN, EXAMPLES_SHOWN = 3, 5
_COLUMNS = ["cause", "effect", "score", "active_cues", "magnitude", "posts", "sources", "cues"]


@click.command()
@click.argument("noun", type=TEXT, required=False)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default="online",
    show_default=True,
    help="online learns from labels; threshold and svm are the paper's.",
)
@as_of_option
@limit_option
@click.option("--min-probability", type=PROBABILITY, help=f"For online: at least this likely.  [default: {LISTED}]")
@click.option(
    "--min-cues", metavar="N", type=int, help=f"For threshold: at least this many active cues.  [default: {MIN_CUES}]"
)
@click.option(
    "--min-magnitude",
    metavar="M",
    type=float,
    help=f"For threshold: a magnitude above this.  [default: {MIN_MAGNITUDE:g}]",
)
@store_options
@format_option
def causes(
    noun: str | None,
    method: str,
    as_of: str | None,
    limit: int | None,
    store: StoreOptions,
    format_: str,
    **settings: float | None,
) -> None:
    """List causes and their effects, best first.

    With NOUN, such as 猛暑, it lists what that causes and what causes it, with examples and posts by month.
    """
    # The environment may hold a setting of another method, which is no mistake.
    asked: dict = {name: value for name, value in settings.items() if typed(name) or method == _method_of(name)} | {
        "method": method
    }
    try:
        Judge(**asked)
    except SaijikiError as error:
        raise click.UsageError(str(error)) from None
    with store.open() as almanac:
        if noun and format_ == "table" and limit is None:
            sides = ("effects", "causes")
            pages = [almanac.causes(noun, side=side, as_of=as_of, limit=SCREENFUL, **asked) for side in sides]
        else:
            limit = SCREENFUL if limit is None and format_ == "table" else limit
            pages = [almanac.causes(noun, as_of=as_of, limit=limit, **asked)]
    if format_ != "table":
        show(map(as_json, pages[0].items), format_, _COLUMNS)
    else:
        titles = [f"What {noun} causes", f"What causes {noun}"] if len(pages) > 1 else [None]
        for title, page in zip(titles, pages, strict=True):
            _show_page(title, page)
        _show_months(pages)
    say(pages[0].note or (None if any(page.total for page in pages) else "No pair matches."))


def _method_of(setting: str) -> str:
    return "online" if setting == "min_probability" else "threshold"


def _show_page(title: str | None, page: Page[Cause]) -> None:
    if title and page.items:
        heading(title)
    rows = [as_json(pair) | {"cues": dict(list(pair.cues.items())[:CUES_SHOWN])} for pair in page.items]
    for row in rows:
        row["note"] = [word for word in ("labelled", "lower_bounds") if row[word]]
    show(rows, "table", [*_COLUMNS, "note"] if any(row["note"] for row in rows) else _COLUMNS)
    if page.total > len(page.items):
        say(f"{page.total - len(page.items):,} more: add a larger --limit to see them.")
    for pair in [pair for pair in page.items if pair.examples][:EXAMPLES_SHOWN]:
        echo("\n" + inert(f"{pair.cause} → {pair.effect}"))
        show_examples(pair.examples[:1])


def _show_months(pages: list[Page[Cause]]) -> None:
    """The posts of the pairs shown, each pair once."""
    months: Counter[str] = Counter()
    for pair in {pair.id: pair for page in pages for pair in page.items}.values():
        months.update(pair.months)
    show_months(months)

"""saijiki chains, saijiki drift"""

from contextlib import suppress

import click

from saijiki.cli.options import (
    MONTH,
    PROBABILITY,
    SCREENFUL,
    SEASON,
    TEXT,
    StoreOptions,
    as_of_option,
    format_option,
    limit_option,
    parse_class,
    store_options,
)
from saijiki.cli.output import say, show
from saijiki.export import field_names
from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import CLASSES
from saijiki.results import Chain, Change, as_json


@click.command()
@click.argument("query", type=TEXT, required=False)
@click.option("--season", type=SEASON, help="Only chains of this class.")
@as_of_option
@limit_option
@click.option("--min-probability", type=PROBABILITY, help="List the chains that are at least this likely.")
@store_options
@format_option
def chains(
    query: str | None,
    season: str | None,
    as_of: str | None,
    limit: int | None,
    min_probability: float | None,
    store: StoreOptions,
    format_: str,
) -> None:
    """List event chains, best first.

    QUERY is a word or an event, in kanji or kana: 冷房, れいぼう, 冷房をつける.
    """
    if limit is None and format_ == "table":
        limit = SCREENFUL
    with store.open() as almanac:
        page = almanac.chains(query, season=season, as_of=as_of, limit=limit, min_probability=min_probability)
    show_chains(page.items, format_)
    if format_ == "table" and page.total > len(page.items):
        say(f"{page.total - len(page.items):,} more: add --limit {page.total} to see them all.")
    say(page.note or (None if page.total else "No chain matches."))
    with suppress(SaijikiError):
        if query and not season:
            say(f"That was a search for the word. For the season, give --season {parse_class(query, CLASSES[:-1])}.")


def show_chains(found: list[Chain], format_: str) -> None:
    rows = [as_json(chain) for chain in found]
    if format_ != "table":
        return show(rows, format_, field_names(Chain))
    for row in rows:
        row["class"] = row["seasons"] if len(row["seasons"]) > 1 and row["class"] != "all-year" else row["class"]
        row["note"] = [word for word in ("labelled", "lower_bounds") if row[word]]
    columns = ["first", "then", "class", "probability", "posts", "sources", "years"]
    show(rows, format_, [*columns, "note"] if any(row.get("note") for row in rows) else columns)


@click.command()
@click.option("--from", "start", type=MONTH, required=True, help="The earlier month.")
@click.option("--to", "end", type=MONTH, required=True, help="The later month.")
@store_options
@format_option
def drift(start: str, end: str, store: StoreOptions, format_: str) -> None:
    """Show which chains are new, gone or in another class.

    It compares the chains as of one month with those as of another.
    """
    if start > end:
        raise click.UsageError("--from is later than --to")
    with store.open() as almanac:
        changes, lack = almanac.drift(start, end), almanac.chains(as_of=start, limit=0).note
    columns = ("first", "then", "change", "before", "after", "probability")
    show(map(as_json, changes), format_, columns if format_ == "table" else field_names(Change))
    say(lack and f"As of {start}: {lack}")
    say(None if changes else f"No chain changed between {start} and {end}.")

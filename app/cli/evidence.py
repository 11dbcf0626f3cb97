"""saijiki event, saijiki pair"""

from collections.abc import Mapping

import click

from saijiki.cli.options import TEXT, StoreOptions, as_of_option, format_option, store_options
from saijiki.cli.output import echo, heading, inert, say, show, show_fields
from saijiki.results import Example, Pair, as_json

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LOWER_BOUNDS = "it was evicted for a time, so its months, sources and cues are lower bounds"


@click.command()
@click.argument("text", type=TEXT)
@as_of_option
@store_options
@format_option
def event(text: str, as_of: str | None, store: StoreOptions, format_: str) -> None:
    """Show one event's counts.

    TEXT is a noun and its verb, in any spelling or tense: 冷房をつける, 冷房を点けた.
    """
    with store.open() as almanac:
        counts = almanac.event(text, as_of=as_of)
    if not counts.posts:
        say(f"No post{f' up to {as_of}' if as_of else ''} has this event.")
    if format_ != "table":
        return show([as_json(counts)], format_, ())
    show_fields(
        {
            "event": counts.event,
            "posts": _bounded(counts.posts, counts.error),
            "sources": counts.sources,
            "years": counts.years,
            "spellings": counts.spellings,
            "seasons": counts.seasons,
            "per 1,000 posts": counts.season_rates,
            "note": _LOWER_BOUNDS if counts.lower_bounds else None,
        }
    )
    show_months(counts.months)


@click.command()
@click.argument("first", type=TEXT)
@click.argument("then", type=TEXT)
@as_of_option
@store_options
@format_option
def pair(first: str, then: str, as_of: str | None, store: StoreOptions, format_: str) -> None:
    """Show the counts behind a pair, and the reasons for its class.

    The table leaves out the features that are zero; --format json has all 67.
    """
    with store.open() as almanac:
        found = almanac.pair(first, then, as_of=as_of)
    if format_ != "table":
        return show([as_json(found)], format_, ())
    _show_counts(found)
    show_months(found.months)
    _show_reasons(found)
    if found.examples:
        heading("Examples")
        show_examples(found.examples)


def _show_counts(found: Pair) -> None:
    show_fields(
        {
            "pair": f"{found.first} → {found.then}",
            "class": f"{found.class_} ({found.probability:.2f})",
            "verdict": found.verdict,
            "label": found.label and f"{found.label} ({found.label_origin})",
            "probabilities": found.probabilities,
            "posts": _bounded(found.posts, found.error),
            "sources": found.sources,
            "years": found.years,
            "cues": _nonzero(found.cues),
            "reverse cues": _nonzero(found.reverse_cues),
            "windows (estimated)" if found.windows_estimated else "windows": found.windows,
            "seasons": found.seasons,
            "note": _LOWER_BOUNDS if found.lower_bounds else None,
        }
    )


def _show_reasons(found: Pair) -> None:
    if found.seasonality:
        heading("Share of each season")
        rows = [{"evidence": name, **shares} for name, shares in found.seasonality.items()]
        show(rows, "table", list(rows[0]))
    if found.reasons:
        heading("What decided it, in log-odds")
        show(map(as_json, found.reasons), "table", ("question", "feature", "value", "push"))
    if features := _nonzero(found.features):
        heading("The paper's features")
        show_fields({name: f"{value:.3g}" for name, value in features.items()})


def show_months(months: Mapping[str, int]) -> None:
    """Posts in a grid of years by months."""
    years: dict[str, dict[str, int]] = {}
    for month, count in sorted(months.items()):
        year, number = month.split("-")
        years.setdefault(year, {})[_MONTHS[int(number) - 1]] = count
    if years:
        heading("Posts by month")
        show(({"year": year, **counts} for year, counts in years.items()), "table", ("year", *_MONTHS))


def show_examples(examples: list[Example]) -> None:
    for example in examples:
        echo(f"  {_highlighted(example)}")
        echo(click.style(f"    {inert(example.date)}  {inert(example.url or '')}".rstrip(), dim=True))


def _highlighted(example: Example) -> str:
    spans = [(*span, "cyan") for span in example.first_spans] + [(*span, "yellow") for span in example.then_spans]
    pieces, done = [], 0
    for start, end, colour in sorted(spans):
        if start >= done:
            marked = click.style(inert(example.text[start:end]), fg=colour, bold=True)
            pieces += [inert(example.text[done:start]), marked]
            done = end
    return "".join(pieces) + inert(example.text[done:])


def _bounded(posts: int, error: int) -> str:
    return f"{posts - error:,} to {posts:,}" if error else f"{posts:,}"


def _nonzero(values: Mapping[str, float]) -> dict[str, float]:
    return {name: value for name, value in values.items() if value}

"""saijiki label"""

import sys
from typing import TYPE_CHECKING

import click

from saijiki.cli.options import LABEL_CLASSES, TEXT, StoreOptions, format_option, parse_class, store_options, typed
from saijiki.cli.output import plural, say, show
from saijiki.cli.progress import Progress, report_rejected
from saijiki.models.errors import SaijikiError
from saijiki.results import Label, as_json

if TYPE_CHECKING:
    from saijiki.almanac import Almanac

_FIELDS = ("first", "then", "class", "kind")


@click.command()
@click.argument("words", metavar="[FIRST THEN CLASS]", type=TEXT, nargs=-1)
@click.option("--cause", is_flag=True, help="Label causes and their effects, for which CLASS is cause or none.")
@click.option("--undo", is_flag=True, help="Take back your last label of the pair FIRST THEN.")
@click.option("--file", metavar="FILE", help="Import labels: JSONL, CSV or xlsx with first, then and class.")
@click.option("--encoding", metavar="NAME", help="That file's text encoding, such as cp932 or euc-jp.")
@click.option("--export", is_flag=True, help="Print your labels, as JSONL unless --format says otherwise.")
@store_options
@format_option
def label(
    words: tuple[str, ...],
    cause: bool,
    undo: bool,
    file: str | None,
    encoding: str | None,
    export: bool,
    store: StoreOptions,
    format_: str,
) -> None:
    """Teach the model: record a label, or answer its questions.

    CLASS is spring, summer, autumn, winter, all-year or none. A label decides its pair's class at once, and the model
    learns from it. With no arguments, it asks about the most useful pairs, one key each.
    """
    kind = "cause" if cause else "chain"
    if sum(map(bool, (words or undo, file is not None, export))) > 1:
        raise click.UsageError("give a pair, --file or --export, not several")
    if export:
        with store.open() as almanac:
            labels = [found for found in almanac.labels() if found.kind == "cause" or not cause]
        show(map(as_json, labels), format_ if typed("format_") or format_ != "table" else "json", _FIELDS)
    elif file is not None:
        _import(file, kind, encoding, store)
    elif undo:
        _undo(words, kind, store)
    elif words:
        _record(words, kind, store, format_)
    else:
        from saijiki.cli.questions import ask

        if not sys.stdin.isatty():
            raise click.UsageError("asking needs a terminal: give FIRST THEN CLASS, or --file")
        with store.open() as almanac:
            if ask(almanac, kind):
                _rescore(almanac)


def _record(words: tuple[str, ...], kind: str, store: StoreOptions, format_: str) -> None:
    if len(words) != 3:
        example = "猛暑 品薄 cause" if kind == "cause" else "汗をかく シャワーを浴びる summer"
        raise click.UsageError(f"give FIRST THEN CLASS, such as: {example}")
    try:
        class_ = parse_class(words[2], LABEL_CLASSES[kind])
    except SaijikiError as error:
        advice = "; for a cause, add --cause" if words[2].lower() in ("cause", "因果") else ""
        raise click.BadParameter(f"{error}{advice}", param_hint="CLASS") from None
    with store.open() as almanac:
        recorded = almanac.label(words[0], words[1], class_, kind=kind)
        say(f"Labelled {recorded.first} → {recorded.then} as {recorded.class_}.")
        if kind == "chain" and class_ != "none":
            say(_why_unlisted(almanac, recorded))
    if format_ != "table":
        show([as_json(recorded)], format_, _FIELDS)


def _why_unlisted(almanac: "Almanac", recorded: Label) -> str | None:
    try:
        pair = almanac.pair(recorded.first, recorded.then)
    except SaijikiError:
        return "The store has not seen both events yet. The label is kept, and applies when it does."
    return None if pair.listed else pair.verdict


def _undo(words: tuple[str, ...], kind: str, store: StoreOptions) -> None:
    if len(words) != 2:
        raise click.UsageError("--undo takes FIRST THEN")
    with store.open() as almanac:
        if not almanac.unlabel(words[0], words[1], kind=kind):
            raise SaijikiError(f"you have not labelled {words[0]} → {words[1]}")
    say(f"Took back the label of {words[0]} → {words[1]}.")


def _import(file: str, kind: str, encoding: str | None, store: StoreOptions) -> None:
    from saijiki.cli.label_files import read_labels
    from saijiki.streams.post import Rejected

    records = read_labels(file, kind, encoding)
    labels = [record for record in records if isinstance(record, Label)]
    rejected = [record for record in records if isinstance(record, Rejected)]
    for record in rejected:
        report_rejected(record)
    if labels:
        with store.open(create=True) as almanac:
            almanac.add_labels(labels)
            _rescore(almanac)
    blank = len(records) - len(labels) - len(rejected)
    say(f"Imported {plural(len(labels), 'label')}; {blank:,} skipped with no class, {len(rejected):,} rejected.")
    if rejected:
        sys.exit(1)


def _rescore(almanac: "Almanac") -> None:
    """A label changes its own pair at once. What the model learned from it reaches the other pairs here."""
    with Progress("Rescoring the other pairs"):
        changes = almanac.refresh()
    say(f"With what the model learned, {plural(changes, 'other chain')} changed." if changes else None)

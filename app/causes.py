"""Ranked lists of causes: today's as the learner published it, and any other on demand."""

import re
import threading
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from saijiki.agents import labels, learn
from saijiki.models.calendar import Calendar
from saijiki.models.causes.listing import LISTED, Entry, Judge
from saijiki.models.chains.listing import event_keys
from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import format_month
from saijiki.results import Cause, Example, Page
from saijiki.search import Index
from saijiki.streams.store import published
from saijiki.streams.store.store import Store

LISTS_KEPT = 6
# The ends of a pair at which the noun may stand, for each side that a user can ask for.
SIDES = {None: (0, 1), "effects": (0,), "causes": (1,)}
_READING = re.compile("[ぁ-ゖー]+")
_COPIED = [field.name for field in fields(Cause) if field.name not in ("months", "examples")]


class CauseLists:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._today: tuple[int, dict[str, Any] | None] = (0, None)
        self._kept: dict[tuple[Any, ...], list[Entry]] = {}
        self._ranking = threading.Lock()  # One at a time: each ranking holds the causes' tables in memory.

    def page(
        self, noun: str | None, side: str | None, judge: Judge, as_of: int | None, limit: int | None, offset: int
    ) -> Page[Cause]:
        if side not in SIDES:
            raise SaijikiError(f"a side is causes or effects, not {side!r}")
        calendar = Calendar(self._store.totals("posts"), as_of)
        if not calendar.total:
            return Page([], 0, "The store has no posts" + (f" up to {format_month(as_of)}." if as_of else " yet."))
        entries = self._entries(judge, calendar)
        note = None if entries else _why_none(judge)
        if not (noun and noun.strip()):
            return Page([_cause(entry) for entry in entries[offset:][:limit]], len(entries), note)
        entries = _about(entries, noun, SIDES[side])
        return Page(self._in_detail(entries[offset:][:limit], as_of), len(entries), note)

    def one(self, cause: str, effect: str, as_of: int | None) -> Cause:
        from saijiki.agents.causes import Causes

        id_, calendar = Causes().identify(cause, effect), Calendar(self._store.totals("posts"), as_of)
        entries = [e for e in self._entries(Judge(), calendar) if e["id"] == id_] if calendar.total else []
        entries = entries or self._rank(Judge(min_probability=0), as_of, [id_])
        if not entries:
            until = f" up to {format_month(as_of)}" if as_of else ""
            raise SaijikiError(f"no post{until} joins {cause} to {effect} with a causal cue")
        return self._in_detail(entries, as_of)[0]

    def by_ids(self, ids: Sequence[str], judge: Judge) -> list[Cause]:
        """These pairs of today's list, with their months and examples."""
        if not ids:
            return []
        entries = {entry["id"]: entry for entry in self._entries(judge, Calendar(self._store.totals("posts")))}
        return self._in_detail([entries[id_] for id_ in ids if id_ in entries], None)

    def _entries(self, judge: Judge, calendar: Calendar) -> list[Entry]:
        counters, month = self._store.counters(), max(calendar.posts)
        if calendar.total == counters["posts"] and judge.method == "online" and judge.probability >= LISTED:
            if counters["published"] != self._today[0]:
                self._today = counters["published"], published.read(self._store, "cause")
            if (today := self._today[1]) and today["whole"]:
                return [entry for entry in today["entries"] if entry["score"] >= judge.probability]
        name = (judge, month, calendar.total, counters["labels"], counters["published"])
        if (entries := self._kept.get(name)) is None:
            with self._ranking:
                if (entries := self._kept.get(name)) is None:
                    entries = self._rank(judge, month)
                    self._kept = dict([*self._kept.items(), (name, entries)][-LISTS_KEPT:])
        return entries

    def _rank(self, judge: Judge, as_of: int | None, ids: Sequence[str] | None = None) -> list[Entry]:
        from saijiki.agents.causes import Causes, CauseStudy

        study, classes = CauseStudy(self._store, ids, as_of), labels.classes(labels.read(self._store), "cause")
        if judge.method != "online":
            return study.rank_as_the_paper(judge, classes)
        return study.rank(learn.current_model(self._store, Causes()), classes, judge.probability)["entries"]

    def _in_detail(self, entries: list[Entry], as_of: int | None) -> list[Cause]:
        """The entries with their months and examples."""
        import numpy as np

        from saijiki.examples import examples_of
        from saijiki.models.causes.evidence import split_by_key
        from saijiki.models.causes.tables import COOCCURRENCES, LINKS
        from saijiki.models.hashing import combine
        from saijiki.streams.store.shards import load

        keys = combine(*np.array([event_keys(entry["id"]) for entry in entries], np.uint64).reshape(-1, 2).T)
        linked = np.array([entry["linked"] for entry in entries], bool)
        causes = [_cause(entry) for entry in entries]
        for table, rows in ((LINKS, np.flatnonzero(linked)), (COOCCURRENCES, np.flatnonzero(~linked))):
            tally = load(self._store, table, keys[rows], text=True).until(as_of)
            for row, own in zip(rows.tolist(), split_by_key(tally, keys[rows]), strict=True):
                held, month = np.unique(own.counted("month"), return_inverse=True)
                posts = np.bincount(month, own.counted("posts")).astype(int).tolist()
                months = dict(zip(map(format_month, held.tolist()), posts, strict=True))
                examples = [_without_repeats(example) for example in examples_of(own, keys[row])]
                causes[row] = replace(causes[row], months=months, examples=examples)
        return causes


def _cause(entry: Entry) -> Cause:
    return Cause(**{name: entry[name] for name in _COPIED})


def _without_repeats(example: Example) -> Example:
    """A term without a subject is stored as its head twice."""
    return replace(example, first_spans=sorted({*example.first_spans}), then_spans=sorted({*example.then_spans}))


def _about(entries: list[Entry], noun: str, ends: tuple[int, ...]) -> list[Entry]:
    """The entries with a term that holds the noun, reads like it, or is another spelling of it."""
    from saijiki.models.causes.names import typed_key

    keys = [event_keys(entry["id"])[end] for entry in entries for end in ends]
    terms = Index(keys, [entry[("cause", "effect")[end]] for entry in entries for end in ends])
    found = [*terms.having(typed_key(noun)), *terms.find(noun)]
    if not _READING.fullmatch(noun.strip()):  # A reading keeps the closest first: for ゆき, 雪 before 先行き.
        found.sort()
    return [entries[entry] for entry in dict.fromkeys(term // len(ends) for term in found)]


def _why_none(judge: Judge) -> str:
    if judge.method == "online":
        return (
            f"No pair reaches the probability {judge.probability:g}. More posts help, above all from more authors; "
            "a lower --min-probability shows the less certain."
        )
    return f"No pair passes the paper's {judge.method} method, which needs a large corpus. Try the default method."

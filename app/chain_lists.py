"""Ranked lists of chains: today's as the learner published it, and any other on demand."""

import threading
from typing import Any

from saijiki.agents import labels, learn
from saijiki.models.calendar import Calendar
from saijiki.models.chains.listing import KEPT, LISTED, Entry, differences, event_keys, is_listed, listed
from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import CLASSES, format_month
from saijiki.search import matcher
from saijiki.streams.store import published
from saijiki.streams.store.store import Store

LISTS_KEPT = 12
EMPTY: dict[str, Any] = {"entries": [], "maxima": None, "events": [], "candidates": 0}


class ChainLists:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._today: tuple[int, dict[str, Any]] = (0, EMPTY)
        self._ranked: dict[tuple[Any, ...], dict[str, Any]] = {}
        self._ranking = threading.Lock()  # One at a time: each ranking holds the whole store in memory.

    def today(self) -> dict[str, Any]:
        version = self._store.counters()["published"]
        if version != self._today[0]:
            self._today = version, published.read(self._store, "chain") or EMPTY
        return self._today[1]

    def document(self, as_of: int | None, floor: float = KEPT) -> dict[str, Any]:
        """The list as of a month, under today's model, down to the probability `floor`."""
        calendar, counters = Calendar(self._store.totals("posts"), as_of), self._store.counters()
        if not calendar.total:
            return EMPTY
        if floor >= KEPT and calendar.total == counters["posts"] and counters["published"]:
            return self.today()
        floor = min(floor, KEPT)
        name = (max(calendar.posts), calendar.total, counters["labels"], self._store.half_life(), floor)
        if found := self._ranked.get(name):
            return found
        with self._ranking:
            ranked = self._ranked.get(name) or self._rank(max(calendar.posts), floor)
            self._ranked = dict([*self._ranked.items(), (name, ranked)][-LISTS_KEPT:])
            return ranked

    def search(
        self, query: str | None, season: str | None, as_of: int | None, probability: float | None
    ) -> tuple[list[Entry], str | None]:
        """The matching entries, and a note on what the store lacks."""
        if season not in (None, *CLASSES[:-1]):
            raise SaijikiError(f"a season is one of {', '.join(CLASSES[:-1])}, not {season!r}")
        probability = LISTED if probability is None else probability
        document = self.document(as_of, probability)
        entries = [e for e in document["entries"] if is_listed(e, probability) and season in (None, e["class"])]
        note = self.note(as_of) or (None if entries else _why_none(document, season, probability))
        if query and query.strip():
            matches = matcher(query)
            entries = [e for e in entries if any(map(matches, event_keys(e["id"]), (e["first"], e["then"])))]
        return entries, note

    def neighbours(self, event: str, as_of: int | None) -> tuple[list[Entry], list[Entry]]:
        from saijiki.agents.chains import event_key

        key, entries = event_key(event), listed(self.document(as_of)["entries"])
        before, after = ([e for id_, e in entries.items() if event_keys(id_)[side] == key] for side in (1, 0))
        return before, after

    def rising(self, as_of: int | None) -> list[Entry]:
        entries = listed(self.document(as_of)["entries"]).values()
        return sorted((entry for entry in entries if entry["rise"] > 0), key=lambda entry: -entry["rise"])

    def drift(self, start: int, end: int) -> list[Entry]:
        if start > end:
            raise SaijikiError(f"--from {format_month(start)} is after --to {format_month(end)}")
        changes, _ = differences(listed(self.document(start)["entries"]), self.document(end)["entries"])
        order = ("appeared", "changed", "faded")
        return [c | {"month": format_month(end)} for c in sorted(changes, key=lambda c: order.index(c["change"]))]

    def note(self, as_of: int | None = None) -> str | None:
        calendar = Calendar(self._store.totals("posts"), as_of)
        if not calendar.total:
            return "The store has no posts" + (f" up to {format_month(as_of)}." if as_of else " yet.")
        if missing := calendar.missing_seasons:
            return (
                f"Too few months to compare seasons: the store has few or no posts from {', '.join(missing)}. "
                "Seasonal chains are listed once it covers all four."
            )
        return None

    def _rank(self, as_of: int, floor: float) -> dict[str, Any]:
        from saijiki.agents.chains import Chains, ChainStudy

        model, classes = learn.current_model(self._store, Chains()), labels.classes(labels.read(self._store), "chain")
        return ChainStudy(self._store, as_of=as_of).rank(model, classes, floor) | {"events": []}


def _why_none(document: dict[str, Any], season: str | None, probability: float) -> str:
    return (
        f"No {season + ' ' if season else ''}chain reaches the probability {probability:g} among "
        f"{document['candidates']:,} linked pairs. More posts help, above all from more authors and years; "
        "a lower --min-probability shows the less certain."
    )

"""Ranked lists of chains: today's as the learner published it, and any other on demand."""

import threading
from typing import Any

from saijiki.agents import labels, learn
from saijiki.models.calendar import Calendar
from saijiki.models.chains.listing import LISTED, OPENING, Entry, differences, listed
from saijiki.models.errors import SaijikiError
from saijiki.models.online import Model
from saijiki.models.seasons import CLASSES, format_month
from saijiki.ranked import Ranked
from saijiki.results import Page
from saijiki.streams.store import published
from saijiki.streams.store.store import Store

LISTS_KEPT = 8
EMPTY = Ranked({"entries": [], "floor": 0, "maxima": None, "events": [], "candidates": 0})


class ChainLists:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._today = 0, EMPTY
        self._model: tuple[int, Model] | None = None
        self._ranked: list[tuple[tuple[Any, ...], float, Ranked]] = []
        self._loading = threading.Lock()
        self._ranking = threading.Lock()  # One at a time: each ranking holds the whole store in memory.

    def today(self) -> Ranked:
        version = self._store.counters()["published"]
        with self._loading:
            if version != self._today[0]:
                document = published.read(self._store, "chain")
                self._today = version, Ranked(document) if document else EMPTY
            return self._today[1]

    def model(self) -> Model:
        """Today's model. Threads share it, so it must learn nothing."""
        from saijiki.agents.chains import Chains

        version, kept = self._store.counters()["published"], self._model
        if kept is None or kept[0] != version:
            kept = self._model = version, learn.current_model(self._store, Chains())
        return kept[1]

    def document(self, as_of: int | None, floor: float = LISTED) -> Ranked:
        """The list as of a month, under today's model, down to the probability `floor`."""
        counters = self._store.counters()
        is_published = counters["published"] and floor >= min(self.today().floor, LISTED)
        if is_published and as_of is None:
            return self.today()
        calendar = Calendar(self._store.totals("posts"), as_of)
        if not calendar.total:
            return EMPTY
        if is_published and calendar.total == counters["posts"]:
            return self.today()
        floor = min(floor, LISTED)
        name = (
            max(calendar.posts),
            calendar.total,
            counters["labels"],
            learn.state(self._store)["learned"],
            self._store.half_life(),
        )
        if found := self._kept(name, floor):
            return found
        with self._ranking:
            if not (found := self._kept(name, floor)):
                found = self._rank(max(calendar.posts), floor)
                self._ranked = [*self._ranked, (name, floor, found)][-LISTS_KEPT:]
            return found

    def search(
        self, query: str | None, season: str | None, as_of: int | None, probability: float | None
    ) -> tuple[list[Entry], str | None]:
        """The matching entries, and a note on what the store lacks."""
        if season not in (None, *CLASSES[:-1]):
            raise SaijikiError(f"a season is one of {', '.join(CLASSES[:-1])}, not {season!r}")
        probability = LISTED if probability is None else probability
        document = self.document(as_of, probability)
        shortlist = document.down_to(probability)
        entries = shortlist.of_class(season)
        note = self.note(as_of) or _if_cut(document.floor, probability)
        note = note or (None if entries else _why_none(document, season, probability))
        if query and query.strip():
            entries = [entry for entry in shortlist.matching(query) if season in (None, entry["class"])]
        return entries, note

    def opening(self, season: str | None, length: int) -> Page[Entry] | None:
        """The start of today's list and its whole length, if they can be had without loading the list."""
        if length > OPENING or self._today[0] or not (found := published.read(self._store, "chain:opening")):
            return None
        total = sum(count for class_, count in found["totals"].items() if season in (None, class_))
        entries = [entry for entry in found["entries"] if season in (None, entry["class"])][:length]
        return Page(entries, total, self.note() or _if_cut(found["floor"], LISTED)) if total else None

    def neighbours(self, event: str, as_of: int | None) -> tuple[list[Entry], list[Entry]]:
        from saijiki.agents.chains import event_key

        key = event_key(event)
        return self.document(as_of).listed.around(key)

    def rising(self, as_of: int | None) -> list[Entry]:
        return self.document(as_of).listed.rising

    def drift(self, start: int, end: int) -> list[Entry]:
        if start > end:
            raise SaijikiError(f"the first month, {format_month(start)}, is after the last, {format_month(end)}")
        changes, _ = differences(listed(self.document(start).entries), self.document(end).entries)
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

    def _kept(self, name: tuple[Any, ...], floor: float) -> Ranked | None:
        return next((ranked for held, reaches, ranked in self._ranked if held == name and reaches <= floor), None)

    def _rank(self, as_of: int, floor: float) -> Ranked:
        from saijiki.agents.chains import ChainStudy

        classes = labels.classes(labels.read(self._store), "chain")
        return Ranked(ChainStudy(self._store, as_of=as_of).rank(self.model(), classes, floor))


def _if_cut(floor: float, probability: float) -> str | None:
    if floor <= probability:
        return None
    return (
        f"The list is full, so each class keeps only its best chains: some below the probability {floor:.2f} are "
        f"left out. A --min-probability below {LISTED} ranks them all."
    )


def _why_none(document: Ranked, season: str | None, probability: float) -> str:
    return (
        f"No {season + ' ' if season else ''}chain reaches the probability {probability:g} among "
        f"{document.candidates:,} linked pairs. More posts help, above all from more authors and years; "
        "a lower --min-probability shows the less certain."
    )

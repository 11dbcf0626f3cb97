"""A ranked list of chains, with the indexes that make questions about it quick. Each is built when first needed."""

from collections import defaultdict
from functools import cached_property
from itertools import zip_longest
from typing import Any

from saijiki.models.chains.listing import LISTED, Entry, event_keys, ids_by_text, is_listed
from saijiki.models.seasons import CLASSES
from saijiki.search import Index


class Shortlist:
    """The chains that reach a probability and have not faded, best first."""

    def __init__(self, entries: list[Entry], probability: float) -> None:
        self.probability, self.entries = probability, [entry for entry in entries if is_listed(entry, probability)]

    def of_class(self, class_: str | None) -> list[Entry]:
        return self.entries if class_ is None else [entry for entry in self.entries if entry["class"] == class_]

    def matching(self, query: str) -> list[Entry]:
        return [self.entries[entry] for entry in dict.fromkeys(event // 2 for event in self._index.find(query))]

    def around(self, key: int) -> tuple[list[Entry], list[Entry]]:
        """The chains that lead to an event, and those that follow from it."""
        events = self._index.having(key)
        before, after = ([self.entries[event // 2] for event in events if event % 2 == side] for side in (1, 0))
        return before, after

    @cached_property
    def rising(self) -> list[Entry]:
        return sorted((entry for entry in self.entries if entry["rise"] > 0), key=lambda entry: -entry["rise"])

    @cached_property
    def _index(self) -> Index:
        """Each entry's first event, then its second."""
        keys = [key for entry in self.entries for key in event_keys(entry["id"])]
        return Index(keys, [entry[side] for entry in self.entries for side in ("first", "then")])


class Ranked:
    """`document` is as `ChainStudy.rank` gives it."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.entries: list[Entry] = document["entries"]
        self.events: list[tuple[int, str]] = document["events"]
        self.maxima, self.candidates = document["maxima"], document["candidates"]
        self.floor: float = document["floor"]  # Down to this probability the entries are complete.
        self._other: Shortlist | None = None

    @cached_property
    def listed(self) -> Shortlist:
        return Shortlist(self.entries, LISTED)

    def down_to(self, probability: float) -> Shortlist:
        if probability == LISTED:
            return self.listed
        other = self._other
        if other is None or other.probability != probability:
            other = self._other = Shortlist(self.entries, probability)
        return other

    @cached_property
    def ids(self) -> dict[tuple[str, str], str]:
        return ids_by_text(self.entries)

    @cached_property
    def event_index(self) -> Index:
        return Index([key for key, _ in self.events], [text for _, text in self.events])

    @cached_property
    def worth_asking(self) -> list[tuple[Entry, str]]:
        return worth_asking(self.entries)


def worth_asking(entries: list[Entry]) -> list[tuple[Entry, str]]:
    """Unlabelled pairs. Each class in turn gives its most confident (relevance feedback), then its least sure."""
    classes = defaultdict(list)
    for entry in entries:
        if not entry["labelled"]:
            classes[entry["class"]].append(entry)
    queues = []
    for class_ in CLASSES:
        uncertain = sorted(classes[class_], key=lambda entry: abs(entry["probability"] - LISTED))
        queues += [[(entry, "confident") for entry in classes[class_]], [(e, "uncertain") for e in uncertain]]
    chosen: dict[str, tuple[Entry, str]] = {}
    for turn in zip_longest(*queues):
        for question in filter(None, turn):
            chosen.setdefault(question[0]["id"], question)
    return list(chosen.values())

"""Loading a store's evidence about chains, and ranking it."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from saijiki.models.calendar import Calendar
from saijiki.models.chains import paper
from saijiki.models.chains.classifier import Classifier, guess, lessons
from saijiki.models.chains.evidence import Evidence, Pairs
from saijiki.models.chains.listing import KEPT, LISTED, SLACK, best_first, pair_id
from saijiki.models.chains.ranking import Labels, ids_of, rank, split_ids
from saijiki.models.chains.tables import EVENTS, NOUNS, PAIRS, VERBS
from saijiki.models.feedback import Teacher
from saijiki.models.hashing import combine
from saijiki.models.online import Model
from saijiki.models.seasons import CLASSES, SEASONS
from saijiki.models.shipped import Shipped
from saijiki.models.threads import each, together
from saijiki.streams.store.shards import load
from saijiki.streams.store.store import Store

SHIPPED = Shipped("saijiki.models.chains")
# A published list may take this part of --memory.
LIST_SHARE, ENTRY_BYTES, MOST_ENTRIES = 0.06, 600, 50_000
SEARCHABLE_EVENTS = 30_000
# So many give enough doubtful pairs to ask a user about, without publishing the unlikely ones.
MANY_CANDIDATES = 30_000


@cache
def shipped_labels() -> Labels:
    return Labels(SHIPPED.labels)


def event_key(text: str) -> int:
    from saijiki.models.japanese.typed import parse_event  # Only a typed event needs the analyser.

    return int(parse_event(text).events["key"][0])


class ChainStudy:
    """The evidence up to the month `as_of`, about every candidate or only about `ids`."""

    def __init__(
        self, store: Store, ids: Sequence[str] | None = None, as_of: int | None = None, examples: bool = False
    ) -> None:
        self._limit = min(MOST_ENTRIES, int(store.settings.memory * LIST_SHARE / ENTRY_BYTES))
        self._ids = None if ids is None else split_ids(list(ids))
        self._crowded_out, some = np.zeros(0, np.uint64), self._ids
        # Pairs come first: while others write, the later tables then hold at least what the pairs refer to.
        pairs = load(store, PAIRS, some and np.append(combine(*some), combine(*some[::-1])), text=examples)
        events = load(store, EVENTS, some and np.append(*some), text=True)
        nouns, verbs = (
            load(store, table, some and events.rows[word]) for table, word in ((NOUNS, "noun"), (VERBS, "verb"))
        )
        events, nouns, verbs, pairs = each(
            lambda tally: tally.until(as_of), (events, nouns, verbs, pairs), len(events.rows)
        )
        self.evidence = Evidence(events, nouns, verbs, pairs, Calendar(store.totals("posts"), as_of), store.half_life())

    @cached_property
    def pairs(self) -> Pairs:
        return self.evidence.candidates() if self._ids is None else self.evidence.select(*self._ids)

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier(self.evidence)

    def freeze(self, ids: Sequence[str]) -> dict[str, Any]:
        pairs = self.evidence.select(*split_ids(list(ids)))
        return dict(zip(ids_of(pairs), self.classifier.freeze(pairs), strict=True)) if len(pairs) else {}

    def rank(self, model: Model, labels: Mapping[str, str], floor: float | None = None) -> dict[str, Any]:
        """The list to publish, with events for search; or every entry down to `floor`. Each has the paper's maxima."""
        maxima, _, common, _ = together(
            lambda: paper.maxima(self.pairs).tolist(),
            lambda: self.classifier.prepare(self.pairs),
            self._commonest_events if floor is None else list,
            lambda: self.evidence.faded,
        )
        published = KEPT if len(self.pairs) < MANY_CANDIDATES else LISTED - SLACK
        reach = (published, self._limit) if floor is None else (floor, None)
        entries, floor, self._crowded_out = rank(
            self.classifier, model, self.pairs, shipped_labels(), Labels(labels), *reach
        )
        return {
            "entries": entries,
            "floor": floor,
            "maxima": maxima,
            "events": common,
            "candidates": len(self.pairs),
        }

    def _commonest_events(self) -> list[tuple[int, str]]:
        events = self.evidence.events
        common = np.argsort(-events.posts[:-1], kind="stable")[: min(SEARCHABLE_EVENTS, self._limit)]
        return list(zip(events.keys[common].tolist(), self.evidence.texts(common), strict=True))

    def evicted(self, classes: Mapping[str, str]) -> list[str]:
        """Those of the chains, given with their classes, that a lack of memory may have taken from the list."""
        counts, (first, then) = self.evidence, split_ids(list(classes))
        matters = np.array(
            [[class_ in (season, "all-year") for season in SEASONS] for class_ in classes.values()], bool
        )
        lost = np.isin(combine(first, then), self._crowded_out)
        for table, keys in ((counts.pairs, combine(first, then)), (counts.events, first), (counts.events, then)):
            if table.tally.floors.any():
                lost |= (table.errors[table.find(keys)] * matters.reshape(-1, len(SEASONS))).any(1)
        return [id_ for id_, gone in zip(classes, lost.tolist(), strict=True) if gone]


class Chains:
    kind = "chain"
    classes: tuple[str, ...] = CLASSES
    teacher = Teacher(SHIPPED, lambda frozen, label: lessons(SHIPPED.trained, frozen, label), guess)

    def identify(self, first: str, then: str) -> str:
        return pair_id(event_key(first), event_key(then))

    def study(self, store: Store, ids: Sequence[str] | None = None) -> ChainStudy:
        return ChainStudy(store, ids)

    def ordered(self, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return best_first(entries)

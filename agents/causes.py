"""Loading a store's evidence about causes, and ranking it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from saijiki.models.causes.classifier import Classifier, guess, lessons
from saijiki.models.causes.evidence import Evidence, Pairs
from saijiki.models.causes.listing import CLASSES, LISTED, Entry, Judge, best_first
from saijiki.models.causes.names import typed_key
from saijiki.models.causes.ranking import rank_as_the_paper, rank_online
from saijiki.models.causes.tables import COOCCURRENCES, LINKS, TERMS
from saijiki.models.chains.listing import pair_id
from saijiki.models.errors import SaijikiError
from saijiki.models.feedback import Teacher
from saijiki.models.online import Model
from saijiki.models.shipped import Shipped
from saijiki.streams.store.shards import load
from saijiki.streams.store.store import Store

SHIPPED = Shipped("saijiki.models.causes")
# A published list may take this part of --memory.
LIST_SHARE, ENTRY_BYTES, MOST_ENTRIES = 0.03, 500, 50_000


class CauseStudy:
    """The evidence up to the month `as_of`, about every candidate or only about `ids`."""

    def __init__(self, store: Store, ids: Sequence[str] | None = None, as_of: int | None = None) -> None:
        self._ids, self._limit = ids, min(MOST_ENTRIES, int(store.settings.memory * LIST_SHARE / ENTRY_BYTES))
        # A pair is judged against everything else said of its terms, so even one pair needs the whole of the tables.
        # Terms come last: while others write, they then hold at least what the pairs refer to.
        tallies = [load(store, table, text=table is TERMS) for table in (COOCCURRENCES, LINKS, TERMS)]
        self.evidence = Evidence(*(tally.until(as_of) for tally in tallies))

    @cached_property
    def pairs(self) -> Pairs:
        return self.evidence.candidates() if self._ids is None else self.evidence.named(self._ids)

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier(self.evidence)

    def freeze(self, ids: Sequence[str]) -> dict[str, Any]:
        pairs = self.evidence.named(ids)
        return dict(zip(pairs.ids(), self.classifier.freeze(pairs), strict=True)) if len(pairs) else {}

    def rank(self, model: Model, labels: Mapping[str, str], floor: float | None = None) -> dict[str, Any]:
        """The list to publish, "whole" if it fits its share of memory; or, given a `floor`, every pair from there."""
        if not len(self.pairs):
            return {"entries": [], "whole": True}
        floor, limit = (LISTED, self._limit) if floor is None else (floor, len(self.pairs))
        probability = self.classifier.probabilities(model, self.pairs)
        entries = rank_online(self.pairs, probability, SHIPPED.labels, labels, floor, limit)
        return {"entries": entries, "whole": len(entries) < limit}

    def rank_as_the_paper(self, judge: Judge, labels: Mapping[str, str]) -> list[Entry]:
        return rank_as_the_paper(self.evidence.cooccurring(), judge, {**SHIPPED.labels, **labels})


class Causes:
    kind = "cause"
    classes: tuple[str, ...] = CLASSES
    teacher = Teacher(SHIPPED, lessons, guess)

    def identify(self, first: str, then: str) -> str:
        cause, effect = typed_key(first), typed_key(then)
        if cause == effect:
            raise SaijikiError(f"{first!r} and {then!r} are the same noun: a cause and its effect differ")
        return pair_id(cause, effect)

    def study(self, store: Store, ids: Sequence[str] | None = None) -> CauseStudy:
        return CauseStudy(store, ids)

    def ordered(self, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return best_first(entries)

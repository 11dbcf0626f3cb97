"""Everything that a store's counts say about some pairs of events."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saijiki.models.calendar import Calendar
from saijiki.models.chains.seasonality import Seasonality
from saijiki.models.chains.tables import MARKS
from saijiki.models.chains.windows import Postings, Windows
from saijiki.models.counts import Counts
from saijiki.models.hashing import combine
from saijiki.models.sorting import grouped
from saijiki.models.tally import Tally
from saijiki.models.threads import each, together

# A chain has faded when it has been absent for more than a round of seasons, and chance would rarely explain that.
SILENT_MONTHS, SILENCE_BY_CHANCE = 14, 0.01


def commonest_spellings(events: Counts) -> np.ndarray:
    """For each event, a row that has its commonest spelling."""
    rows, variant = events.tally.rows, events.tally.counted("variant")
    _, spelling = grouped(events.index << 32 | variant)
    posts = np.bincount(spelling, events.weight).astype(np.int64)[spelling[: len(rows)]]
    # Ties go by hash, so that the order of arrival cannot matter.
    score = (posts + 1) * (rows["length"] > 0) << 32 | (rows["variant"] ^ rows["head"] ^ rows["lemma"])
    best, chosen = np.zeros(events.size, np.int64), np.zeros(events.size, np.intp)
    np.maximum.at(best, events.row_index, score)
    winners = np.flatnonzero(score == best[events.row_index])
    chosen[events.row_index[winners]] = winners
    return chosen[:-1]


class Evidence:
    """The four tallies of a store, or the part of them that some pairs need."""

    def __init__(
        self, events: Tally, nouns: Tally, verbs: Tally, pairs: Tally, calendar: Calendar, half_life: float
    ) -> None:
        (self.events, self._spelt), (self.nouns, self.verbs, self.pairs) = together(
            lambda: (counts := Counts(events), commonest_spellings(counts)),
            lambda: [Counts(tally) for tally in (nouns, verbs, pairs)],
            rows=len(events.rows),
        )
        self.calendar, self.half_life = calendar, half_life
        # One row for each event, with the positions of its noun and verb in their own tallies.
        self.words = events.rows.take(self._spelt)
        self.noun_of, self.verb_of = together(
            lambda: self.nouns.find(self.words["noun"]),
            lambda: self.verbs.find(self.words["verb"]),
            rows=len(self.words),
        )

    def texts(self, events: np.ndarray) -> list[str]:
        return [text.decode() for text in self.events.tally.texts(self._spelt[events])]

    def candidates(self) -> "Pairs":
        """Every pair that a cue has linked, and whose events the store still holds."""
        rows = self.pairs.tally.rows
        any_row = np.zeros(len(self.pairs.keys), np.intp)
        any_row[self.pairs.row_index] = np.arange(len(rows))
        return self._pairs(rows["first"][any_row], rows["then"][any_row], np.arange(len(any_row)))

    def select(self, first_keys: np.ndarray, then_keys: np.ndarray) -> "Pairs":
        """These pairs, linked or not, less those with an event that the store does not hold."""
        return self._pairs(first_keys, then_keys, self.pairs.find(combine(first_keys, then_keys)))

    def _pairs(self, first_keys: np.ndarray, then_keys: np.ndarray, pair: np.ndarray) -> "Pairs":
        reverse, first, then = together(
            lambda: self.pairs.find(combine(then_keys, first_keys)),
            lambda: self.events.find(first_keys),
            lambda: self.events.find(then_keys),
            rows=len(pair),
        )
        pairs = Pairs(self, combine(first_keys, then_keys), first, then, pair, reverse)
        return pairs[np.flatnonzero(np.maximum(first, then) < len(self.events.keys))]

    @cached_property
    def postings(self) -> Postings:
        return Postings(self.events)

    @cached_property
    def marks(self) -> np.ndarray:
        """[pair, mark]: the posts that link a pair with each of MARKS."""
        return self.pairs.flagged(self.pairs.tally.counted("variant"), 1 << np.arange(len(MARKS)))

    @cached_property
    def voices(self) -> np.ndarray:
        """Independent reports of each pair: neither one author's habit nor copied text counts twice."""
        return np.minimum(self.pairs.sources, self.wordings)

    @cached_property
    def wordings(self) -> np.ndarray:
        rows = self.pairs.tally.rows
        return self.pairs.distinct(rows["phrase"] ^ rows["source"] * (rows["phrase"] & 1))

    @cached_property
    def faded(self) -> np.ndarray:
        """True for the pairs that, at their former rate, should have been seen again by now."""
        (first, last), until = self.pairs.span, self.calendar.posts_until
        active = until(last) - until(np.minimum(first - 1, last - 12))
        sightings = self.pairs.distinct(combine(self.pairs.tally.rows["source"], self.pairs.tally.rows["month"]))
        chance = (active / np.maximum(active + self.calendar.total - until(last), 1)) ** np.maximum(sightings - 2, 0)
        silent = (self.calendar.now or 0) - last > SILENT_MONTHS
        return silent & (chance < SILENCE_BY_CHANCE)


@dataclass(frozen=True)
class Pairs:
    """Some pairs, as positions in the evidence: of their events, of themselves and of their reverses."""

    evidence: Evidence
    keys: np.ndarray
    first: np.ndarray
    then: np.ndarray
    pair: np.ndarray
    reverse: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: np.ndarray | slice) -> "Pairs":
        columns = (self.keys, self.first, self.then, self.pair, self.reverse)
        part = Pairs(self.evidence, *(column[rows] for column in columns))
        if "windows" in vars(self):
            vars(part)["windows"] = Windows(*(column[rows] for column in vars(self.windows).values()))
        if "seasons" in vars(self):
            vars(part)["seasons"] = {name: seasonality[rows] for name, seasonality in self.seasons.items()}
        return part

    @cached_property
    def windows(self) -> Windows:
        return self.evidence.postings.windows(self.first, self.then)

    @cached_property
    def seasons(self) -> dict[str, Seasonality]:
        """Of the "pair", and of the "first event", "then event", "first noun" and so on."""
        evidence, events = self.evidence, np.append(self.first, self.then)
        asked = (
            (evidence.verbs, evidence.verb_of[events]),
            (evidence.nouns, evidence.noun_of[events]),
            (evidence.events, events),
            (evidence.pairs, self.pair),
        )
        *words, pair = each(lambda of: Seasonality.of(*of, evidence.calendar, evidence.half_life), asked, len(self))
        return {"pair": pair} | {
            f"{side} {name}": both[half]
            for name, both in zip(("verb", "noun", "event"), words, strict=True)
            for side, half in (("first", slice(len(self))), ("then", slice(len(self), None)))
        }

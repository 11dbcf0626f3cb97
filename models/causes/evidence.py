"""Everything that a store's counts say about causes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saijiki.models.causes.cooccurrence import Place
from saijiki.models.causes.cues import DIMENSIONS, ROLES, Role
from saijiki.models.causes.paper import score
from saijiki.models.causes.tables import EVERY, LINKED
from saijiki.models.chains.ranking import split_ids
from saijiki.models.counts import Counts
from saijiki.models.hashing import combine
from saijiki.models.sorting import grouped
from saijiki.models.tally import Tally

BITS = 1 << np.arange(32)
FORWARD_CUES = sum(1 << cue for cue in range(DIMENSIONS) if ROLES[cue] < Role.PURPOSE)


def split_by_key(tally: Tally, keys: np.ndarray) -> Iterator[Tally]:
    """The part of the tally that belongs to each key."""

    def positions(column: np.ndarray) -> list[np.ndarray]:
        order = np.argsort(column, kind="stable")
        starts, ends = (np.searchsorted(column[order], keys, side) for side in ("left", "right"))
        return [order[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    return map(tally.select, positions(tally.rows["key"]), positions(tally.folded["key"]))


class PairCounts(Counts):
    """A table of pairs. `first` and `then` are positions among the terms, and `mentions` is [term, cue]."""

    def __init__(self, tally: Tally, terms: Counts, mentions: np.ndarray) -> None:
        super().__init__(tally)
        self.mentions, self.bits = mentions, self.flagged(tally.counted("variant"), BITS)
        self.mentioned = mentions[:, :DIMENSIONS].sum(1)
        any_row = np.zeros(len(self.keys), np.intp)
        any_row[self.row_index] = np.arange(len(tally.rows))
        self.first, self.then = (
            np.append(terms.find(tally.rows[side][any_row]), len(terms.keys)) for side in ("first", "then")
        )

    @cached_property
    def voices(self) -> np.ndarray:
        """Independent reports of each pair: neither one author's habit nor copied text counts twice."""
        return np.minimum(self.sources, self.distinct(self.tally.rows["phrase"]))

    @cached_property
    def gap(self) -> np.ndarray:
        """The fewest tokens between the two."""
        gap = np.full(self.size, 255, np.uint8)
        np.minimum.at(gap, self.row_index, self.tally.rows["gap"].copy())
        return gap

    def vectors(self, pairs: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """[pair, cue]: the paper's vectors, given the posts that hold each of its cues."""
        together = self.bits[pairs, :DIMENSIONS]
        row, cue = np.nonzero(together)
        x, y = (self.mentions[side[pairs[row]], cue] for side in (self.first, self.then))
        vectors = np.zeros(together.shape)
        vectors[row, cue] = score(together[row, cue].astype(np.float64), x, y, documents[cue])
        return vectors


class Evidence:
    def __init__(self, cooccurrences: Tally, links: Tally, terms: Tally) -> None:
        self.terms, variant = Counts(terms), terms.counted("variant")
        verbal, linked = (self.terms.flagged(variant * (variant & LINKED == kind), BITS) for kind in (0, LINKED))
        self.cooccurrences = PairCounts(cooccurrences, self.terms, verbal)
        self.links = PairCounts(links, self.terms, linked)
        self.documents = verbal[self.terms.find(np.array([EVERY], np.uint64))[0]].astype(np.float64)
        self._spelt = self._commonest_spellings()
        self.words = terms.rows.take(self._spelt)

    def _commonest_spellings(self) -> np.ndarray:
        """For each term, a row with its commonest spelling. Ties go by hash, so the order of arrival cannot matter."""
        rows, index = self.terms.tally.rows, self.terms.row_index
        _, spelling = grouped(index << 32 | rows["spelling"])
        posts = np.bincount(spelling, rows["posts"]).astype(np.int64)[spelling]
        rank, best = posts * (rows["length"] > 0) << 32 | rows["spelling"], np.zeros(self.terms.size, np.int64)
        np.maximum.at(best, index, rank)
        chosen, winners = np.zeros(len(self.terms.keys), np.intp), np.flatnonzero(rank == best[index])
        chosen[index[winners]] = winners
        return chosen

    def texts(self, terms: np.ndarray) -> list[str]:
        terms, copies = grouped(terms)
        return np.array([text.decode() for text in self.terms.tally.texts(self._spelt[terms])], object)[copies].tolist()

    def cooccurring(self) -> "Pairs":
        """The paper's candidates."""
        counts = self.cooccurrences
        split = counts.bits[:, :DIMENSIONS].any(1)
        return self.select(counts.first[split], counts.then[split])

    def candidates(self) -> "Pairs":
        """Every pair that the parse has connected, then the rest of the paper's."""
        others = self.cooccurring()
        return self.select(self.links.first, self.links.then) + others[~others.is_linked]

    def select(self, first: np.ndarray, then: np.ndarray) -> "Pairs":
        """The pairs of the terms at these positions, less those with a term that the store does not hold."""
        known = np.maximum(first, then) < len(self.terms.keys)
        first, then = first[known], then[known]
        keys = combine(self.terms.keys[first], self.terms.keys[then])
        return Pairs(self, keys, first, then, self.links.find(keys), self.cooccurrences.find(keys))

    def named(self, ids: Sequence[str]) -> "Pairs":
        """Those of the pairs that some post has."""
        pairs = self.select(*map(self.terms.find, split_ids(list(ids))))
        return pairs[pairs.is_linked | pairs.cooccurs]


@dataclass(frozen=True)
class Pairs:
    """Some pairs, as positions in the evidence: of their terms, and of themselves in the two tables."""

    evidence: Evidence
    keys: np.ndarray
    first: np.ndarray
    then: np.ndarray
    link: np.ndarray
    cooccurrence: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: np.ndarray | slice) -> "Pairs":
        return Pairs(self.evidence, *(column[rows] for column in self._columns))

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(self.evidence, *map(np.append, self._columns, other._columns))

    @property
    def _columns(self) -> tuple[np.ndarray, ...]:
        return self.keys, self.first, self.then, self.link, self.cooccurrence

    @property
    def is_linked(self) -> np.ndarray:
        return self.link < len(self.evidence.links.keys)

    @property
    def cooccurs(self) -> np.ndarray:
        return self.cooccurrence < len(self.evidence.cooccurrences.keys)

    @property
    def is_contrary(self) -> np.ndarray:
        """Never linked, and only ever said the other way round or denied: ⟨故障, 摩耗⟩ in 故障の原因は摩耗だ."""
        counts = self.evidence.cooccurrences
        variant = counts.tally.counted("variant")
        forward = (variant & FORWARD_CUES > 0) & (variant & np.uint32(Place.OPPOSED) == 0)
        return ~self.is_linked & (counts.total(forward)[self.cooccurrence] == 0)

    def ids(self) -> list[str]:
        keys = self.evidence.terms.keys
        return np.c_[keys[self.first], keys[self.then]].astype(">u8").tobytes().hex(" ", 16).split()

    def vectors(self) -> np.ndarray:
        """[pair, cue]: the paper's vector. A pair that is not the paper's gets the same formula over the links."""
        evidence = self.evidence
        vectors = evidence.cooccurrences.vectors(self.cooccurrence, evidence.documents)
        vectors[~self.cooccurs] = evidence.links.vectors(self.link[~self.cooccurs], evidence.documents)
        return vectors

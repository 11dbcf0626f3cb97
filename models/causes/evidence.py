"""Everything that a store's counts say about causes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saijiki.models.causes.cooccurrence import Place
from saijiki.models.causes.cues import DIMENSIONS, Role, bits
from saijiki.models.causes.paper import score
from saijiki.models.causes.tables import EVERY, LINKED
from saijiki.models.counts import Counts
from saijiki.models.hashing import combine
from saijiki.models.tally import Tally

BITS = 32
PAPER_CUES = (1 << DIMENSIONS) - 1


@dataclass(frozen=True)
class Cells:
    """A sparse table [key, bit of the variant]. `places` are key * BITS + bit, in order."""

    places: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, counts: Counts, variants: np.ndarray) -> "Cells":
        """The posts of each key that have each bit."""
        rows, bit = np.divmod(np.flatnonzero(np.unpackbits(variants.astype("<u4").view("u1"), bitorder="little")), BITS)
        places, cell = np.unique(counts.index[rows] * BITS + bit, return_inverse=True)
        return cls(places, np.bincount(cell, counts.weight[rows], len(places)))

    def at(self, keys: np.ndarray, bit: np.ndarray) -> np.ndarray:
        wanted = keys * BITS + bit
        found = np.searchsorted(self.places, wanted)
        return np.where(np.append(self.places, -1)[found] == wanted, np.append(self.values, 0)[found], 0)

    def dense(self, keys: np.ndarray) -> np.ndarray:
        starts, ends = np.searchsorted(self.places, [keys * BITS, (keys + 1) * BITS])
        rows = np.repeat(np.arange(len(keys)), ends - starts)
        cells = np.arange(len(rows)) + (ends - np.cumsum(ends - starts))[rows]
        table = np.zeros((len(keys), BITS), np.float32)
        table[rows, self.places[cells] % BITS] = self.values[cells]
        return table


class PairCounts(Counts):
    """A table of pairs. `mentions` are the posts of each term with each cue, as this table counts them."""

    def __init__(self, tally: Tally, terms: Counts, mentions: Cells) -> None:
        super().__init__(tally)
        self._terms, self._mentions, self.variant = terms, mentions, tally.counted("variant")
        any_row = np.zeros(len(self.keys), np.intp)
        any_row[self.row_index] = np.arange(len(tally.rows))
        self.first, self.then = (terms.find(tally.rows[side][any_row]) for side in ("first", "then"))

    def posts_with(self, mask: int) -> np.ndarray:
        return self.total(self.variant & np.uint32(mask) > 0)

    @cached_property
    def cues(self) -> Cells:
        return Cells.of(self, self.variant)

    @cached_property
    def voices(self) -> np.ndarray:
        """Independent reports of each pair: neither one author's habit nor copied text counts twice."""
        return np.minimum(self.sources, self.distinct(self.tally.rows["phrase"]))

    @cached_property
    def gap(self) -> np.ndarray:
        """The fewest tokens between the two."""
        gap = np.full(self.size, 255, np.uint8)
        np.minimum.at(gap, self.row_index, self.tally.rows["gap"])
        return gap

    def vectors(self, documents: np.ndarray) -> Cells:
        """The paper's vectors, given the posts that hold each of its cues."""
        places, together = (part[self.cues.places % BITS < DIMENSIONS] for part in vars(self.cues).values())
        pair, cue = np.divmod(places, BITS)
        x, y = (self._mentions.at(side[pair], cue) for side in (self.first, self.then))
        return Cells(places, score(together, x, y, documents[cue]))


class Evidence:
    def __init__(self, cooccurrences: Tally, links: Tally, terms: Tally) -> None:
        self.terms, variant = Counts(terms), terms.counted("variant")
        verbal, linked = (Cells.of(self.terms, variant * (variant & LINKED == kind)) for kind in (0, LINKED))
        self.cooccurrences = PairCounts(cooccurrences, self.terms, verbal)
        self.links = PairCounts(links, self.terms, linked)
        self.documents = verbal.dense(self.terms.find(np.array([EVERY], np.uint64)))[0].astype(np.float64)
        self._spelt = self._commonest_spellings()
        self.words = terms.rows.take(self._spelt)

    def _commonest_spellings(self) -> np.ndarray:
        """For each term, a row with its commonest spelling. Ties go by hash, so the order of arrival cannot matter."""
        rows, index = self.terms.tally.rows, self.terms.row_index
        _, spelling = np.unique(index << 32 | rows["spelling"], return_inverse=True)
        posts = np.bincount(spelling, rows["posts"]).astype(np.int64)[spelling]
        order = np.lexsort((posts * (rows["length"] > 0) << 32 | rows["spelling"], index))
        return order[np.searchsorted(index[order], np.arange(len(self.terms.keys)), "right") - 1]

    def texts(self, terms: np.ndarray) -> list[str]:
        return [text.decode() for text in self.terms.tally.texts(self._spelt[terms])]

    @cached_property
    def paper_vectors(self) -> Cells:
        return self.cooccurrences.vectors(self.documents)

    @cached_property
    def link_vectors(self) -> Cells:
        return self.links.vectors(self.documents)

    def linked(self) -> "Pairs":
        """Every pair that the parse has connected."""
        return self.select(self.links.first, self.links.then)

    def cooccurring(self) -> "Pairs":
        """The paper's candidates."""
        counts = self.cooccurrences
        split = counts.posts_with(PAPER_CUES)[:-1] > 0
        return self.select(counts.first[split], counts.then[split])

    def unlinked(self) -> "Pairs":
        """The paper's other candidates, but for those that have only been said the other way round, or denied."""
        counts, pairs = self.cooccurrences, self.cooccurring()
        forward = counts.variant & (PAPER_CUES & ~bits(Role.EFFECT)) > 0
        possible = counts.total(forward & (counts.variant & int(Place.OPPOSED) == 0)) > 0
        return pairs[possible[pairs.cooccurrence] & ~pairs.is_linked]

    def select(self, first: np.ndarray, then: np.ndarray) -> "Pairs":
        """The pairs of the terms at these positions, less those with a term that the store does not hold."""
        known = np.maximum(first, then) < len(self.terms.keys)
        first, then = first[known], then[known]
        keys = combine(self.terms.keys[first], self.terms.keys[then])
        return Pairs(self, keys, first, then, self.links.find(keys), self.cooccurrences.find(keys))

    def named(self, first_keys: np.ndarray, then_keys: np.ndarray) -> "Pairs":
        return self.select(self.terms.find(first_keys), self.terms.find(then_keys))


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
        columns = (self.keys, self.first, self.then, self.link, self.cooccurrence)
        return Pairs(self.evidence, *(column[rows] for column in columns))

    def __add__(self, other: "Pairs") -> "Pairs":
        return self.evidence.select(np.append(self.first, other.first), np.append(self.then, other.then))

    @property
    def is_linked(self) -> np.ndarray:
        return self.link < len(self.evidence.links.keys)

    def vectors(self) -> np.ndarray:
        """[pair, cue]: the paper's vector."""
        return self.evidence.paper_vectors.dense(self.cooccurrence)[:, :DIMENSIONS]

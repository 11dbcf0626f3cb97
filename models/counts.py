"""A tally summed by key."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from saijiki.models.compiled import compiled
from saijiki.models.hashing import combine
from saijiki.models.seasons import SEASONS, season_of
from saijiki.models.sorting import grouped, order_of, run_starts
from saijiki.models.tally import FRESH, Tally, shard_of

_VALUE_BITS = np.uint64(36)


class Counts:
    """Arrays with one entry for each of `keys`, then an empty one, which is where `find` sends an unknown key."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        # index, month and weight have one entry for each row, then one for each folded count.
        self.keys, self.index = grouped(tally.counted("key"))
        self.month = tally.counted("month").astype(np.int32)
        self.weight = tally.counted("posts")
        self.row_index = self.index[: len(tally.rows)]
        self.size = len(self.keys) + 1

    def find(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros(len(keys), np.intp)
        order = order_of(keys)  # Searching in order is several times faster.
        found = np.empty(len(keys), np.intp)
        found[order] = np.searchsorted(self.keys, keys[order])
        return np.where(self.keys.take(found, mode="clip") == keys, found, len(self.keys))

    def total(self, values: np.ndarray | bool = True) -> np.ndarray:
        """The sum over each key's posts of a value that is given for every row and folded count."""
        return np.bincount(self.index, self.weight * values, self.size)

    def flagged(self, bits: np.ndarray, flags: ArrayLike) -> np.ndarray:
        """[key, flag]: the posts that have each flag among their `bits`, given for every row and folded count."""
        return self._flag_totals(bits, flags, self.weight)

    def shares(self, bits: np.ndarray, flags: ArrayLike, among: np.ndarray) -> np.ndarray:
        """[key, flag]: the rows that have each flag among their `bits`, as a part of `among`."""
        totals = self._flag_totals(bits, flags, np.ones(len(bits), self.weight.dtype))
        totals /= among.astype(np.float32)[:, np.newaxis]
        return totals

    def _flag_totals(self, bits: np.ndarray, flags: ArrayLike, weights: np.ndarray) -> np.ndarray:
        masks = np.array(flags, np.uint32)
        totals = np.zeros((self.size, len(masks)), np.float32)
        _add_flags(self.index, bits.astype(np.uint32), weights, masks, totals)
        return totals

    def distinct(self, values: np.ndarray) -> np.ndarray:
        """How many different values each key's rows hold. Folded counts hold none."""
        mixed = combine(values, 0) >> np.uint64(64) - _VALUE_BITS
        packed = np.sort(self.row_index.astype(np.uint64) << _VALUE_BITS | mixed)
        return np.bincount((packed[run_starts(packed)] >> _VALUE_BITS).astype(np.intp), minlength=self.size)

    @cached_property
    def posts(self) -> np.ndarray:
        """Posts counted since each key was admitted: its count less its error."""
        return self.total().astype(np.int64)

    @cached_property
    def rows(self) -> np.ndarray:
        return np.bincount(self.row_index, minlength=self.size)

    @cached_property
    def seasons(self) -> np.ndarray:
        cells = self.index * len(SEASONS) + season_of(self.month)
        return np.bincount(cells, self.weight, self.size * len(SEASONS)).reshape(-1, len(SEASONS)).astype(np.int64)

    @cached_property
    def errors(self) -> np.ndarray:
        """How many posts each key may have had in each season before it was admitted there."""
        errors = np.zeros((self.size, len(SEASONS)), np.int64)
        rows, floors = self.tally.rows, self.tally.floors
        if floors.any():
            errors[:-1], errors[-1] = floors[shard_of(self.keys, len(floors))], floors.max(0)
            old = np.flatnonzero(rows["error"] != FRESH)
            errors[self.row_index[old], season_of(self.month[old])] = rows["error"][old]
        return errors

    @cached_property
    def sampled_below(self) -> np.ndarray:
        """The highest post hash up to which a key's list of posts is complete."""
        rows, count = self.tally.rows, len(self.tally.rows)
        highest = np.full((self.size, len(SEASONS)), np.iinfo(np.uint64).max)
        if len(self.tally.folded):
            kept, old = np.zeros_like(highest), np.flatnonzero(rows["error"] != FRESH)
            np.maximum.at(kept, (self.row_index[old], season_of(self.month[old])), rows["post"][old])
            thinned = self.index[count:], season_of(self.month[count:])
            highest[thinned] = kept[thinned]
        return highest.min(1)

    @cached_property
    def lower_bounds(self) -> np.ndarray:
        """True where eviction or thinning may have taken some of a key's months, sources or cues."""
        return self.errors.any(1) | (self.sampled_below < np.iinfo(np.uint64).max)

    @cached_property
    def sources(self) -> np.ndarray:
        return np.maximum(self.distinct(self.tally.rows["source"]), self.posts > 0)

    @cached_property
    def _months(self) -> tuple[np.ndarray, np.ndarray]:
        packed = np.sort(self.index << 16 | self.month)
        return packed >> 16, packed & 0xFFFF

    @cached_property
    def years(self) -> np.ndarray:
        index, month = self._months
        return np.bincount(index[run_starts(index, month // 12)], minlength=self.size)

    @cached_property
    def span(self) -> tuple[np.ndarray, np.ndarray]:
        """Each key's first and last month."""
        index, month = self._months
        starts = run_starts(index)
        return np.append(month[starts], 0), np.append(month[np.roll(starts, -1)], 0)

    def months(self, key: int) -> dict[int, int]:
        """The histogram of the key at this position."""
        mine = self.index == key
        counts = np.bincount(self.month[mine], self.weight[mine])
        return {int(month): int(counts[month]) for month in np.flatnonzero(counts)}


@compiled
def _add_flags(index: np.ndarray, bits: np.ndarray, weights: np.ndarray, flags: np.ndarray, totals: np.ndarray) -> None:
    for row in range(len(bits)):
        for flag in range(len(flags)):
            totals[index[row], flag] += weights[row] * (bits[row] & flags[flag] != 0)

"""How a key's use varies with the season, counted over distinct sources and years."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from saijiki.models.calendar import Calendar, quarter_of
from saijiki.models.counts import Counts
from saijiki.models.hashing import combine
from saijiki.models.sorting import grouped, run_starts

# A source that repeats itself in one season of one year counts as its number of posts to this power.
REPEAT_POWER = 0.25
# Old evidence only gives way to new: it ages by a year at most for every so many newer witnesses.
WITNESSES_A_YEAR = 3
# A season recurs when its other years together have this part of the witnesses of its busiest year.
RECURRENCE = 0.15
# Ways to spread over the seasons, as relative rates. A mild peak, like that of colds, is still all-year.
_ONE = np.eye(4)
_TWO = np.array([a + b for a, b in combinations(_ONE, 2)])
_PATTERNS = np.vstack((np.ones(4), 1 + 2 * _ONE, 1 + 24 * _ONE, 1 + 24 * _TWO))
_HOLDS = _PATTERNS > 10


@dataclass(frozen=True)
class Seasonality:
    """Arrays of [key, season]. A witness is one source using the key in one season of one year.

    `expected` is where the witnesses would fall if they followed the volume of text in their own years.
    `again` are the witnesses outside the season's busiest year.
    """

    observed: np.ndarray
    expected: np.ndarray
    years: np.ndarray
    again: np.ndarray

    @classmethod
    def of(cls, counts: Counts, keys: np.ndarray, calendar: Calendar, half_life: float) -> "Seasonality":
        """Of the keys at these positions in the counts, which may repeat."""
        wanted, places = grouped(keys)
        size, (index, quarter, witnesses) = len(wanted), _witnesses(counts, wanted)
        weighted = witnesses * _recency(index, quarter, witnesses, size, half_life)
        cells, shape = index * 4 + quarter % 4, (size, 4)
        observed = np.bincount(cells, weighted, size * 4).reshape(shape)
        busiest = np.zeros(size * 4)
        np.maximum.at(busiest, cells, weighted)
        again = observed - busiest.reshape(shape)
        shares = calendar.year_shares.take(quarter // 4, 0, mode="clip")
        expected = np.stack([np.bincount(index, weighted * share, size) for share in shares.T], 1)
        if counts.tally.floors.any():
            # Eviction must never look like seasonality, so take the flattest reading that the errors allow.
            peak = (observed / np.maximum(expected, 1e-6)).max(1, keepdims=True)
            observed = observed + np.clip(peak * expected - observed, 0, counts.errors[wanted])
            expected = expected * observed.sum(1, keepdims=True) / np.maximum(expected.sum(1, keepdims=True), 1e-6)
        years = np.bincount(cells, minlength=size * 4).reshape(shape)
        return cls(*(values.astype(np.float32) for values in (observed, expected, years, again)))[places]

    def __getitem__(self, keys: np.ndarray | slice) -> "Seasonality":
        return Seasonality(*(values[keys] for values in vars(self).values()))

    def shares(self, prior: np.ndarray | float = 0.25, strength: float = 4.0) -> np.ndarray:
        """Each season's share of the rate, shrunk towards `prior` as if that were `strength` witnesses."""
        rates = (self.observed + strength * prior) / (self.expected + strength / 4)
        return rates / rates.sum(1, keepdims=True)

    def recurs(self) -> np.ndarray:
        return self.again > RECURRENCE * (self.observed - self.again)

    def log_odds(self) -> np.ndarray:
        """How much likelier the witnesses are if the key belongs to each season than if it does not.

        One busy year proves nothing, whether for its own season or against the others.
        """
        rates = _PATTERNS[:, np.newaxis] * np.maximum(self.expected, 1e-6)  # [pattern, key, season]
        chances = rates / rates.sum(2, keepdims=True)
        likelihoods = np.einsum("pks,ks->kp", np.log(chances), self.observed)
        odds = [
            np.logaddexp.reduce(likelihoods[:, holds], 1) - np.logaddexp.reduce(likelihoods[:, ~holds], 1)
            for holds in _HOLDS.T
        ]
        even = np.log(_HOLDS[:, 0].sum() / (~_HOLDS[:, 0]).sum())
        return np.clip(np.transpose(odds) - even, -3 * self.again.sum(1, keepdims=True), 3 * self.again)


def _witnesses(counts: Counts, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The place in `wanted`, the quarter and the weight of witnesses, for each quarter in which a key was seen."""
    place = np.full(counts.size, -1, np.int32)
    place[wanted] = np.arange(len(wanted))
    index = place[counts.index]
    theirs = np.flatnonzero(index >= 0)
    rows, weight = np.searchsorted(theirs, len(counts.tally.rows)), counts.weight[theirs]
    cells = index[theirs].astype(np.int64) << 14 | quarter_of(counts.month[theirs])
    sources = (combine(counts.tally.rows["source"][theirs[:rows]], 0) >> np.uint64(43)).astype(np.int64)
    packed = np.sort(cells[:rows] << 21 | sources)
    starts = np.flatnonzero(run_starts(packed >> 21))
    distinct = np.add.reduceat(run_starts(packed), starts, dtype=np.int64)
    posts = np.add.reduceat(np.sort(cells[:rows] << 21 | weight[:rows]) & (1 << 21) - 1, starts)
    witnesses: np.ndarray = distinct * (posts / distinct) ** REPEAT_POWER
    found = packed[starts] >> 21
    if len(cells) > rows:  # Folded counts have lost their sources, so each of their posts is a witness.
        found, inverse = np.unique(np.append(found, cells[rows:]), return_inverse=True)
        witnesses = np.bincount(inverse, np.append(witnesses, weight[rows:]))
    return found >> 14, found & (1 << 14) - 1, witnesses


def _recency(index: np.ndarray, quarter: np.ndarray, witnesses: np.ndarray, size: int, half_life: float) -> np.ndarray:
    """A weight for each quarter. It is the same through a year, or the latest season would always look busiest."""
    new_year = run_starts(index, quarter // 4)
    year_of = np.cumsum(new_year) - 1
    key, year, so_far = index[new_year], quarter[new_year] // 4, np.cumsum(np.bincount(year_of, witnesses))
    latest = np.zeros(size, np.intp)
    latest[key] = np.arange(len(key))
    age = np.minimum(year[latest[key]] - year, (so_far[latest[key]] - so_far) / WITNESSES_A_YEAR)
    return np.exp2(-age / half_life)[year_of]

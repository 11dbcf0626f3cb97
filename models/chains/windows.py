"""How often two events stand in one sentence, three sentences or one post, by intersecting their lists of posts."""

from dataclasses import dataclass

import numpy as np

from saijiki.models.compiled import compiled
from saijiki.models.counts import Counts
from saijiki.models.seasons import SEASONS, season_of
from saijiki.models.sorting import grouped, order_of

WINDOWS = ("sentence", "three_sentences", "post")
# The columns of the kernel's result, after the three windows forward and the three in reverse.
_NEAR_SOURCES, _BY_SEASON = 6, 7


@dataclass(frozen=True)
class Windows:
    """Posts, for each pair. `near_sources` are the sources with the pair in order within three sentences."""

    forward: np.ndarray  # [pair, window]
    reverse: np.ndarray  # [pair, window]
    near_sources: np.ndarray
    seasons: np.ndarray  # [pair, season]: in order in one post
    estimated: np.ndarray


class Postings:
    """Each event's posts, sorted by source and post. A posting is a run of rows: one event in one post."""

    def __init__(self, events: Counts) -> None:
        rows = events.tally.rows
        starts = np.flatnonzero(rows["posts"])
        ends = np.append(starts[1:], len(rows))[: len(starts)]
        self._hashes, post = grouped(rows["post"][starts])
        sources = np.zeros(len(self._hashes), np.uint64)
        sources[post] = rows["source"][starts]
        by_source = order_of(sources)
        rank = np.empty(len(sources), np.int32)
        rank[by_source] = np.arange(len(sources))
        self._hashes, self._sources = self._hashes[by_source], sources[by_source]
        self._seasons = np.zeros(len(sources), np.int32)
        self._seasons[rank[post]] = season_of(events.month[starts])

        order = order_of(events.row_index[starts] << 32 | rank[post])
        self._edges = np.append(0, np.cumsum(np.bincount(events.row_index[starts], minlength=events.size)))
        self._post = rank[post[order]]
        self._runs = np.stack((starts[order], ends[order]), 1).astype(np.int32)
        self._places = np.stack((rows["sentence"], rows["position"]), 1).astype(np.int32)
        self._complete_below = events.sampled_below

    def windows(self, first: np.ndarray, then: np.ndarray) -> Windows:
        lengths = np.diff(self._edges)
        longer = np.where(lengths[first] >= lengths[then], first, then)
        limit = np.minimum(self._complete_below[first], self._complete_below[then])
        counts = np.zeros((len(first), _BY_SEASON + len(SEASONS)), np.int32)
        lists = (self._edges, self._post, self._runs, self._places, self._hashes, self._sources, self._seasons)
        posting_in = np.full(len(self._hashes), -1, np.int32)
        _intersect(first, then, longer, order_of(longer), limit, *lists, posting_in, counts)
        estimated = limit < np.iinfo(np.uint64).max
        scaled = counts[estimated] * (2.0**64 / (limit[estimated] + 1.0))[:, np.newaxis]
        scaled[:, _NEAR_SOURCES] = counts[estimated, _NEAR_SOURCES]
        counts[estimated] = np.minimum(scaled, np.iinfo(np.int32).max)
        return Windows(counts[:, :3], counts[:, 3:6], counts[:, _NEAR_SOURCES], counts[:, _BY_SEASON:], estimated)


@compiled
def _intersect(
    first: np.ndarray,
    then: np.ndarray,
    longer: np.ndarray,
    order: np.ndarray,
    limit: np.ndarray,
    edges: np.ndarray,
    post: np.ndarray,
    runs: np.ndarray,
    places: np.ndarray,
    hashes: np.ndarray,
    sources: np.ndarray,
    seasons: np.ndarray,
    posting_in: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Pairs come grouped by their longer list, which is laid out by post once; each then walks its shorter list."""
    laid_out = -1
    for pair in order:
        long = longer[pair]
        short = first[pair] + then[pair] - long
        if long != laid_out:
            for posting in range(edges[long], edges[long + 1]):
                posting_in[post[posting]] = posting
            laid_out = long
        last_near = -1
        for posting in range(edges[short], edges[short + 1]):
            shared = post[posting]
            other = posting_in[shared]
            if other < edges[long] or other >= edges[long + 1] or hashes[shared] > limit[pair]:
                continue
            for reverse in range(2):
                a, b = (np.int64(other), posting) if (long == first[pair]) != reverse else (posting, np.int64(other))
                # The fewest sentences from an occurrence in `a` to a later one in `b`.
                gap, earlier = -1, runs[a, 0]
                for later in range(runs[b, 0], runs[b, 1]):
                    while earlier < runs[a, 1] and places[earlier, 1] < places[later, 1]:
                        earlier += 1
                    if earlier > runs[a, 0] and (gap < 0 or places[later, 0] - places[earlier - 1, 0] < gap):
                        gap = places[later, 0] - places[earlier - 1, 0]
                if gap < 0:
                    continue
                counts[pair, 3 * reverse] += gap == 0
                counts[pair, 3 * reverse + 1] += gap <= 2
                counts[pair, 3 * reverse + 2] += 1
                if not reverse:
                    counts[pair, _BY_SEASON + seasons[shared]] += 1
                    if gap <= 2 and (last_near < 0 or sources[last_near] != sources[shared]):
                        counts[pair, _NEAR_SOURCES] += 1
                        last_near = shared

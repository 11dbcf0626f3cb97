"""Space-Saving (Metwally, Agrawal and El Abbadi, 2005) over one shard of a tally, a batch at a time.

Each season has its own summary, so one season cannot push out the keys of another. A key that is not in a
season's summary may have been seen up to `floor` times there, so it enters with that error. For every key,

    count - error <= true count <= count,

and every key whose true count in a season is above that season's floor is kept.
"""

import numpy as np

from saijiki.models.seasons import SEASONS, season_of
from saijiki.models.sorting import grouped, order_of, run_starts
from saijiki.models.tally import FOLDED, FRESH, Table, Tally

# Lists are thinned until the heaviest counters fit in this part of a shard, at so many rows each on average.
SAMPLE_SHARE, ROWS_A_COUNTER = 0.5, 8
SAMPLE_SIZES = (1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 1)
# One post may repeat an event thousands of times; a sample needs only so many of them.
REPEATS = 16


def shrink(table: Table, tally: Tally, size: int) -> Tally:
    """The tally of one shard in at most `size` bytes: first thin the longest lists, then evict the lightest keys."""
    # A counter is one key in one season. The sort is stable, so a post's repeats stay behind its first row.
    names, counter = grouped(_counter_names(tally.rows))
    post = grouped(tally.rows["post"])[1]
    order = order_of(counter * len(post) + post)
    rows, counter = tally.rows.take(order), counter[order]
    starts, season = np.flatnonzero(run_starts(counter)), (names & np.uint64(3)).astype(np.intp)

    def counter_of(folded: np.ndarray) -> np.ndarray:
        return np.searchsorted(names, _counter_names(folded))

    sampled = _sample(rows, counter, starts, counter_of(tally.folded), size)
    folded = _fold(tally.folded, rows[~sampled & (rows["posts"] > 0)])
    folded_counter = counter_of(folded)
    rows["length"] *= _rank(sampled & (rows["length"] > 0), counter, starts) <= table.texts

    floors = tally.floors[0]
    error = np.minimum(np.minimum.reduceat(rows["error"], starts), floors[season])
    count = error + _sum(counter, rows["posts"] * sampled, starts) + _sum(folded_counter, folded["posts"], starts)
    cost = _sum(counter, sampled * (rows["length"].astype(np.int64) + rows.itemsize), starts)
    cost += _sum(folded_counter, np.full(len(folded), FOLDED.itemsize), starts)
    kept, floors = _keep_heaviest(count, cost, season, floors, size)

    rows["error"] = error[counter]
    stay = sampled & kept[counter]
    text = b"".join(tally.texts(order[stay & (rows["length"] > 0)]))
    return Tally(rows[stay], text, folded[kept[folded_counter]], floors[np.newaxis])


def _counter_names(rows: np.ndarray) -> np.ndarray:
    return rows["key"] << np.uint64(2) | season_of(rows["month"]).astype(np.uint64)


def _sum(counter: np.ndarray, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.bincount(counter, values, len(starts)).astype(np.int64)


def _rank(marked: np.ndarray, group: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """How many rows of its group are marked, up to and including each row."""
    total = np.cumsum(marked)
    return total - (total - marked)[starts][group]


def _sample(rows: np.ndarray, counter: np.ndarray, starts: np.ndarray, thinned: np.ndarray, size: int) -> np.ndarray:
    """The rows that keep their post: those of each counter's lowest post hashes, so that samples overlap."""
    new_post = run_starts(counter, rows["post"])
    rank = _rank(new_post, counter, starts)
    posts = np.maximum.reduceat(rank, starts)
    room = SAMPLE_SHARE * size / rows.itemsize
    heaviest = np.argsort(-posts)[: int(room / ROWS_A_COUNTER) + 1]
    lengths = np.diff(starts, append=len(rows))[heaviest]
    sample_size = next((n for n in SAMPLE_SIZES if lengths @ np.minimum(n / posts[heaviest], 1) <= room), 1)
    # A list that was thinned before is complete only up to the highest hash that it kept.
    highest = np.full(len(starts), np.iinfo(np.uint64).max)
    highest[thinned] = np.maximum.reduceat(np.where(rows["error"] == FRESH, 0, rows["post"]), starts)[thinned]
    repeat = _rank(np.ones(len(rows), bool), np.cumsum(new_post) - 1, np.flatnonzero(new_post))
    return (rank <= sample_size) & (rows["post"] <= highest[counter]) & (repeat <= min(REPEATS, sample_size))


def _fold(folded: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Add rows to the folded counts, leaving one for each key, month and variant."""
    merged = np.concatenate((folded, rows[["key", "variant", "posts", "month"]].astype(FOLDED)))
    merged = merged.take(np.lexsort((merged["variant"], merged["month"], merged["key"])))
    starts = np.flatnonzero(run_starts(merged["key"], merged["month"], merged["variant"]))
    result = merged.take(starts)
    result["posts"] = np.add.reduceat(merged["posts"], starts)
    return result


def _keep_heaviest(
    count: np.ndarray, cost: np.ndarray, season: np.ndarray, floors: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Which counters fit, and the new floors. A season that needs less than its share leaves the rest to the others."""
    kept, floors = np.zeros(len(count), bool), floors.copy()
    needs = np.bincount(season, cost, len(SEASONS))
    for done, index in enumerate(np.argsort(needs)):
        members = np.flatnonzero(season == index)
        members = members[np.lexsort((cost[members], -count[members]))]
        fits = np.cumsum(cost[members]) <= size // (len(SEASONS) - done)
        kept[members[fits]] = True
        size -= int(cost[members[fits]].sum())
        floors[index] = count[members[~fits]].max(initial=floors[index])
    return kept, floors

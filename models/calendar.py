"""How much text a store holds in each month: what every count is compared with."""

from functools import cached_property

import numpy as np

from saijiki.models.seasons import SEASONS, season_of

# A season can be compared with the others once it has this part of an even share of the posts.
ENOUGH_OF_A_SEASON = 0.1
# A month has begun when this many posts, or this part of a small store, are dated in it or later.
QUORUM, QUORUM_SHARE = 20, 0.01


def quarter_of(month: np.ndarray) -> np.ndarray:
    """A season of one year, as year * 4 + season. Years start in March, so that a winter is not split."""
    return (month - 2) // 3


class Calendar:
    def __init__(self, posts: dict[int, int], until: int | None = None) -> None:
        self.posts = {month: count for month, count in sorted(posts.items()) if until is None or month <= until}
        self._months = np.array(list(self.posts), np.int64)
        self._counts = np.array(list(self.posts.values()), np.int64)
        self.total = int(self._counts.sum())
        self.seasons = np.bincount(season_of(self._months), self._counts, len(SEASONS))

    @cached_property
    def now(self) -> int | None:
        """The latest month with a quorum, so that one wrongly dated post does not move the clock."""
        quorum = min(QUORUM, max(2, self.total * QUORUM_SHARE), self.total)
        later = np.cumsum(self._counts[::-1])[::-1]
        return int(self._months[later >= quorum][-1]) if self.total else None

    @property
    def missing_seasons(self) -> list[str]:
        enough = max(1, ENOUGH_OF_A_SEASON * self.total / len(SEASONS))
        return [season for season, posts in zip(SEASONS, self.seasons, strict=True) if posts < enough]

    @cached_property
    def year_shares(self) -> np.ndarray:
        """[year, season]: each season's share of that year's posts."""
        quarters = quarter_of(self._months)
        posts = np.bincount(quarters, self._counts, (quarters.max(initial=0) // 4 + 1) * 4).reshape(-1, 4)
        return (posts / np.maximum(posts.sum(1, keepdims=True), 1)).astype(np.float32)

    def posts_until(self, months: np.ndarray) -> np.ndarray:
        return np.cumsum(np.bincount(self._months, self._counts, 1)).take(months, mode="clip")

"""A stream many times the size of a corpus, whose distinct events and pairs keep growing as the corpus's do.

Repeating a corpus would add no new key. So in each further round every event takes the noun of a random event with
the same particle, verb and season, which keeps frequencies but makes new pairs; and just enough rare events get
a second noun in front to follow Heaps' law, with the exponent measured on the corpus.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from saijiki.models.hashing import combine
from saijiki.models.japanese.extraction import Trait
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.seasons import month_of, season_of
from saijiki.streams.post import Post

POSTS_A_BATCH = 2000
RARE = 2


class GrowingStream:
    def __init__(self, posts: Sequence[Post]) -> None:
        self.posts, parts, pairs = posts, [], []
        for first in range(0, len(posts), POSTS_A_BATCH):
            found = extract_batch([post.text for post in posts[first : first + POSTS_A_BATCH]])
            found.events["post"] += first
            parts.append(found.events)
            linked = (found.events.take(found.links[side]) for side in ("first", "then"))
            pairs.append(
                np.stack(
                    (
                        combine(*(side["key"] for side in linked)),
                        found.events["post"][found.links["first"]].astype(np.uint64),
                    )
                )
            )
        events = np.concatenate(parts)
        self.event_exponent = _exponent(events["key"], events["post"])
        self.pair_exponent = _exponent(*np.hstack(pairs))
        self._events = events = events[np.lexsort((events["noun_start"], events["post"]))]
        self._nouns = [posts[p].text[a:b] for p, a, b in events[["post", "noun_start", "noun_end"]].tolist()]
        _, inverse, counts = np.unique(events["key"], return_inverse=True, return_counts=True)
        self._distinct, self._rare = len(counts), counts[inverse] <= RARE
        plain = np.flatnonzero(events["traits"] & (Trait.NOUN_COMPOUND | Trait.NOUN_LATIN) == 0)
        self._fronts = sorted({self._nouns[i] for i in plain.tolist() if len(self._nouns[i]) == 2})
        seasons = np.array([season_of(month_of(post.timestamp)) for post in posts])[events["post"]]
        kinds = combine(events["lemma"], events["particle"] * 4 + seasons)
        _, self._kind, self._sizes = np.unique(kinds, return_inverse=True, return_counts=True)

    def round(self, number: int) -> Iterator[Post]:
        """Round 1 is the corpus itself. Later rounds come from other authors."""
        if number == 1:
            yield from self.posts
            return
        rng, count = np.random.default_rng(number), len(self._events)
        starts = np.cumsum(self._sizes) - self._sizes
        donors = np.argsort(self._kind)[starts[self._kind] + rng.integers(self._sizes[self._kind])]
        new = self._distinct * (number**self.event_exponent - (number - 1) ** self.event_exponent)
        fronted = self._rare[donors] & (rng.random(count) < new / self._rare.sum())
        fronts = rng.integers(len(self._fronts), size=count)
        nouns = [
            self._fronts[f] * has + self._nouns[d]
            for d, f, has in zip(*(a.tolist() for a in (donors, fronts, fronted)), strict=True)
        ]
        spans = self._events[["noun_start", "noun_end"]].tolist()
        edges = np.searchsorted(self._events["post"], np.arange(len(self.posts) + 1)).tolist()
        for index, post in enumerate(self.posts):
            pieces: list[str] = []
            done = 0
            for event in range(edges[index], edges[index + 1]):
                if spans[event][0] >= done:
                    pieces += post.text[done : spans[event][0]], nouns[event]
                    done = spans[event][1]
            text, url = "".join(pieces) + post.text[done:], f"https://example.com/{number}/{index}"
            yield replace(post, text=text, url=url, source=f"{post.source} {number}")


def _exponent(keys: np.ndarray, posts: np.ndarray) -> float:
    """Heaps' exponent, from every other post to all of them."""
    return float(np.log2(len(np.unique(keys)) / len(np.unique(keys[posts % 2 == 0]))))

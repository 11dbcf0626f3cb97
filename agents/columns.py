"""What counting needs of a batch of posts. As columns it is quick to send to another process."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saijiki.models.hashing import text_key
from saijiki.models.seasons import JST, month_of
from saijiki.models.tally import STAMP
from saijiki.streams.post import Post


@dataclass(frozen=True)
class Columns:
    identities: list[bytes]
    texts: list[str]
    urls: list[str]
    stamps: np.ndarray

    @classmethod
    def of(cls, posts: Sequence[Post]) -> "Columns":
        identities, stamps = [post.identity() for post in posts], np.zeros(len(posts), STAMP)
        stamps["post"] = np.frombuffer(b"".join(identities), "<u8")[::2]
        keys = {source: text_key(source) if source else 0 for source in {post.source for post in posts}}
        sources = np.array([keys[post.source] for post in posts], np.uint64)
        stamps["source"] = np.where(sources == 0, stamps["post"], sources)  # With no source, the post stands in.
        times = [post.timestamp.astimezone(JST) for post in posts]
        stamps["month"], stamps["day"] = [month_of(time) for time in times], [time.day for time in times]
        return cls(identities, [post.text for post in posts], [post.url or "" for post in posts], stamps)

    def select(self, positions: list[int]) -> "Columns":
        """`positions` are distinct and in order."""
        if len(positions) == len(self.texts):
            return self
        identities, texts, urls = self.identities, self.texts, self.urls
        return Columns(
            [identities[i] for i in positions],
            [texts[i] for i in positions],
            [urls[i] for i in positions],
            self.stamps[positions],
        )

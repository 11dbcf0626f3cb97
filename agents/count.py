"""The count step: posts in, one atomic commit out. `replay` and the Kafka worker both run it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saijiki.agents.tables import TABLES
from saijiki.models.causes.tables import tally_causes
from saijiki.models.chains.tables import tally_chains
from saijiki.models.hashing import text_key
from saijiki.models.japanese.extractor import extract_batch
from saijiki.models.seasons import JST, month_of
from saijiki.models.tally import STAMP
from saijiki.streams.post import Post, Rejected
from saijiki.streams.store.commit import AlreadySeen, Batch, commit, unseen
from saijiki.streams.store.shards import keep_within_budget
from saijiki.streams.store.store import Advance, Store

BATCH_CHARACTERS = 500_000


@dataclass(frozen=True)
class Counted:
    posts: int
    sentences: int
    duplicates: int


def warm_up() -> None:
    """Load the dictionary and the parser, so that the first batch is as quick as the rest."""
    extract_batch(["窓を閉めて冷房をつけた。"])


def count(
    store: Store, posts: Sequence[Post], rejected: Sequence[Rejected] = (), advances: Sequence[Advance] = ()
) -> Counted:
    """Count the posts that the store has not seen. Of two versions of one post, the first counts."""
    new: dict[bytes, Post] = {}
    for post in posts:
        new.setdefault(post.identity(), post)
    while True:
        identities = list(new)
        new = {identities[i]: new[identities[i]] for i in unseen(store, identities)}
        batch = _tally(new, store.settings.examples) if new else Batch()
        try:
            used = commit(store, batch, len(posts) - len(new), rejected, advances)
        except AlreadySeen:
            continue
        keep_within_budget(store, TABLES, used)
        return Counted(len(new), sum(batch.totals.get("sentences", {}).values()), len(posts) - len(new))


def _tally(posts: dict[bytes, Post], examples: bool) -> Batch:
    texts = [post.text for post in posts.values()]
    urls = [post.url or "" for post in posts.values()] if examples else None
    stamps = _stamps(posts)
    found = extract_batch(texts)
    tallies = tally_chains(found, stamps, texts, urls) | tally_causes(found, stamps, texts, urls)
    totals = {"posts": _by_month(stamps["month"]), "sentences": _by_month(stamps["month"][found.sentences["post"]])}
    return Batch(list(posts), tallies, totals)


def _stamps(posts: dict[bytes, Post]) -> np.ndarray:
    stamps = np.zeros(len(posts), STAMP)
    stamps["post"] = np.frombuffer(b"".join(posts), "<u8")[::2]
    sources = np.array([text_key(post.source) if post.source else 0 for post in posts.values()], np.uint64)
    stamps["source"] = np.where(sources == 0, stamps["post"], sources)  # With no source, the post stands in.
    times = [post.timestamp.astimezone(JST) for post in posts.values()]
    stamps["month"], stamps["day"] = [month_of(time) for time in times], [time.day for time in times]
    return stamps


def _by_month(months: np.ndarray) -> dict[int, int]:
    return dict(zip(*(part.tolist() for part in np.unique(months, return_counts=True)), strict=True))

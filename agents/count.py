"""The count step: posts in, one atomic commit out. `replay` and the Kafka worker both run it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saijiki.agents.columns import Columns
from saijiki.agents.tables import TABLES
from saijiki.models.causes.tables import tally_causes
from saijiki.models.chains.tables import tally_chains
from saijiki.models.japanese.extractor import extract_batch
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
    return count_columns(store, Columns.of(posts), rejected, advances)


def count_columns(
    store: Store, posts: Columns, rejected: Sequence[Rejected], advances: Sequence[Advance] = ()
) -> Counted:
    firsts: dict[bytes, int] = {}
    for position, identity in enumerate(posts.identities):
        firsts.setdefault(identity, position)
    new = posts.select(list(firsts.values()))
    while True:
        new = new.select(unseen(store, new.identities))
        batch = _tally(new, store.settings.examples) if new.texts else Batch()
        duplicates = len(posts.texts) - len(new.texts)
        try:
            used = commit(store, batch, duplicates, rejected, advances)
        except AlreadySeen:
            continue
        keep_within_budget(store, TABLES, used)
        return Counted(len(new.texts), sum(batch.totals.get("sentences", {}).values()), duplicates)


def _tally(posts: Columns, examples: bool) -> Batch:
    texts, stamps, urls = posts.texts, posts.stamps, posts.urls if examples else None
    found = extract_batch(texts)
    tallies = tally_chains(found, stamps, texts, urls) | tally_causes(found, stamps, texts, urls)
    totals = {"posts": _by_month(stamps["month"]), "sentences": _by_month(stamps["month"][found.sentences["post"]])}
    return Batch(posts.identities, tallies, totals)


def _by_month(months: np.ndarray) -> dict[int, int]:
    return dict(zip(*(part.tolist() for part in np.unique(months, return_counts=True)), strict=True))

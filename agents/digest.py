"""A fingerprint of every count in a store, to check that two stores agree."""

import numpy as np

from saijiki.agents.tables import TABLES
from saijiki.models.hashing import combine, text_key
from saijiki.streams.store.shards import load
from saijiki.streams.store.store import Store

# These depend on how posts were batched, or are no counts.
_IGNORED = ("posts", "length", "error", "spans")


def digest(store: Store) -> dict[str, str]:
    """Equal for two stores below capacity that hold the same posts, however those arrived."""
    prints = {name: f"{text_key(str(store.totals(name))):016x}" for name in ("posts", "sentences")}
    for table in TABLES:
        rows = load(store, table).rows
        mixed = np.zeros(len(rows), np.uint64)
        for column in table.dtype.names or ():
            if column not in _IGNORED and rows[column].ndim == 1:
                mixed = combine(mixed, rows[column])
        # A repeat within a post counts for no post, but it is a position for the windows.
        weights = np.where(rows["posts"] == 0, np.uint64(1 << 32), rows["posts"])
        prints[table.name] = f"{rows['posts'].sum()} {(mixed * weights).sum():016x}"
    return prints

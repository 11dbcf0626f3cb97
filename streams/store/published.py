"""What the learner has published: named JSON documents, replaced together."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from saijiki.streams.store.changes import changes_kept
from saijiki.streams.store.store import Store


def read(store: Store, name: str) -> Any:
    """The document, or None before the first refresh."""
    return orjson.loads(store.redis.hget(store.key("published"), name) or b"null")


def publish(store: Store, token: str, documents: Mapping[str, Any], changes: Sequence[Mapping[str, Any]]) -> bool:
    """Write the documents that differ, and append the changes. False, with nothing written, if the lease was lost."""
    encoded = {name: orjson.dumps(document) for name, document in documents.items()}
    old = dict(zip(encoded, store.redis.hmget(store.key("published"), list(encoded)), strict=True))
    new = {name: blob for name, blob in encoded.items() if blob != old[name]}
    plan = {
        "token": token,
        "names": list(new),
        "lists_changed": bool(new.keys() - {"state"}),
        "changes": [orjson.dumps(change).decode() for change in changes],
        "changes_kept": changes_kept(store),
    }
    return bool(store.run("publish", plan, list(new.values())))


def size(store: Store) -> int:
    key = store.key("published")
    return sum(store.redis.hstrlen(key, name) for name in store.redis.hkeys(key))

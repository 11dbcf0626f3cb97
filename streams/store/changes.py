"""The stream of chains that appeared, changed or faded. Positions count up from 1-0 without gaps."""

import re
from typing import Any

import orjson

from saijiki.streams.store.store import Store

CHANGE_BYTES, MEMORY_SHARE, MOST = 250, 0.02, 100_000


def changes_kept(store: Store) -> int:
    return min(MOST, int(store.settings.memory * MEMORY_SHARE / CHANGE_BYTES))


def read(
    store: Store, after: str | None, block: float = 0, limit: int = 1000
) -> list[tuple[str, dict[str, Any]]] | None:
    """Changes after a position, oldest first, waiting up to `block` seconds for one; with no position, the newest.

    None means that the position is not one from which the stream can be continued without a gap.
    """
    key = store.key("changes")
    if after is None:
        entries = store.redis.xrevrange(key, count=limit)[::-1]
    else:
        if not re.fullmatch(r"[0-9]{1,18}-0", after) or _number(after) > store.counters().get("changes", 0):
            return None
        reply = store.redis.xread({key: after}, count=limit, block=int(block * 1000) or None)
        entries = reply[0][1] if reply else []
        if entries and after != "0-0" and _number(entries[0][0].decode()) != _number(after) + 1:
            return None
    return [(position.decode(), orjson.loads(fields[b"change"])) for position, fields in entries]


def _number(position: str) -> int:
    return int(position.partition("-")[0])

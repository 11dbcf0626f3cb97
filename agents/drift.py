"""Turning a newly ranked list into the changes that the store's stream announces."""

from typing import Any

import xxhash

from saijiki.models.chains.listing import SLACK, differences
from saijiki.models.seasons import format_month
from saijiki.streams.store import published
from saijiki.streams.store.store import Store

_REMEMBERED = ("id", "first", "then", "class")


def announce(store: Store, study: Any, documents: dict[str, Any], month: int | None) -> list[dict[str, Any]]:
    """The changes since the last announcement. Adds the chains that then stand to `documents`.

    `study` is the whole store's evidence, which tells what was evicted, or None when only labels have changed.
    """
    before = published.read(store, "announced") or {}
    evicted = study.evicted({id_: entry["class"] for id_, entry in before.items()}) if study else ()
    changes, standing = differences(before, documents["chain"]["entries"], evicted, SLACK)
    documents["announced"] = {id_: {name: standing[id_][name] for name in _REMEMBERED} for id_ in sorted(standing)}
    earlier = store.counters().get("changes", 0)
    for number, change in enumerate(changes, earlier + 1):
        # If Redis loses its last second, a number is used again; what it says keeps the two ids apart.
        content = xxhash.xxh32_hexdigest(f"{change['id']} {change['before']} {change['after']}".encode())
        change.update(chain=change["id"], id=f"{number}-{content}", month=format_month(month or 0))
    return changes

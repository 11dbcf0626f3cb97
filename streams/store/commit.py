"""Adding a batch to the store, whole or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import orjson
import xxhash

from saijiki.models.tally import Table, Tally, shard_of
from saijiki.streams.post import Rejected
from saijiki.streams.store.shards import chunk_cost, shard_name
from saijiki.streams.store.store import Advance, Store

REJECTIONS_KEPT, REJECTION_CHARACTERS = 100, 300
# Seen posts are 64-bit integers in this many sets, which Redis packs at 8 bytes each while a set is small.
SEEN_SETS = 1 << 14


class AlreadySeen(Exception):
    """Another writer counted one of the batch's posts first. Nothing was written."""


@dataclass
class Batch:
    """`totals` maps the name of a monthly total to what each month adds to it."""

    identities: Sequence[bytes] = ()
    tallies: Mapping[Table, Tally] = field(default_factory=dict)
    totals: Mapping[str, Mapping[int, int]] = field(default_factory=dict)


def unseen(store: Store, identities: Sequence[bytes]) -> list[int]:
    """The positions of the posts that the store has not counted."""
    return store.run("unseen", _seen_members(identities)) if identities else []


def commit(
    store: Store, batch: Batch, duplicates: int, rejected: Sequence[Rejected], advances: Sequence[Advance]
) -> int:
    """Write the batch, and return the bytes that the store's rows now take."""
    chunks: list[bytes | memoryview] = []
    lists, sizes = [], {}
    for table, tally in batch.tallies.items():
        for shard, parts in _split(tally, store.settings.shards).items():
            name = shard_name(table, shard)
            lists += [f"{name}:{part}" for part in parts]
            chunks += parts.values()
            sizes[name] = sum(map(chunk_cost, parts.values()))
    counters = {name: sum(batch.totals.get(name, {}).values()) for name in ("posts", "sentences")}
    plan = {
        "seen": _seen_members(batch.identities),
        "lists": lists,
        "sizes": sizes,
        "totals": [[f"totals:{name}", *entry] for name, months in batch.totals.items() for entry in months.items()],
        "counters": counters | {"duplicates": duplicates, "bytes": sum(sizes.values())},
        "rejections": [_rejection(record) for record in rejected],
        "rejections_kept": REJECTIONS_KEPT,
    }
    reply = store.run("commit", plan, chunks, advances)
    if reply == b"seen":
        raise AlreadySeen
    return reply


def _split(tally: Tally, shards: int) -> dict[int, dict[str, bytes]]:
    """The rows and text of each shard that has any. The rows are in key order, so a shard is one slice."""
    present, starts = np.unique(shard_of(tally.rows["key"], shards), return_index=True)
    edges = np.append(starts, len(tally.rows))
    rows, row_edges, text_edges = (
        tally.rows.tobytes(),
        (edges * tally.rows.itemsize).tolist(),
        tally.offsets[edges].tolist(),
    )
    split = {}
    for i, shard in enumerate(present.tolist()):
        split[shard] = {"rows": rows[row_edges[i] : row_edges[i + 1]]}
        if text := tally.text[text_edges[i] : text_edges[i + 1]]:
            split[shard]["text"] = text
    return split


def _seen_members(identities: Sequence[bytes]) -> list[str]:
    """The set and the member for each identity, in turn."""
    halves = np.frombuffer(b"".join(identities), "<i8").reshape(-1, 2)
    members = [""] * (2 * len(identities))
    members[::2] = [f"seen:{number}" for number in (halves[:, 1] % SEEN_SETS).tolist()]
    members[1::2] = map(str, halves[:, 0].tolist())
    return members


def _rejection(record: Rejected) -> list[str]:
    where, cause = (text.encode("utf-8", "replace").decode() for text in (record.where, record.cause))
    entry = orjson.dumps({"where": where[-REJECTION_CHARACTERS:], "cause": cause[:REJECTION_CHARACTERS]})
    return [*_seen_members([xxhash.xxh3_128_digest(entry)]), entry.decode()]

"""Reading tallies back, and shrinking them when the store is over its budget.

A shard of a table is three Redis lists of binary chunks: its rows, their texts and its folded counts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import orjson

from saijiki.models.seasons import SEASONS
from saijiki.models.space_saving import shrink
from saijiki.models.tally import FOLDED, Table, Tally, shard_of
from saijiki.streams.store.store import Store

PARTS = ("rows", "text", "folded")
# The part of --memory that rows may take. The rest is for published lists, changes and batches on their way in.
ROWS_SHARE = 0.8
# A shard is shrunk to this part of its fair size, so that the work is paid for by the rows that refill it.
SHRINK_TO = 0.5
SHARDS_A_READ = 16


def shard_name(table: Table, shard: int) -> str:
    return f"{table.name}:{shard}"


def chunk_cost(chunk: bytes) -> int:
    """The memory that a chunk takes in Redis, whose allocator rounds sizes up by an eighth on average."""
    return len(chunk) + len(chunk) // 8 + 16 if chunk else 0


@dataclass
class _Shard:
    """`state` is JSON: how often the shard has been shrunk, then its floors. It is empty before the first time."""

    number: int
    state: bytes
    chunks: dict[str, list[bytes]]

    @property
    def shrinks_and_floors(self) -> list[int]:
        return orjson.loads(self.state) if self.state else [0] * (1 + len(SEASONS))


def load(store: Store, table: Table, keys: Sequence[int] | np.ndarray | None = None, *, text: bool = False) -> Tally:
    """The whole of a table, or the part that holds these keys."""
    count = store.settings.shards
    numbers = range(count) if keys is None else np.unique(shard_of(np.asarray(keys, np.uint64), count)).tolist()
    parts = PARTS if text else ("rows", "folded")
    floors = np.zeros((count, len(SEASONS)), np.int64)
    shards, pieces = [], []
    for start in range(0, len(numbers), SHARDS_A_READ):
        shards += _read(store, table, numbers[start : start + SHARDS_A_READ], parts)
        for shard in shards[-SHARDS_A_READ:]:
            floors[shard.number] = shard.shrinks_and_floors[1:]
        if keys is not None:
            pieces.append(_join(table, shards, floors).only(keys))
            shards = []
    if keys is None:
        return _join(table, shards, floors)
    rows = np.frombuffer(b"".join(piece.rows.data for piece in pieces), table.dtype)
    folded = np.frombuffer(b"".join(piece.folded.data for piece in pieces), FOLDED)
    return Tally(rows, b"".join(piece.text for piece in pieces), folded, floors)


def keep_within_budget(store: Store, tables: Iterable[Table], used: int) -> None:
    """Shrink the shards that are furthest over their fair size until the rows fit."""
    budget, count = store.settings.memory * ROWS_SHARE, store.settings.shards
    while used > budget:
        sizes = store.redis.hgetall(store.key("sizes"))
        fullness = [
            (int(sizes.get(shard_name(table, shard).encode(), 0)) / (budget * table.share / count), table, shard)
            for table in tables
            for shard in range(count)
        ]
        fullest = sorted((entry for entry in fullness if entry[0] > 1), key=lambda entry: -entry[0])
        for _, table, shard in fullest:
            used = _shrink(store, table, shard, int(budget * table.share / count * SHRINK_TO))
            if used <= budget:
                return
        used = store.counters()["bytes"]


def _shrink(store: Store, table: Table, number: int, size: int) -> int:
    [shard] = _read(store, table, [number], PARTS)
    shrinks, *floors = shard.shrinks_and_floors
    small = shrink(table, _join(table, [shard], np.array([floors])), size)
    chunks = [small.rows.tobytes(), small.text, small.folded.tobytes()]
    name = shard_name(table, number)
    plan = {
        "shard": name,
        "old_floors": shard.state.decode(),
        "new_floors": orjson.dumps([shrinks + 1, *small.floors[0].tolist()]).decode(),
        "lists": [[f"{name}:{part}", len(shard.chunks[part])] for part in PARTS],
        "growth": sum(map(chunk_cost, chunks)) - sum(chunk_cost(c) for part in shard.chunks.values() for c in part),
    }
    return store.run("replace", plan, chunks)


def _read(store: Store, table: Table, numbers: Sequence[int], parts: Sequence[str]) -> list[_Shard]:
    transaction = store.redis.pipeline()
    for number in numbers:
        transaction.hget(store.key("floors"), shard_name(table, number))
        for part in parts:
            transaction.lrange(store.key(f"{shard_name(table, number)}:{part}"), 0, -1)
    replies = iter(transaction.execute())
    return [_Shard(number, next(replies) or b"", {part: next(replies) for part in parts}) for number in numbers]


def _join(table: Table, shards: list[_Shard], floors: np.ndarray) -> Tally:
    rows, text, folded = (b"".join(chunk for shard in shards for chunk in shard.chunks.get(part, ())) for part in PARTS)
    return Tally(np.frombuffer(rows, table.dtype), text, np.frombuffer(folded, FOLDED), floors)

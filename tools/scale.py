"""Count a stream ten times the size of the corpora within a memory budget, and check it against exact counts.

python tools/scale.py BLOGS SURVEY [--rounds 10] [--megabytes 512] [--every 1]
"""

import argparse
import multiprocessing
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from growing_stream import GrowingStream

import saijiki
from saijiki.agents import count
from saijiki.agents.tables import TABLES
from saijiki.models.counts import Counts
from saijiki.models.seasons import SEASONS, season_of
from saijiki.models.tally import FOLDED, Table, shard_of
from saijiki.streams.store.commit import Batch, commit
from saijiki.streams.store.shards import load
from saijiki.streams.store.store import Store

WORKERS, TOP = 2, 1000


def count_share(stream: GrowingStream, number: int, worker: int, url: str, folder: Path, seconds: Any) -> None:
    """Count one worker's posts of a round, and keep every committed count in a file too."""
    posts = list(islice(stream.round(number), worker, None, WORKERS))

    def commit_and_keep(store: Store, batch: Batch, *rest: Any) -> int:
        for table, tally in batch.tallies.items():
            with (folder / f"{table.name}.{worker}").open("ab") as file:
                tally.rows[list(FOLDED.names or ())].astype(FOLDED).tofile(file)
        return commit(store, batch, *rest)

    with saijiki.open(redis=url) as almanac, patch.object(count, "commit", commit_and_keep):
        started = time.process_time()
        almanac.add(posts)
        seconds[worker] = time.process_time() - started


def run_round(stream: GrowingStream, number: int, store: Store, folder: Path) -> float:
    """Sentences a CPU second, the server's included. The server's peak is read from the server itself."""

    def server_seconds() -> float:
        return sum(value for name, value in store.redis.info("cpu").items() if not name.endswith("thread"))

    context = multiprocessing.get_context("fork")
    seconds, sentences, before = context.Array("d", WORKERS), store.counters()["sentences"], server_seconds()
    workers = [
        context.Process(target=count_share, args=(stream, number, worker, store.url, folder, seconds))
        for worker in range(WORKERS)
    ]
    for process in workers:
        process.start()
    for process in workers:
        process.join()
        if process.exitcode:
            raise RuntimeError("a worker failed")
    server = server_seconds() - before
    print(f"  the server took {server / (server + sum(seconds[:])):.0%} of the CPU time")
    return (store.counters()["sentences"] - sentences) / (server + sum(seconds[:]))


def exact(folder: Path, table: Table) -> np.ndarray:
    return np.concatenate([np.fromfile(path, FOLDED) for path in folder.glob(f"{table.name}.*")])


def check(store: Store, folder: Path, table: Table) -> str:
    rows, counts = exact(folder, table), Counts(load(store, table))
    keys, index = np.unique(rows["key"], return_inverse=True)
    cells = index * len(SEASONS) + season_of(rows["month"])
    true = np.bincount(cells, rows["posts"], len(keys) * len(SEASONS)).reshape(-1, len(SEASONS))
    found, floors = counts.find(keys), counts.tally.floors
    least, floor = counts.seasons[found], floors[shard_of(keys, len(floors))]
    most = np.where(least > 0, least + counts.errors[found], floor)
    top = [(least[np.argsort(-true[:, s])[:TOP], s] > 0).mean() for s in range(len(SEASONS))]
    return (
        f"{table.name}: {len(counts.keys):,} of {len(keys):,} keys kept; floors up to {floors.max()}; "
        f"{np.count_nonzero((true < least) | (true > most))} counts out of bounds; "
        f"{np.count_nonzero((true > floor) & (least == 0))} above their floor lost; "
        f"of each season's top {TOP:,}, {', '.join(f'{share:.1%}' for share in top)} kept"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--megabytes", type=int, default=512)
    parser.add_argument("--every", type=int, default=1, help="use only every so many posts")
    options = parser.parse_args()
    posts = [post for post in saijiki.read(options.corpora) if isinstance(post, saijiki.Post)][:: options.every]
    stream = GrowingStream(posts)
    print(f"Heaps' exponents of the corpora: events {stream.event_exponent:.2f}, pairs {stream.pair_exponent:.2f}")
    with (
        tempfile.TemporaryDirectory() as name,
        saijiki.open(Path(name, "store"), memory=options.megabytes << 20) as almanac,
    ):
        folder, store, distinct = Path(name), almanac.store, []
        for number in range(1, options.rounds + 1):
            rate = run_round(stream, number, store, folder)
            print(f"round {number}: {rate:,.0f} sentences a CPU second", flush=True)
            if number in (1, options.rounds):
                distinct.append(np.array([len(np.unique(exact(folder, table)["key"])) for table in TABLES]))
        exponents = np.log(distinct[-1] / distinct[0]) / np.log(options.rounds)
        print(
            "Exponents of the stream:", ", ".join(f"{t.name} {e:.2f}" for t, e in zip(TABLES, exponents, strict=True))
        )
        started = time.perf_counter()
        almanac.refresh()
        status, memory = almanac.status(), store.redis.info("memory")
        print(
            f"{status.posts:,} posts, {status.sentences:,} sentences; "
            f"refresh {time.perf_counter() - started:.1f} s; {status.chains:,} chains"
        )
        print(
            ", ".join(
                f"{field} {memory[field] / 2**20:.0f} MB"
                for field in ("used_memory", "used_memory_peak", "used_memory_rss")
            )
        )
        print(f"allowed: {options.megabytes + 32 * status.posts / 2**20:.0f} MB")
        for table in TABLES:
            print(check(store, folder, table), flush=True)


if __name__ == "__main__":
    main()

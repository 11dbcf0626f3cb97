"""Running the count step over a stream of records without Kafka, in this process or in a pool."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import chain, islice
from multiprocessing.connection import Connection
from typing import NamedTuple

from saijiki.agents.columns import Columns
from saijiki.agents.count import BATCH_CHARACTERS, Counted, count_columns
from saijiki.models.errors import SaijikiError
from saijiki.streams.batches import batches
from saijiki.streams.post import Post, Rejected
from saijiki.streams.store.store import Store

BATCH_RECORDS = 8000
# A batch's rows take about this many bytes a character, and must be a small part of --memory.
BYTES_A_CHARACTER, BATCH_SHARE = 12, 0.02


class _Batch(NamedTuple):
    posts: Columns
    rejected: list[Rejected]


def count_all(store: Store, records: Iterable[Post | Rejected], workers: int) -> Iterator[Counted]:
    """Count the records, yielding after each commit. A stream of one batch never pays for starting a pool."""
    store.journal.rewrite_after_restart()
    size = max(2000, min(BATCH_CHARACTERS, int(store.settings.memory * BATCH_SHARE / BYTES_A_CHARACTER)))
    rest = _batches(records, size)
    opening = list(islice(rest, 2 if workers > 1 else 0))
    if len(opening) < 2:
        yield from (count_columns(store, *batch) for batch in chain(opening, rest))
        return
    lifeline, held = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (lifeline,))
    try:
        yield from _in_pool(pool, store, chain(opening, rest), 2 * workers)
    except BrokenProcessPool as error:
        raise SaijikiError(
            "a worker process died, perhaps short of memory: run the same command again to go on"
        ) from error
    except (KeyboardInterrupt, SystemExit):
        held.close()  # A commit is atomic, so the workers need not finish their batches.
        raise
    finally:
        if sys.version_info < (3, 11, 5):  # Its pool would wait for ever to send a dead worker its batch (gh-94777).
            pool._call_queue._reader.close()  # type: ignore[attr-defined]
        with lifeline, held:
            pool.shutdown(cancel_futures=True)


def _batches(records: Iterable[Post | Rejected], size: int) -> Iterator[_Batch]:
    for some in batches(records, lambda r: len(r.text) if isinstance(r, Post) else 0, size, BATCH_RECORDS):
        posts = Columns.of([record for record in some if isinstance(record, Post)])
        yield _Batch(posts, [record for record in some if isinstance(record, Rejected)])


def _in_pool(pool: ProcessPoolExecutor, store: Store, waiting: Iterable[_Batch], ahead: int) -> Iterator[Counted]:
    flying: deque[tuple[Future[Counted], set[bytes]]] = deque()
    for batch in waiting:
        identities = set(batch.posts.identities)
        # A post's first version is the one that counts, so a batch waits for any earlier one that shares a post.
        while len(flying) >= ahead or any(not identities.isdisjoint(earlier) for _, earlier in flying):
            yield flying.popleft()[0].result()
        # The parent decides when to stop. Workers start in `submit`, and inherit its deafness to Ctrl-C.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            flying.append((pool.submit(_count, store.url, store.prefix, batch), identities))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    yield from (future.result() for future, _ in flying)


def _start_worker(lifeline: Connection) -> None:
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: Connection) -> None:
    lifeline.poll(None)  # Until the parent closes its end, or dies.
    os._exit(1)


@cache
def _store(url: str, prefix: str) -> Store:
    return Store(url, prefix, create=False)


def _count(url: str, prefix: str, batch: _Batch) -> Counted:
    return count_columns(_store(url, prefix), *batch)

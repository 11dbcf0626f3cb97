"""Playing an archive month by month, as if it were a live feed."""

import pickle
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from saijiki.models.seasons import month_of
from saijiki.streams.post import Post

STEP_SECONDS = 0.1
STEP_POSTS = 1000


def paced(posts: Iterable[Post], seconds: float) -> Iterator[list[Post]]:
    """The posts by date, a few at a time, with each month that has any spread over `seconds`."""
    with closing(sqlite3.connect("")) as spool:  # A temporary file, so that an archive need not fit in memory.
        # Of two versions of one post, the archive's first must stay the first even if the other is dated earlier.
        spool.execute("CREATE TABLE posts (identity PRIMARY KEY, month, time, post)")
        spool.executemany(
            "INSERT OR IGNORE INTO posts VALUES (?, ?, ?, ?)",
            ((p.identity(), month_of(p.timestamp), p.timestamp.timestamp(), pickle.dumps(p)) for p in posts),
        )
        spool.execute("CREATE INDEX by_date ON posts (month, time)")
        due = time.monotonic()
        for month, size in spool.execute("SELECT month, count(*) FROM posts GROUP BY month ORDER BY month").fetchall():
            rows = spool.execute("SELECT post FROM posts WHERE month = ? ORDER BY time", [month])
            at_once = min(max(1, round(size * STEP_SECONDS / seconds)), STEP_POSTS)
            while step := [pickle.loads(post) for (post,) in islice(rows, at_once)]:
                time.sleep(max(0.0, due - time.monotonic()))
                yield step
                due += seconds * len(step) / size

"""How fast each reader is beside `replay` on the same posts, and how much memory a huge file takes.

    python tools/bench_readers.py BLOGS SURVEY
    python tools/bench_readers.py BLOGS SURVEY --memory

Speeds are in CPU time, without imports. Replay's is that of reading JSON Lines and counting, in one process: its start,
its server and its refresh are left out, which is to the readers' disadvantage.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import count, cycle, takewhile
from pathlib import Path

import psutil
from archive_writers import WRITERS, json_lines

import saijiki
from saijiki.agents.count import warm_up
from saijiki.streams.post import Post

SAMPLE = {"blogs": 3000, "survey": 15_000}  # posts
HUGE = 10**9  # bytes
STREAMED = ("JSON Lines", "JSON array", "CSV", "WordPress", "Movable Type")


def measure(blogs: Path, survey: Path) -> list[tuple[str, str]]:
    warm_up()
    speeds = [_speeds(_sample(corpus, SAMPLE[name])) for name, corpus in (("blogs", blogs), ("survey", survey))]
    return [
        (f"Reading {name}, blogs and survey", f"{speeds[0][name]:.2f} and {speeds[1][name]:.2f} times `replay`'s speed")
        for name in speeds[0]
    ]


def measure_memory(blogs: Path) -> Iterator[tuple[str, str]]:
    posts = _sample(blogs, SAMPLE["blogs"])
    for name in STREAMED:
        with tempfile.TemporaryDirectory() as folder:
            yield f"Peak memory of `posts` on 1 GB of {name}", _peak_memory(name, Path(folder, "huge"), posts)


def _sample(corpus: Path, size: int) -> list[Post]:
    posts = [record for record in saijiki.read([corpus]) if isinstance(record, Post)]
    return posts[:: max(1, len(posts) // size)]


def _speeds(posts: list[Post]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        json_lines(clean := Path(folder, "clean"), enumerate(posts))
        with saijiki.open(Path(folder, "store")) as almanac:
            almanac.add(posts[:1])
            started = time.process_time()
            almanac.add(saijiki.read([clean]))
            replay = time.process_time() - started
        speeds = {}
        for name, write in WRITERS.items():
            if name != "Parquet" or find_spec("pyarrow"):
                write(path := Path(folder, name), enumerate(posts))
                speeds[name] = replay / _reading_seconds(path, len(posts))
        return speeds


def _reading_seconds(path: Path, expected: int) -> float:
    next(saijiki.read([path]))
    started = time.process_time()
    found = sum(isinstance(record, Post) for record in saijiki.read([path]))
    if found < 0.99 * expected:  # A few posts are only a URL, or code.
        raise RuntimeError(f"{path.name} gave {found} of {expected} posts")
    return time.process_time() - started


def _peak_memory(name: str, path: Path, posts: list[Post]) -> str:
    WRITERS[name](path, takewhile(lambda _: path.stat().st_size < HUGE, zip(count(), cycle(posts))))
    command = [str(Path(sys.executable).with_name("saijiki")), "posts", str(path), "--format", "json"]
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        return f"{peak / 1e6:.0f} MB ({process.stderr.read().strip()})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blogs", type=Path)
    parser.add_argument("survey", type=Path)
    parser.add_argument("--memory", action="store_true", help="write and read files of 1 GB")
    given = parser.parse_args()
    for what, figure in measure_memory(given.blogs) if given.memory else measure(given.blogs, given.survey):
        print(f"{what}: {figure}", flush=True)

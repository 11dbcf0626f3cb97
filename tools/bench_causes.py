"""What causes add to a replay, and how long their lists take.

python tools/bench_causes.py BLOGS SURVEY
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import psutil

import saijiki
from saijiki.agents.causes import SHIPPED, CauseStudy
from saijiki.agents.chains import Chains
from saijiki.agents.count import warm_up

# The two stores take turns, this many posts at a time, so that a busy spell slows both alike.
TURN = {"blogs": 2000, "survey": 20_000}


def cpu_seconds(
    almanac: saijiki.Almanac, work: Callable[..., object], *arguments: object, causes: bool = True
) -> float:
    """The CPU time of this process and of the store's server."""
    server = psutil.Process(almanac.store.redis.info()["process_id"])
    with ExitStack() as stack:
        if not causes:
            stack.enter_context(patch("saijiki.agents.count.tally_causes", lambda *_: {}))
            stack.enter_context(patch("saijiki.agents.learn.subjects", lambda: {"chain": Chains()}))
        started = time.process_time() + sum(server.cpu_times()[:2])
        work(*arguments)
        return time.process_time() + sum(server.cpu_times()[:2]) - started


def slowdown(corpus: Path, turn: int, full: saijiki.Almanac, bare: saijiki.Almanac) -> float:
    """Reading, counting and the closing refresh, with causes against without."""
    stores, spent = [(full, True), (bare, False)], {True: 0.0, False: 0.0}
    records, reading = iter(saijiki.read([corpus])), 0.0
    while True:
        started = time.process_time()
        posts = list(islice(records, turn))
        reading += time.process_time() - started
        if not posts:
            break
        stores.reverse()  # Whichever goes first pays for meeting new words.
        for almanac, causes in stores:
            spent[causes] += cpu_seconds(almanac, almanac.add, posts, causes=causes)
    for almanac, causes in stores:
        spent[causes] += cpu_seconds(almanac, almanac.refresh, causes=causes)
    return (reading + spent[True]) / (reading + spent[False]) - 1


def measure(blogs: Path, survey: Path) -> list[tuple[str, str]]:
    warm_up()
    with (
        tempfile.TemporaryDirectory() as folder,
        saijiki.open(folder) as full,
        saijiki.open(folder, prefix="bare") as bare,
    ):
        with saijiki.open(folder, prefix="warm") as warm:
            warm.add(islice(saijiki.read([blogs]), 100))
            warm.refresh()
        figures = [
            (f"What causes add to the CPU time of `replay`, {name}", f"{slowdown(corpus, TURN[name], full, bare):.1%}")
            for name, corpus in (("blogs", blogs), ("survey", survey))
        ]
        works: dict[str, Callable[[], object]] = {
            "Causes' part of a refresh": lambda: CauseStudy(full.store).rank(SHIPPED.model(), {}),
            "All listed causes": full.causes,
            "The causes and effects of コロナ, with examples": lambda: full.causes("コロナ"),
            "Causes as of 2019-12": lambda: full.causes(as_of="2019-12"),
            "Causes by the thresholds": lambda: full.causes(method="threshold"),
            "Causes by the SVM": lambda: full.causes(method="svm"),
        }
        return figures + [(f"{what}, both corpora", f"{cpu_seconds(full, work):.2f} s") for what, work in works.items()]


if __name__ == "__main__":
    for what, figure in measure(*map(Path, sys.argv[1:])):
        print(f"{what}: {figure}")

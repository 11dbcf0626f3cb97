"""How fast `saijiki replay` runs beside the floor, and how long a refresh of the full store takes.

python tools/bench_replay.py BLOGS SURVEY
"""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import redis
from floor import floor_seconds

import saijiki
from saijiki.streams.store.server import embedded

SAIJIKI = Path(sys.executable).with_name("saijiki")


@dataclass(frozen=True)
class Run:
    """Seconds and bytes. `cpu` and `memory` take in every process, the server too."""

    wall: float
    cpu: float
    server_cpu: float
    memory: int


def replay(corpus: Path, folder: Path, workers: int) -> Run:
    with embedded(folder) as url, redis.Redis.from_url(url) as client:
        server = psutil.Process(client.info()["process_id"])
        command = [SAIJIKI, "replay", corpus, "--data", folder, "--workers", str(workers)]
        started, before, memory = time.perf_counter(), _children_cpu(), 0
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    memory = max(memory, sum(p.memory_info().rss for p in (server, process, *process.children(True))))
                time.sleep(0.1)
        if process.returncode:
            raise RuntimeError(f"replay exited with {process.returncode}")
        server_cpu = sum(server.cpu_times()[:4])
        return Run(time.perf_counter() - started, _children_cpu() - before + server_cpu, server_cpu, memory)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def refresh_seconds(folder: Path) -> float:
    """The second of two refreshes, as a running learner's would be."""
    with saijiki.open(folder) as almanac:
        for number in range(2):
            almanac.add([{"timestamp": "2024-08-01", "text": f"窓を閉めて冷房をつけた。{number}"}])
            started = time.perf_counter()
            almanac.refresh()
        return time.perf_counter() - started


def measure(blogs: Path, survey: Path) -> list[tuple[str, str]]:
    figures = []
    with tempfile.TemporaryDirectory() as temporary:
        for name, corpus in (("blogs", blogs), ("survey", survey)):
            texts = [post.text for post in saijiki.read([corpus]) if isinstance(post, saijiki.Post)]
            floor, sentences = floor_seconds(texts)
            one, two = (replay(corpus, Path(temporary, f"{name}{workers}"), workers) for workers in (1, 2))
            figures += [
                (f"Floor, {name}", f"{sentences / floor:,.0f} sentences/s"),
                (f"`replay`, {name}, one worker", f"{floor / one.cpu:.2f} of the floor"),
                (f"`replay`, {name}, two workers", f"{floor / two.cpu:.2f} of the floor, in {two.wall:.0f} s"),
                (f"Two workers against one, {name}, wall time", f"{one.wall / two.wall:.2f} times"),
                (f"Redis's share of replay CPU, {name}", f"{two.server_cpu / two.cpu:.0%}"),
                (f"Peak memory of all processes, {name}", f"{two.memory / 2**30:.2f} GB"),
            ]
        replay(survey, Path(temporary, "blogs2"), 2)
        return [*figures, ("A refresh of both corpora", f"{refresh_seconds(Path(temporary, 'blogs2')):.1f} s")]


if __name__ == "__main__":
    for what, figure in measure(*map(Path, sys.argv[1:])):
        print(f"{what}: {figure}")

"""A Kafka worker's speed beside the floor, its memory under a backlog, its latency, and how soon another takes over.

python tools/bench_kafka.py BLOGS SURVEY

CPU time runs from the worker's start to the last commit, and takes in its learner and Redis (with AOF), not the broker.
The floor is timed on every tenth post and scaled by characters. Of the survey, every third post is used.
"""

import signal
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import orjson
import psutil
from floor import floor_seconds
from kafka import KafkaProducer
from rig import Broker, RedisServer, Worker, wait_for

import saijiki
from saijiki import Post
from saijiki.publish import publish
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.topics import POSTS, Topics
from saijiki.streams.store.store import Store

Figure = tuple[str, str]
POSTS_A_SECOND, LIVE_SECONDS = 200, 20
FLOOR_EVERY, SURVEY_EVERY = 10, 3


class Site:
    """A posts topic and a Redis of its own."""

    def __init__(self, stack: ExitStack, broker: Broker, folder: Path) -> None:
        self.name, self.cluster = folder.name, Cluster(broker.hosts, folder.name)
        self.redis = stack.enter_context(closing(RedisServer(folder)))
        self.store = stack.enter_context(closing(Store(self.redis.url)))
        self.producer = stack.enter_context(closing(KafkaProducer(bootstrap_servers=broker.hosts)))
        with closing(Topics(self.cluster)) as topics:
            self.topic = topics.ensure([POSTS])[POSTS]
        self.workers: list[Worker] = []
        self._stack = stack

    def start_worker(self) -> Worker:
        options = ["--kafka", self.cluster.hosts, "--topic-prefix", self.cluster.prefix, "--redis", self.redis.url]
        worker = Worker(self.redis.folder / f"worker-{len(self.workers)}.log", options)
        self.workers.append(self._stack.enter_context(closing(worker)))
        return worker

    def offsets(self) -> list[int]:
        """They move in the same commit as the counts."""
        self.workers[-1].check()
        offsets = self.store.offsets()
        return [offsets.get(self.topic.place(number), 0) for number in range(self.topic.partitions)]

    def send(self, post: Post, partition: int) -> None:
        self.producer.send(self.topic.name, orjson.dumps(post.to_json()), partition=partition)


def drain_backlog(site: Site, posts: Sequence[Post]) -> Iterator[Figure]:
    sample = [post.text for post in posts[::FLOOR_EVERY]]
    floor = floor_seconds(sample)[0] * sum(len(post.text) for post in posts) / sum(map(len, sample))
    messages = publish(site.cluster, posts).posts
    worker = site.start_worker()
    worker.wait_to_join()
    processes = {"counting": worker.process, "learner": worker.process.children()[0], "Redis": site.redis.process}
    peaks, learner_peak = [0] * 4, 0
    while (done := sum(site.offsets())) < messages:
        quarter = 4 * done // messages
        peaks[quarter] = max(peaks[quarter], worker.process.memory_info().rss)
        learner_peak = max(learner_peak, processes["learner"].memory_info().rss)
        time.sleep(0.1)
    seconds = {name: _cpu_seconds(process) for name, process in processes.items()}
    total = sum(seconds.values())
    shares = ", ".join(f"{name} {part / total:.0%}" for name, part in seconds.items())
    yield f"One Kafka worker plus Redis, {site.name}", f"{floor / total:.2f} of the floor ({shares})"
    quarters = ", ".join(f"{peak / 2**20:.0f}" for peak in peaks)
    yield (
        f"A worker's peak memory in each quarter of a backlog, {site.name}",
        f"{quarters} MB; its learner, which loads the store, {learner_peak / 2**20:.0f} MB",
    )


def latency(site: Site, posts: Iterator[Post]) -> Figure:
    """From when each post was due to be sent until the store shows its offset."""
    count, first = POSTS_A_SECOND * LIVE_SECONDS, np.array(site.offsets())
    numbers = np.arange(count)
    rounds, partitions = np.divmod(numbers, len(first))
    due, seen = time.monotonic() + numbers / POSTS_A_SECOND, np.full(count, np.inf)

    def send() -> None:
        for when, partition in zip(due, partitions.tolist(), strict=True):
            time.sleep(max(0, when - time.monotonic()))
            site.send(next(posts), partition)

    def all_seen() -> bool:
        counted = (site.offsets() - first)[partitions] > rounds
        seen[counted & np.isinf(seen)] = time.monotonic()
        return counted.all()

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send)
        wait_for(all_seen, "the posts to be counted", every=0.01)
        sending.result()
    median, slow = np.percentile(seen - due, [50, 99])
    what = f"From publishing to counted, at {POSTS_A_SECOND} blog posts/s into a full store"
    return what, f"{slow:.2f} s at the 99th percentile, {median:.2f} s at the median"


def takeover(site: Site, posts: Iterator[Post]) -> Figure:
    site.start_worker().wait_to_join()
    site.workers[0].wait_to_log("Counting partitions", 2)
    before, killed = np.array(site.offsets()), time.monotonic()
    site.workers[0].stop(signal.SIGKILL)
    for partition in range(len(before)):
        site.send(next(posts), partition)
    wait_for(lambda: (site.offsets() > before).all(), "every partition to be counted")
    return "From kill -9 of a worker to its partitions being counted", f"{time.monotonic() - killed:.1f} s"


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


def _posts(corpus: Path, every: int = 1) -> list[Post]:
    return list(islice((record for record in saijiki.read([corpus]) if isinstance(record, Post)), 0, None, every))


def measure(blogs: Path, survey: Path) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder, closing(Broker(Path(folder, "kafka"))) as broker:
        with ExitStack() as stack:
            site, posts = Site(stack, broker, Path(folder, "blogs")), _posts(blogs)
            mixed = cycle(np.random.default_rng(1).permutation(len(posts)))
            unseen = (replace(posts[i], entry_key=f"live {n}") for n, i in enumerate(mixed))
            figures = [*drain_backlog(site, posts), latency(site, unseen), takeover(site, unseen)]
        with ExitStack() as stack:
            site = Site(stack, broker, Path(folder, "survey"))
            return [*figures, *drain_backlog(site, _posts(survey, SURVEY_EVERY))]


if __name__ == "__main__":
    for what, figure in measure(*map(Path, sys.argv[1:])):
        print(f"{what}: {figure}")

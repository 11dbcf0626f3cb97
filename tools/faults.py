"""Break a running pipeline at random, and check that its counts still equal those of a plain replay.

python tools/faults.py PATH... [--posts 100000] [--faults 56] [--seed 1]
"""

import argparse
import os
import random
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import count, islice
from pathlib import Path

from rig import Broker, RedisServer, Worker, wait_for

import saijiki
from saijiki.agents import learn
from saijiki.agents.digest import digest
from saijiki.publish import publish
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.topics import POSTS, Topics
from saijiki.streams.post import Post
from saijiki.streams.readers import ReadOptions, read
from saijiki.streams.store.store import Store

LEADS, FOLLOWS, JOINED = "This worker is the learner", "Another process is now the learner", "Counting partitions"


class Pipeline:
    """Two workers on a Redis of their own, and beside them a store that replays whatever is published."""

    def __init__(self, stack: ExitStack, broker: Broker, folder: Path, prefix: str, seed: int) -> None:
        self.broker, self.cluster, self.random = broker, Cluster(broker.hosts, prefix), random.Random(seed)
        self._stack, self._logs = stack, (folder / f"worker-{number}.log" for number in count())
        self.redis = stack.enter_context(closing(RedisServer(folder / "redis")))
        self.store = stack.enter_context(closing(Store(self.redis.url)))
        self._replay = stack.enter_context(saijiki.open(folder / "replay"))
        self.workers: list[Worker] = []
        for worker in [self.add_worker(), self.add_worker()]:
            worker.wait_to_join()

    def add_worker(self) -> Worker:
        options = ["--kafka", self.broker.hosts, "--topic-prefix", self.cluster.prefix, "--redis", self.redis.url]
        self.workers.append(self._stack.enter_context(closing(Worker(next(self._logs), options))))
        return self.workers[-1]

    def stop_worker(self, worker: Worker, how: signal.Signals) -> int:
        self.workers.remove(worker)
        return worker.stop(how)

    def publish(self, posts: Sequence[Post]) -> None:
        publish(self.cluster, posts)
        self._replay.add(posts)

    @contextmanager
    def mid_batch(self, posts: Sequence[Post]) -> Iterator[Worker]:
        """Publish, and give a worker that has fetched some of the posts and cannot yet have committed them."""
        self.redis.client.client_pause(600_000, all=False)
        try:
            self.publish(posts)
            yield self.random.choice(wait_for(self._held_up, "a worker to start on a batch"))
        finally:
            self.redis.client.client_unpause()

    def dawdle(self) -> None:
        """Let a batch get some of the way, or all of it."""
        time.sleep(self.random.choice([0, 0.005, 0.02, 0.1]) * self.random.random())

    def learner(self) -> Worker:
        def leader() -> Worker | None:
            leaders = [worker for worker in self.workers if worker.log().rfind(LEADS) > worker.log().rfind(FOLLOWS)]
            return leaders[0] if len(leaders) == 1 else None

        return wait_for(leader, "exactly one learner")

    def drain(self) -> int:
        """Wait until every message is counted, with no worker having exited. Returns how many they are."""
        with closing(wait_for(lambda: Topics(self.cluster), "the broker")) as topics:
            topic = wait_for(lambda: topics.find([POSTS]), "the topic")[POSTS]
            messages = sum(map(len, wait_for(lambda: topics.extents(topic), "the partitions' leaders")))

        def counted() -> bool:
            self._check_workers()
            offsets = self.store.offsets()
            return sum(offsets.get(topic.place(number), 0) for number in range(topic.partitions)) == messages

        wait_for(counted, "the workers to catch up")
        return messages

    def verify(self) -> None:
        messages, counters = self.drain(), self.store.counters()
        ours, replayed = digest(self.store), digest(self._replay.store)
        assert ours == replayed, (
            f"these differ from a replay: {[name for name in ours if ours[name] != replayed[name]]}"
        )
        # The record of seen posts would hide a message that was committed twice, but this sum would not.
        assert counters["posts"] + counters["duplicates"] == messages, "a message was not committed exactly once"
        assert not any(row["lost"] for row in lag.recorded(self.store))

    def verify_chains(self) -> None:
        """Left alone, the workers' learner comes to the same list as a replay."""
        posts = self.store.counters()["posts"]
        wait_for(lambda: self.learner() and learn.state(self.store)["posts"] == posts, "a refresh", seconds=900)
        self._replay.refresh()
        with saijiki.open(redis=self.redis.url) as almanac:
            ours, replayed = ([(c.first, c.then, c.class_) for c in a.chains().items] for a in (almanac, self._replay))
        assert sorted(ours) == sorted(replayed), "the chains differ from those of a replay"

    def _check_workers(self) -> None:
        for worker in self.workers:
            worker.check()

    def _held_up(self) -> list[Worker]:
        self._check_workers()
        clients = self.redis.client.client_list()
        waiting = {client["addr"] for client in clients if "b" in client["flags"] and client["cmd"] == "evalsha"}
        return [
            worker
            for worker in self.workers
            if any("{}:{}".format(*c.laddr) in waiting for c in worker.process.net_connections())
        ]


def kill_a_worker(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    with pipeline.mid_batch(posts) as worker:
        pass
    pipeline.dawdle()
    pipeline.stop_worker(worker, signal.SIGKILL)
    pipeline.add_worker().wait_to_join()


def freeze_a_worker(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    """It wakes holding a batch that the other worker has counted meanwhile."""
    with ExitStack() as freeze:
        with pipeline.mid_batch(posts) as worker:
            freeze.enter_context(worker.frozen())
        joins = worker.log().count(JOINED)
        pipeline.drain()
    worker.wait_to_log(JOINED, joins + 1)


def join_and_leave(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    newcomer = pipeline.add_worker()
    newcomer.wait_to_log("Joining")
    half = len(posts) // 2
    for first in range(0, half, step := max(1, half // 10)):  # Through the rebalance.
        pipeline.publish(posts[first : min(first + step, half)])
        time.sleep(0.2)
    newcomer.wait_to_join()
    with pipeline.mid_batch(posts[half:]) as worker:
        worker.process.terminate()
    pipeline.workers.remove(worker)
    assert worker.wait() == 0, worker.log()


def kill_redis(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    pipeline.redis.journal()
    with pipeline.mid_batch(posts):
        pass
    pipeline.dawdle()
    pipeline.redis.stop(signal.SIGKILL)
    time.sleep(1)
    pipeline.redis.start()


def lose_commits(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    """Redis comes back without commits that it had acknowledged, as after a power cut."""
    journal = pipeline.redis.journal()
    before = pipeline.redis.written()
    pipeline.publish(posts)
    pipeline.drain()
    after = pipeline.redis.written()
    pipeline.redis.stop(signal.SIGKILL)
    os.truncate(journal, before + pipeline.random.randrange((after - before) // 2))
    pipeline.redis.start()
    pipeline.drain()
    pipeline.redis.journal()
    pipeline.redis.stop()  # A half commit left in the file would show only after a second restart.
    pipeline.redis.start()


def restart_the_broker(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    with pipeline.mid_batch(posts):
        pipeline.broker.stop(pipeline.random.choice([signal.SIGTERM, signal.SIGKILL]))
    pipeline.broker.start()


def kill_the_learner(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    leader = pipeline.learner()
    pipeline.publish(posts)
    pipeline.dawdle()
    pipeline.workers.remove(leader)
    leader.close()
    pipeline.add_worker().wait_to_join()
    pipeline.learner()


def publish_twice(pipeline: Pipeline, posts: Sequence[Post]) -> None:
    pipeline.publish(posts)
    pipeline.publish(posts)


FAULTS: list[Callable[[Pipeline, Sequence[Post]], None]] = [
    kill_a_worker,
    freeze_a_worker,
    join_and_leave,
    kill_redis,
    lose_commits,
    restart_the_broker,
    kill_the_learner,
    publish_twice,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--faults", type=int, default=7 * len(FAULTS))
    parser.add_argument("--verify-every", type=int, default=4, help="faults; those in between may overlap")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    records = read(arguments.paths, ReadOptions())
    posts = list(islice((record for record in records if isinstance(record, Post)), arguments.posts))
    faults = [FAULTS[number % len(FAULTS)] for number in range(arguments.faults)]
    random.Random(arguments.seed).shuffle(faults)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        broker = stack.enter_context(closing(Broker(folder / "kafka")))
        pipeline = Pipeline(stack, broker, folder, "saijiki", arguments.seed)
        for number, fault in enumerate(faults, 1):
            started = time.monotonic()
            fault(pipeline, posts[len(posts) * (number - 1) // len(faults) : len(posts) * number // len(faults)])
            if verified := number % arguments.verify_every == 0 or number == len(faults):
                pipeline.verify()
            verdict = "  equal to replay" if verified else ""
            print(f"{number:3} {fault.__name__:20} {time.monotonic() - started:5.1f} s{verdict}", flush=True)
        pipeline.verify_chains()
        counters = pipeline.store.counters()
    print(dict(Counter(fault.__name__ for fault in faults)))
    print(f"{len(faults)} faults: {counters['posts']:,} posts and {counters['duplicates']:,} repeats, as in a replay")


if __name__ == "__main__":
    main()

import uuid
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files

import pytest
from rig import Worker

import saijiki
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.kafka.topics import Topics


class Site:
    """Topics and a store with a prefix of their own, and the workers between them."""

    def __init__(self, stack, broker, redis_url, folder):
        self.prefix = f"test-{uuid.uuid4().hex[:12]}"
        self.cluster, self.folder, self.workers, self._stack = Cluster(broker.hosts, self.prefix), folder, [], stack
        self.posts, self.labels, self.chains, self.rejected = map(
            self.cluster.topic, ("posts", "labels", "chains", "rejected")
        )
        self.almanac = stack.enter_context(saijiki.open(redis=redis_url, prefix=self.prefix))
        self.topics = stack.enter_context(closing(Topics(self.cluster)))
        self.kafka_options = ["--kafka", broker.hosts, "--topic-prefix", self.prefix]
        self.store_options = ["--redis", redis_url, "--prefix", self.prefix]

    def start_worker(self, *options):
        log = self.folder / f"worker-{uuid.uuid4().hex}.log"
        worker = Worker(log, [*self.kafka_options, *self.store_options, *options])
        self.workers.append(self._stack.enter_context(closing(worker)))
        worker.wait_to_join()
        return worker

    def wait_for(self, condition, what):
        return self.workers[-1].wait_for(condition, what)

    def drain(self):
        def drained():
            return all(row["offset"] == row["end"] for row in lag.measured(self.cluster, self.almanac.store))

        self.wait_for(drained, "the worker to catch up")

    @contextmanager
    def counting(self, posts=0, duplicates=0, rejected=0):
        """What is produced inside must add exactly this much to the store."""
        before = self.almanac.store.counters()
        yield
        self.drain()
        after, expected = (
            self.almanac.store.counters(),
            {"posts": posts, "duplicates": duplicates, "rejected": rejected},
        )
        assert {name: after[name] - before[name] for name in expected} == expected


@pytest.fixture
def site(broker, redis_url, tmp_path):
    """With no topics and no worker yet."""
    with ExitStack() as stack:
        yield Site(stack, broker, redis_url, tmp_path)


@pytest.fixture(scope="module")
def live(broker, redis_url, tmp_path_factory):
    """With one worker, which has to outlive every test of the module."""
    with ExitStack() as stack:
        site = Site(stack, broker, redis_url, tmp_path_factory.mktemp("live"))
        site.start_worker("--group", site.prefix)
        yield site


@pytest.fixture(scope="session")
def sample_posts():
    return list(saijiki.read([str(files("saijiki") / "data" / "sample.jsonl")]))

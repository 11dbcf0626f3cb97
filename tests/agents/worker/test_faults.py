"""After each fault, every count equals that of a plain replay. tools/faults.py is the long version."""

import signal
from contextlib import ExitStack

import pytest
from faults import FAULTS, Pipeline, publish_twice
from kafka_clients import post

from saijiki.streams.post import parse_post

SEED = 1


@pytest.fixture(scope="module")
def pipeline(broker, redis_url, tmp_path_factory):  # redis_url skips the tests where there is no redis-server.
    with ExitStack() as stack:
        yield Pipeline(stack, broker, tmp_path_factory.mktemp("faults"), "faults", SEED)


@pytest.mark.parametrize("fault", FAULTS)
def test_every_count_equals_a_replay_after(fault, pipeline, sample_posts):
    posts, before = sample_posts[FAULTS.index(fault) :: len(FAULTS)], pipeline.store.counters()
    fault(pipeline, posts)
    pipeline.verify()
    after = pipeline.store.counters()
    assert after["posts"] - before["posts"] == len(posts)
    assert after["duplicates"] - before["duplicates"] == (len(posts) if fault is publish_twice else 0)


def test_the_learner_still_works_and_the_chains_equal_a_replay(pipeline):
    pipeline.verify_chains()


def test_sigterm_finishes_the_batch(pipeline):
    assert pipeline.stop_worker(pipeline.workers[0], signal.SIGTERM) == 0
    before = pipeline.store.counters()["posts"]
    with pipeline.mid_batch([parse_post(post("last"))]) as only_worker:
        only_worker.process.terminate()
    assert only_worker.wait() == 0
    assert pipeline.store.counters()["posts"] == before + 1

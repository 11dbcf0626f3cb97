"""What happens to topics and workers over their lives."""

import json
import signal

import psutil
from click.testing import CliRunner
from kafka import TopicPartition
from kafka_clients import admin, consume, kcat, post, producer
from rig import wait_for

from saijiki.cli import main
from saijiki.streams.kafka import lag
from saijiki.streams.kafka.cluster import MAX_MESSAGE_BYTES
from saijiki.streams.kafka.topics import PARTITIONS, POSTS


def posts(name, count):
    return [post((name, n)) for n in range(count)]


def test_posts_that_retention_deleted_are_reported_loudly(site, broker):
    def status(*options):
        return json.loads(
            CliRunner().invoke(main, ["status", *site.store_options, *options, "--format", "json"]).stdout
        )

    heartbeat = site.folder / "heartbeat"
    worker = site.start_worker("--heartbeat-file", heartbeat)
    with site.counting(posts=5):
        kcat(broker, "-P", "-t", site.posts, "-p", 3, lines=posts("early", 5))
    assert site.wait_for(heartbeat.exists, "a heartbeat")
    children = worker.process.children()
    assert worker.stop(signal.SIGTERM) == 0
    assert children and not any(child.is_running() for child in children)

    kcat(broker, "-P", "-t", site.posts, "-p", 3, lines=posts("late", 10))
    assert status(*site.kafka_options)["lag"] == 10
    with admin(broker) as client:
        client.delete_records({TopicPartition(site.posts, 3): 12})
    with site.counting(posts=3, rejected=1):
        worker = site.start_worker()
    loss = "retention deleted 7 messages (offsets 5 to 11)"
    assert "ERROR DATA LOST" in worker.log() and loss in worker.log()
    assert [loss in notice["cause"] for _, notice in consume(broker, site.rejected)] == [True]
    assert loss in status()["rejections"][0]["cause"]
    site.wait_for(lambda: sum(row["lost"] for row in status()["partitions"]) == 7, "status to show the loss")


def test_an_existing_topic_is_used_as_it_is_whatever_it_lets_in(site, broker):
    limit = 2 * MAX_MESSAGE_BYTES
    with admin(broker) as client:
        client.create_topics({site.posts: {"configs": {"max.message.bytes": str(limit)}}}, wait_for_metadata=True)
    with site.counting(posts=1, rejected=1), producer(broker, max_request_size=limit) as client:
        client.send(site.posts, post("huge", title="x" * MAX_MESSAGE_BYTES)).get(60)
        client.send(site.posts, post("small")).get(60)
        site.start_worker()
    [(_, notice)] = consume(broker, site.rejected)
    assert "larger than the limit of 16 MB" in notice["cause"] and notice["truncated"]
    assert site.topics.find([POSTS])[POSTS].partitions == 1


def test_the_holes_of_a_compacted_topic_are_no_loss(site, broker):
    def compacted():
        """Only a segment that is no longer written to is cleaned."""
        kcat(broker, "-P", "-t", site.posts, "-k", "repeat", lines=[post("repeat")])
        return [key for key, _ in consume(broker, site.posts)].count("edited") == 1

    settings = {"cleanup.policy": "compact", "segment.ms": "1", "min.cleanable.dirty.ratio": "0"}
    with admin(broker) as client:
        client.create_topics({site.posts: {"configs": settings}}, wait_for_metadata=True)
    keys = ["edited", "edited", "kept", "edited", "edited"]
    kcat(broker, "-P", "-t", site.posts, "-K", "|", lines=[f"{key}|".encode() + post(n) for n, key in enumerate(keys)])
    wait_for(compacted, "compaction", every=0.5)
    worker = site.start_worker()
    site.drain()
    status = site.almanac.status()
    assert (status.posts, status.rejected) == (3, 0) and "DATA LOST" not in worker.log()


def test_a_topic_that_was_deleted_is_created_again_and_read_from_its_start(live, broker):
    with live.counting(posts=5):
        kcat(broker, "-P", "-t", live.posts, "-p", 0, lines=posts("first life", 5))
    with admin(broker) as client:
        client.delete_topics([live.posts])
    live.workers[0].wait_to_log("was deleted and created again")
    assert live.topics.find([POSTS])[POSTS].partitions == PARTITIONS[POSTS]
    with live.counting(posts=3, duplicates=5):  # Past the old offset.
        kcat(broker, "-P", "-t", live.posts, "-p", 0, lines=posts("second life", 3) + posts("first life", 5))
    assert not any(row["lost"] for row in lag.recorded(live.almanac.store))


def test_added_partitions_are_counted(live, broker):
    with admin(broker) as client:
        client.create_partitions({live.posts: 13})
    live.wait_for(lambda: live.topics.find([POSTS])[POSTS].partitions == 13, "the partition")
    with live.counting(posts=2):
        kcat(broker, "-P", "-t", live.posts, "-p", 12, lines=posts("added", 2))


def test_a_killed_learner_is_replaced_and_a_killed_worker_leaves_none_behind(site):
    worker = site.start_worker()
    [first] = worker.process.children()
    first.kill()
    [second] = site.wait_for(lambda: [child for child in worker.process.children() if child != first], "a learner")
    worker.wait_to_log("This worker is the learner")
    worker.stop(signal.SIGKILL)

    def gone():
        try:
            return second.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_for(gone, "the learner to follow its worker")

"""The worker has its tests in tests/agents/worker."""

import random
import socket
import threading
from contextlib import ExitStack

import pytest
from kafka_clients import admin, consume, post
from rig import wait_for

import saijiki
from saijiki.models.errors import SaijikiError
from saijiki.publish import BATCH_POSTS, publish
from saijiki.streams.kafka import clients, producer
from saijiki.streams.kafka.cluster import Cluster
from saijiki.streams.post import parse_post


@pytest.fixture
def kafka(broker, prefix):
    return "--kafka", broker.hosts, "--topic-prefix", prefix, "--format", "json"


def test_a_message_holds_the_post_as_it_was_read(run, kafka, broker, prefix, sample):
    posts = {post.identity().hex(): post for post in saijiki.read([sample])}
    assert run("publish", sample, *kafka).rows == [{"posts": len(posts), "rejected": 0, "skipped": {}}]
    assert {key: parse_post(value) for key, value in consume(broker, f"{prefix}.posts")} == posts


def test_paced_months_arrive_in_order_of_date(run, kafka, broker, prefix):
    with admin(broker) as client:
        client.create_topics([f"{prefix}.posts"], wait_for_metadata=True)
    lines = b"\n".join(post(month, timestamp=f"2024-{month:02}-01") for month in (9, 3, 1, 5, 4, 2))
    run("publish", "-", *kafka, "--from", "2024-02", "--to", "2024-05", "--pace", "0.01", input=lines)
    assert [value["source"] for _, value in consume(broker, f"{prefix}.posts")] == ["2", "3", "4", "5"]


def test_bad_records_and_posts_too_large_for_the_topic_are_rejected_and_the_rest_sent(run, kafka, broker, prefix):
    with admin(broker) as client:
        client.create_topics({f"{prefix}.posts": {"configs": {"max.message.bytes": "2000"}}}, wait_for_metadata=True)
    large = post("large", text=random.Random(1).randbytes(5000).hex(), url="https://blog.example/large")
    lines = [post(1), b"{", large, post("draft", draft=True), post(2)]
    result = run("publish", "-", *kafka, input=b"\n".join(lines), status=1)
    assert result.rows == [{"posts": 2, "rejected": 2, "skipped": {"draft": 1}}]
    assert "blog.example/large" in result.stderr and "max.message.bytes" in result.stderr
    assert [value["source"] for _, value in consume(broker, f"{prefix}.posts")] == ["1", "2"]


def test_only_acknowledged_posts_are_reported(broker, prefix, monkeypatch):
    def records():
        yield from (parse_post(post(n)) for n in range(BATCH_POSTS))
        monkeypatch.setattr(producer, "DELIVERY_SECONDS", -4)  # What is left is a second to flush.
        freeze.enter_context(broker.frozen())
        yield parse_post(post("unacknowledged"))

    threads = set(threading.enumerate())
    report = f"did not acknowledge.*{BATCH_POSTS:,} posts were acknowledged"
    with ExitStack() as freeze, pytest.raises(SaijikiError, match=report):
        publish(Cluster(broker.hosts, prefix), records())
    wait_for(lambda: not [t for t in set(threading.enumerate()) - threads if "network" in t.name], "the sender to end")


def test_status_says_when_the_topics_are_missing(run, kafka, diary, prefix):
    assert f"no topic {prefix}.posts" in run("status", *diary, *kafka).stderr


def test_an_absent_broker_is_one_line(run, sample, monkeypatch):
    monkeypatch.setattr(clients, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hosts = "{}:{}".format(*deaf.getsockname())
        [line] = run("publish", sample, "--kafka", hosts, status=1).stderr.splitlines()
    assert f"cannot connect to Kafka at {hosts}" in line


@pytest.mark.parametrize("options", [[], ["--kafka", "kafka://me:hunter2@host"]])
def test_missing_or_bad_hosts_are_wrong_usage(run, sample, options):
    assert "hunter2" not in run("publish", sample, *options, status=2).output

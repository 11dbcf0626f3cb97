import json
import signal
import subprocess
from contextlib import closing

import pytest
from click.testing import CliRunner
from feed_server import FeedServer, Reply, conditional, rss
from kafka import KafkaConsumer, TopicPartition
from rig import SAIJIKI, Service, Worker, wait_for

from saijiki.cli import main
from saijiki.streams.store.store import Store


def feed(*numbers, text="窓を閉めて冷房をつけた。"):
    entries = ({"link": f"https://blog.example/{n}", "pubDate": "2024-07-01", "content:encoded": text} for n in numbers)
    return conditional(rss(entries))


@pytest.fixture
def server():
    with FeedServer() as server:
        yield server


@pytest.fixture
def store(store_url, prefix):
    return ["--redis", store_url, "--prefix", prefix]


def saijiki(*arguments):
    result = subprocess.run([*SAIJIKI, *map(str, arguments), "--format", "json"], capture_output=True, text=True)
    assert "Traceback" not in result.stderr, result.stderr
    return result.returncode, json.loads(result.stdout), result.stderr


def published(broker, prefix):
    with closing(KafkaConsumer(bootstrap_servers=broker.hosts, auto_offset_reset="earliest")) as consumer:
        topic = f"{prefix}.posts"
        partitions = [TopicPartition(topic, number) for number in consumer.partitions_for_topic(topic)]
        consumer.assign(partitions)
        messages = [next(consumer) for _ in range(sum(consumer.end_offsets(partitions).values()))]
    return sorted(json.loads(message.value)["url"] for message in messages)


def test_polls_into_the_store_and_shows_in_status(server, store, tmp_path):
    good, gone = server.put("/good", feed(1, 2)), server.url.replace("//", "//me:hunter2@") + "/gone?token=hunter2"
    (tmp_path / "list.opml").write_text(f'<opml><body><outline xmlUrl="{good}"/></body></opml>')
    code, totals, said = saijiki("feeds", tmp_path / "list.opml", gone, "--once", *store)
    assert (code, totals["posts"], totals["failed"]) == (1, 2, 1)
    assert "HTTP 404" in said

    server.put("/good", feed(3, 2, 1, text="こたつを出した。"))
    code, totals, _ = saijiki("feeds", good, "--once", *store)
    assert (code, totals["posts"]) == (0, 1)

    _, status, _ = saijiki("status", *store)
    assert (status["posts"], status["duplicates"], status["posts_since_refresh"]) == (3, 0, 0)
    assert [(bool(row["last_success"]), row["last_error"]) for row in status["feeds"]] == [
        (False, "HTTP 404 Not Found"),
        (True, None),
    ]
    assert "hunter2" not in said + json.dumps(status)


def test_polls_into_kafka_until_stopped_and_resumes(server, store, store_url, prefix, broker, tmp_path):
    url = server.put("/", feed(1, 2))
    arguments = ["feeds", url, "--kafka", broker.hosts, "--topic-prefix", prefix, *store]
    with closing(Service([*SAIJIKI, *arguments, "--interval", "0.1"], tmp_path / "feeds.log")) as poller:
        wait_for(lambda: poller.check() or len(server.visits) >= 2, "two polls")
        server.put("/", feed(3, 2, 1, text="直した。"))
        polls = len(server.visits)
        wait_for(lambda: poller.check() or len(server.visits) >= polls + 2, "two more polls")
        assert poller.stop(signal.SIGTERM) == 0
        assert "Published 3 new posts" in poller.log()

    server.put("/", feed(4, 3))
    assert saijiki(*arguments, "--once")[1]["posts"] == 1
    assert published(broker, prefix) == [f"https://blog.example/{n}" for n in (1, 2, 3, 4)]
    with closing(Store(store_url, prefix)) as opened:
        assert opened.counters()["posts"] == 0
        with closing(Worker(tmp_path / "worker.log", arguments[2:])) as worker:
            wait_for(lambda: worker.check() or opened.counters()["posts"] == 4, "a worker to count the posts")
        assert opened.counters()["duplicates"] == 0


def test_an_interrupted_round_says_so(server, store, tmp_path):
    url = server.put("/", Reply(delay=600))
    with closing(Service([*SAIJIKI, "feeds", url, "--once", *store], tmp_path / "feeds.log")) as poller:
        wait_for(lambda: poller.check() or server.visits, "a request")
        assert poller.stop(signal.SIGTERM) == 143
        assert "Traceback" not in poller.log()


@pytest.mark.parametrize(
    "option", ["--interval=0", "--interval=soon", "--timeout=8d", "--contact=a\nb", "--per-host=0"]
)
def test_a_bad_option_is_wrong_usage(server, store, option):
    assert CliRunner().invoke(main, ["feeds", server.url, "--once", option, *store]).exit_code == 2

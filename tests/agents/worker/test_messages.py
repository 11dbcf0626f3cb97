"""What other clients may put on the topics, and what they get back."""

import base64
import json
import random

import pytest
from click.testing import CliRunner
from kafka import TopicPartition
from kafka_clients import admin, consume, kcat, post, producer

from saijiki.cli import main
from saijiki.publish import publish
from saijiki.streams.kafka import lag
from saijiki.streams.post import MAX_TEXT

BAD = [
    (b"{not json", "not valid JSON"),
    (b"", "not valid JSON"),
    (b"[1, 2]", "must be a JSON object"),
    (b"[" * 100_000, "nested too deeply"),
    (post("sjis").decode().encode("cp932"), "not valid UTF-8"),
    (b'{"timestamp": "2024-08-03"}', "no text"),
    (post("number", text=7), "must be a string"),
    (post("long", text="あ" * (MAX_TEXT + 1)), "the limit is 1,000,000"),
    (post("undated", timestamp=None), "no date"),
    (post("epoch", timestamp="1970-01-01T00:00:00Z"), "placeholder"),
    (post("future", timestamp="2999-01-01"), "in the future"),
    (post("impossible", timestamp="2024-02-31"), "cannot read the date"),
]


def test_missing_topics_are_created(live, broker):
    with admin(broker) as client:
        assert {live.posts, live.labels, live.chains, live.rejected} <= set(client.list_topics())


@pytest.mark.parametrize("codec", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_counts_what_kcat_produces(live, broker, codec):
    with live.counting(posts=100):
        kcat(broker, "-P", "-t", live.posts, "-z", codec, lines=[post((codec, n)) for n in range(100)])


def test_counts_a_transaction_of_kcat(live, broker):
    before = live.almanac.store.counters()["posts"]
    with live.counting(posts=20):
        transactional = f"transactional.id={live.prefix}"
        kcat(broker, "-P", "-t", live.posts, "-X", transactional, lines=[post(("kcat", n)) for n in range(20)])
        live.wait_for(lambda: live.almanac.store.counters()["posts"] >= before + 20, "the transaction to end")


def test_counts_only_committed_transactions(live, broker):
    before = live.almanac.store.counters()["posts"]
    with producer(broker, transactional_id=f"{live.prefix}-python") as client, live.counting(posts=7):
        client.init_transactions()
        for number, commit in enumerate([False, True, False, True, False]):
            client.begin_transaction()
            for n in range(3):
                client.send(live.posts, post(("transaction", number, n)), partition=2)
            client.flush()
            client.commit_transaction() if commit else client.abort_transaction()
        client.begin_transaction()  # Its messages can be read only once the earlier ones are decided.
        client.send(live.posts, post("last transaction"), partition=2)
        client.commit_transaction()
        live.wait_for(lambda: live.almanac.store.counters()["posts"] >= before + 7, "the transactions to end")


def test_keys_headers_and_record_times_do_not_matter(live, broker):
    with live.counting(posts=2):
        kcat(broker, "-P", "-t", live.posts, "-k", "\udcff", "-H", "\udcff\udcfe=x", "-H", "a", lines=[post("header")])
        with producer(broker) as client:
            client.send(live.posts, post("old record"), timestamp_ms=1).get(60)


def test_repeats_drafts_and_tombstones_are_no_rejections(live, broker):
    values = [post("twice"), post("twice"), post("draft", draft=True), post("empty", text=" "), None]
    with live.counting(posts=1, duplicates=1), producer(broker) as client:
        for value in values:
            client.send(live.posts, value, b"key").get(60)


def test_bad_messages_are_rejected_with_their_cause_and_the_partition_goes_on(live, broker):
    offsets = []
    with live.counting(posts=len(BAD), rejected=len(BAD)), producer(broker, max_request_size=2**24) as client:
        for number, (value, _) in enumerate(BAD):
            offsets.append(client.send(live.posts, value, partition=1).get(60).offset)
            client.send(live.posts, post(("after", number)), partition=1).get(60)
    notices = {
        n["offset"]: n for _, n in consume(broker, live.rejected) if (n["topic"], n["partition"]) == (live.posts, 1)
    }
    for offset, (value, cause) in zip(offsets, BAD, strict=True):
        notice = notices[offset]
        assert cause in notice["cause"]
        quoted = base64.b64decode(notice["message"]) if notice["encoding"] == "base64" else notice["message"].encode()
        assert value.startswith(quoted)
        assert (notice["bytes"], notice["truncated"]) == (len(value), quoted != value)


def test_odd_text_is_counted(live, broker):
    chance = random.Random(1)
    pieces = ["\0", "\ud83d", "😀", "ﷺ" * 3000, "\u2028", "。", "「", "窓を閉めて", "ｶﾞ", "\u0301", "w" * 60_000, "\n"]
    texts = ["雨" + "".join(chance.choices(pieces, k=8)) for _ in range(30)] + ["雪が降る" * (MAX_TEXT // 4)]
    with live.counting(posts=len(texts)), producer(broker, max_request_size=2**24) as client:
        for text in texts:
            client.send(live.posts, json.dumps({"timestamp": "2024-01-05", "text": text}).encode()).get(60)


def test_a_rejection_cannot_forge_a_line_of_the_log(live, broker):
    with live.counting(rejected=1):
        kcat(broker, "-P", "-t", live.posts, lines=[post("forger", timestamp="x\nERROR forged \x1b[2J")])
    log = live.workers[0].log()
    assert "forged" in log and "\nERROR forged" not in log and "\x1b" not in log


def test_labels_come_in_and_changes_of_chains_go_out(live, broker, sample_posts):
    def chains():
        """The list as a consumer of the topic would keep it."""
        messages, standing = consume(broker, live.chains), {}
        assert all(key == change["chain"] for key, change in messages)
        for change in {change["id"]: change for _, change in messages}.values():
            standing[change["first"], change["then"]] = change
        return standing

    def label(class_):
        return json.dumps({"first": chain.first, "then": chain.then, "class": class_}).encode()

    with live.counting(posts=len(sample_posts)):
        publish(live.cluster, sample_posts)
    live.almanac.refresh()
    listed = live.almanac.chains().items
    live.wait_for(lambda: all(chains().get((c.first, c.then), {}).get("after") for c in listed), "chains to appear")
    chain = listed[0]
    pair, other = (chain.first, chain.then), "winter" if chain.class_ != "winter" else "spring"

    with live.counting(rejected=2):
        kcat(broker, "-P", "-t", live.labels, lines=[label("monsoon"), b"7", label(other)])
    live.wait_for(lambda: chains()[pair]["after"] == other, "the chain to change")
    assert (chains()[pair]["change"], chains()[pair]["before"]) == ("changed", chain.class_)
    assert [label.class_ for label in live.almanac.labels()] == [other]
    causes = [notice["cause"] for _, notice in consume(broker, live.rejected) if notice["topic"] == live.labels]
    assert "monsoon" in causes[0] and "a label is an object" in causes[1]

    kcat(broker, "-P", "-t", live.labels, lines=[label("none")])
    live.wait_for(lambda: chains()[pair]["change"] == "faded", "the chain to fade")


def test_a_label_may_be_about_a_cause(live, broker):
    label = {"kind": "cause", "first": "落雷", "then": "停電", "class": "cause"}
    with live.counting():
        kcat(broker, "-P", "-t", live.labels, lines=[json.dumps(label).encode()])
    assert ("落雷", "停電", "cause") in [(label.first, label.then, label.class_) for label in live.almanac.labels()]


def test_status_and_the_consumer_group_show_the_stores_offsets(live, broker):
    with live.counting(posts=3):
        kcat(broker, "-P", "-t", live.posts, "-p", 5, lines=[post(("lag", n)) for n in range(3)])
    rows = lag.measured(live.cluster, live.almanac.store)
    offsets = {TopicPartition(row["topic"], row["partition"]): row["offset"] for row in rows}
    assert len(offsets) == 13 and offsets[TopicPartition(live.posts, 5)] >= 3

    def group():
        return {at: it.offset for at, it in client.list_group_offsets(live.prefix)[live.prefix].items()}

    def ends():
        printed = json.loads(CliRunner().invoke(main, ["status", *live.store_options, "--format", "json"]).stdout)
        return printed["lag"], {(row["topic"], row["partition"]): row["end"] for row in printed["partitions"]}

    with admin(broker) as client:
        live.wait_for(lambda: group() == offsets, "the group's offsets")
    live.wait_for(lambda: ends() == (0, offsets), "status")

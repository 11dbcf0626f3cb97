"""Copying the store's chain changes to the chains topic, at least once and in order."""

import logging

import orjson

from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.topics import CHAINS, Topic
from saijiki.streams.store import changes
from saijiki.streams.store.store import Store

log = logging.getLogger(__name__)
START = "0-0"
AT_ONCE = 1000


def forward_changes(store: Store, producer: Producer, topic: Topic) -> None:
    """Send the changes that this topic has not had. The position moves only after the broker's acknowledgement."""
    positions = store.notes("outbox")
    while True:
        found = changes.read(store, positions.get(topic.id) or START, 0, AT_ONCE)
        if found is None:
            log.error("Some changes left the store before they reached %s; `saijiki chains` has them all", topic.name)
            found = changes.read(store, START, 0, AT_ONCE)
        if not found:
            return
        producer.deliver(CHAINS, [(change["chain"].encode(), orjson.dumps(change)) for _, change in found])
        positions.put(topic.id, found[-1][0])

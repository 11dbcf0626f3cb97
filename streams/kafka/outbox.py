"""Copying the store's chain changes to the chains topic, at least once and in order."""

import logging
from contextlib import suppress

import orjson
import redis

from saijiki.streams.kafka.producer import Producer
from saijiki.streams.kafka.topics import CHAINS, Topic
from saijiki.streams.store import changes
from saijiki.streams.store.store import Store

log = logging.getLogger(__name__)
START = b"0-0"
AT_ONCE = 1000


def forward_changes(store: Store, producer: Producer, topic: Topic) -> None:
    """Send the changes that this topic has not had. The position moves only after the broker's acknowledgement."""
    key = store.key(f"outbox:{topic.id}")
    while True:
        # The watch fails if Redis restarts meanwhile: it may have lost these changes and put others in their places.
        with store.redis.pipeline() as position, suppress(redis.WatchError):
            position.watch(key)
            found = changes.read(store, (position.get(key) or START).decode(), 0, AT_ONCE)
            if found is None:
                log.error("Changes left the store before they reached %s; `saijiki chains` has them all", topic.name)
                found = changes.read(store, START.decode(), 0, AT_ONCE)
            if not found:
                return
            producer.deliver(CHAINS, [(change["chain"].encode(), orjson.dumps(change)) for _, change in found])
            position.multi()
            position.set(key, found[-1][0]).execute()

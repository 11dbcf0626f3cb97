"""Sending messages, and knowing that the broker has them."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from typing import Self

import orjson
from kafka import KafkaProducer
from kafka.errors import MessageSizeTooLargeError, UnknownError

from saijiki.streams.kafka.clients import KafkaFailure, connect, explained
from saijiki.streams.kafka.cluster import MAX_MESSAGE_BYTES, Cluster
from saijiki.streams.kafka.topics import POSTS, Topics
from saijiki.streams.post import Post, Rejected

# Long enough to ride out a broker's restart.
DELIVERY_SECONDS = 60
Message = tuple[bytes, bytes]
"""A key and a value."""


class Producer:
    """For one thread. It connects when first used, and afresh after a failure."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._client: KafkaProducer | None = None

    def deliver(self, kind: str, messages: Iterable[Message]) -> list[int]:
        """Send in order and wait for every acknowledgement. Returns the positions of messages too large to send."""
        topic = self._cluster.topic(kind)
        try:
            with explained(f"Kafka did not acknowledge messages for {topic}"):
                client = self._client = self._client or self._connect()
                receipts = [client.send(topic, value, key) for key, value in messages]
                with suppress(UnknownError):  # How flush ends when a batch is split to fit the topic's limit.
                    client.flush(DELIVERY_SECONDS + 5)
                for receipt in receipts:
                    with suppress(MessageSizeTooLargeError):
                        receipt.get(DELIVERY_SECONDS)
        except KafkaFailure:
            self.close()
            raise
        return [position for position, receipt in enumerate(receipts) if receipt.failed()]

    def close(self) -> None:
        if client := self._client:
            self._client = None
            # Its close begins with a flush, and if that times out, leaves its thread sending what we gave up on.
            client.flush = lambda timeout: None
            client.close(timeout=1)

    def _connect(self) -> KafkaProducer:
        return connect(
            KafkaProducer,
            self._cluster,
            acks="all",
            # An idempotent producer dies of one message that is too large. Repeats are harmless on all our topics.
            enable_idempotence=False,
            max_in_flight_requests_per_connection=1,  # So that a retry keeps the order.
            compression_type="lz4",
            batch_size=256 * 1024,
            linger_ms=1000,  # Every delivery ends in a flush, so nothing waits this long.
            max_request_size=MAX_MESSAGE_BYTES,
            request_timeout_ms=15_000,
            delivery_timeout_ms=DELIVERY_SECONDS * 1000,
            allow_auto_create_topics=False,
            metrics_enabled=False,
        )


class PostProducer:
    """Sends posts to the posts topic, which it creates if it is missing."""

    def __init__(self, cluster: Cluster) -> None:
        with closing(Topics(cluster)) as topics:
            self.topic = topics.ensure([POSTS])[POSTS].name
        self._producer = Producer(cluster)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._producer.close()

    def publish(self, posts: Sequence[Post]) -> list[Rejected]:
        """Returns when the broker has every post but those returned. After a KafkaFailure, send them all again."""
        # All versions of a post share a key, hence a partition, so the first version is the one that counts.
        messages = ((post.identity().hex().encode(), orjson.dumps(post.to_json())) for post in posts)
        too_large = [posts[position] for position in self._producer.deliver(POSTS, messages)]
        cause = f"too large for the topic {self.topic}: raise its max.message.bytes to {MAX_MESSAGE_BYTES}"
        return [Rejected(post.url or post.id or f"the post of {post.timestamp}", cause) for post in too_large]

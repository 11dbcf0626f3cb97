"""The messages of the rejected topic."""

import base64
from typing import Any

import orjson

from saijiki.streams.kafka.producer import Message
from saijiki.streams.kafka.topics import Topic

# Even with every byte escaped, the notice fits in a topic that has Kafka's default limit of 1 MB.
QUOTED_BYTES = 128 * 1024
CAUSE_CHARACTERS = 1000


def notice(topic: Topic, partition: int, offset: int, cause: str, value: bytes | None = None) -> Message:
    identity = f"{topic.place(partition)}/{offset}"
    fields = {
        "id": identity,
        "topic": topic.name,
        "partition": partition,
        "offset": offset,
        "cause": cause[:CAUSE_CHARACTERS].encode("utf-8", "replace").decode(),
    }
    return identity.encode(), orjson.dumps(fields if value is None else fields | _quoted(value))


def _quoted(value: bytes) -> dict[str, Any]:
    size = {"bytes": len(value), "truncated": len(value) > QUOTED_BYTES}
    try:
        value.decode()
    except UnicodeDecodeError:
        return size | {"encoding": "base64", "message": base64.b64encode(value[:QUOTED_BYTES]).decode()}
    return size | {"encoding": "utf-8", "message": value[:QUOTED_BYTES].decode(errors="ignore")}

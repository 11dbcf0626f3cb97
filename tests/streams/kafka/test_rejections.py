import json

import pytest

from saijiki.streams.kafka.rejections import notice
from saijiki.streams.kafka.topics import Topic

TOPIC = Topic("saijiki.posts", "id", 12)


@pytest.mark.parametrize("unit", [b"\0", b"\xff", "雪".encode()])
def test_a_notice_fits_a_topic_with_kafkas_default_limit(unit):
    key, value = notice(TOPIC, 3, 70, "\0\ud800" * 100_000, unit * 2**21)
    assert len(value) < 1_000_000
    assert (key, json.loads(value)["id"], json.loads(value)["truncated"]) == (b"id/3/70", "id/3/70", True)

"""Clients other than saijiki's own, to put messages on a topic and to read them back."""

import json
import shutil
import subprocess
from contextlib import closing

import pytest
from kafka import KafkaAdminClient, KafkaProducer


def kcat(broker, *words, lines=()):
    program = shutil.which("kcat") or pytest.skip("kcat is not installed")
    command = [program, "-q", "-b", broker.hosts, *map(str, words)]
    return subprocess.run(command, input=b"\n".join(lines), stdout=subprocess.PIPE, check=True, timeout=180).stdout


def consume(broker, topic):
    """The key and the parsed value of every message."""
    lines = kcat(broker, "-C", "-e", "-t", topic, "-X", "fetch.wait.max.ms=10", "-f", "%k %s\n").splitlines()
    return [(key.decode(), json.loads(value)) for key, value in (line.split(b" ", 1) for line in lines)]


def admin(broker):
    return closing(KafkaAdminClient(bootstrap_servers=broker.hosts))


def producer(broker, **settings):
    return closing(KafkaProducer(bootstrap_servers=broker.hosts, **settings))


def post(name, **fields):
    """A message whose post is unlike that of any other name."""
    fields = {
        "timestamp": "2024-08-03T12:00:00+09:00",
        "text": "窓を閉めて冷房をつけた。",
        "source": str(name),
    } | fields
    return json.dumps(fields, ensure_ascii=False).encode()

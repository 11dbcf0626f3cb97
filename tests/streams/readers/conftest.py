from collections import Counter

import pytest

from saijiki.streams.post import Post, Rejected, Skipped
from saijiki.streams.readers import ReadOptions, read


class Result:
    def __init__(self, records):
        records = list(records)
        self.posts = [record for record in records if isinstance(record, Post)]
        self.texts = [post.text for post in self.posts]
        self.dates = [post.to_json()["timestamp"][:16] for post in self.posts]
        self.sources = [post.source for post in self.posts]
        self.identities = [post.identity() for post in self.posts]
        self.skipped = Counter(record.reason for record in records if isinstance(record, Skipped))
        self.rejected = [f"{r.where.rpartition('/')[2]}: {r.cause}" for r in records if isinstance(r, Rejected)]


@pytest.fixture
def read_folder(tmp_path):
    """Writes {name: content} and reads the path `start`."""

    def run(files, start="", **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Result(read([tmp_path / start], ReadOptions(**options)))

    return run


@pytest.fixture
def read_file(read_folder):
    """By default the file has no suffix, so its format must be recognised."""
    return lambda content, name="f", **options: read_folder({name: content}, name, **options)

"""Telling a feed's new entries from those already delivered.

The store counts a post once by its identity. The marks kept here spare it the repeats, and catch the edits that change
an identity: a new permalink, or new text in an entry that has no link.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import xxhash

from saijiki.streams.post import Post, Record, Rejected, content_key

PAST_MARKS = 1500
"""Kept beyond those of the entries now in the feed. An entry takes up to three."""


def sift(records: Sequence[Record], done: Sequence[str]) -> tuple[list[Record], list[str]]:
    """The records that are not done, and the marks to keep once those are delivered, newest first."""
    names = Counter(_name(record) for record in records if isinstance(record, Post))
    links = Counter(record.permalink() for record in records if isinstance(record, Post))
    known, new, present = set(done), [], []
    for record in records:
        marks = []
        if isinstance(record, Post):
            name, link = _name(record), record.permalink()
            if link and links[link] > 1 and not record.entry_key and _identity(record) in known:
                # The oldest entry with a shared link is named by the link alone. This may be a new heir to that name.
                record = replace(record, entry_key=content_key(record))
            marks += [_identity(record), _mark(f"text\0{link or record.id}\0{content_key(record)}")]
            if names[name] == 1:  # Some feeds give every entry the same id.
                marks.append(_mark(name))
        elif isinstance(record, Rejected):
            marks.append(_mark(f"rejected\0{record.where}\0{record.cause}"))
        if known.isdisjoint(marks):
            new.append(record)
        present += marks
    return new, list(dict.fromkeys([*present, *done]))[: len(set(present)) + PAST_MARKS]


def _name(post: Post) -> str:
    return f"id\0{post.id}" if post.id not in (None, post.url) else f"dated\0{post.timestamp.timestamp()}\0{post.title}"


def _identity(post: Post) -> str:
    return post.identity()[:8].hex()


def _mark(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode("utf-8", "surrogatepass"))

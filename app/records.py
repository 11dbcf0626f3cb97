"""Checking what a caller hands to `Almanac.add`, which may have been through no reader."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from datetime import datetime
from os import PathLike
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import MAX_TEXT, Post, Record, Rejected, Skipped, parse_post

Given = Iterable[Record | Mapping[str, Any]] | Post | Mapping[str, Any]


def checked(given: Given) -> Iterator[Record]:
    if isinstance(given, str | bytes | PathLike):
        raise SaijikiError("add takes posts, not a path or a text: for a file, give it saijiki.read([path])")
    now = time.time()
    for number, record in enumerate([given] if isinstance(given, Post | Mapping) else given, 1):
        if isinstance(record, Post):
            yield record if _is_plainly_valid(record, now) else _parsed(asdict(record) | {"markup": "none"}, number)
        else:
            yield record if isinstance(record, Skipped | Rejected) else _parsed(record, number)


def _parsed(fields: Any, number: int) -> Record:
    try:
        return parse_post(fields)
    except SaijikiError as error:
        return Rejected(f"record {number}", str(error))


def _is_plainly_valid(post: Post, now: float) -> bool:
    when, text = post.timestamp, post.text
    dated = isinstance(when, datetime) and when.tzinfo is not None and 0 < when.timestamp() <= now
    return dated and isinstance(text, str) and len(text) <= MAX_TEXT

"""What every reader yields: a post, or the reason why a record is not one."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any, Protocol
from urllib.parse import unquote

import orjson
import xxhash

from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import JST
from saijiki.streams import privacy
from saijiki.streams.blogs import is_home
from saijiki.streams.dates import parse_date
from saijiki.streams.prose import html_to_prose, looks_like_html

MAX_TEXT = 1_000_000  # characters
MAX_LABEL = 8_192  # characters of an id, source, URL or title
MAX_RECORD = 16 << 20  # bytes of one record, markup and all
BAD_BYTE = "\udcff"  # Stands for a byte that could not be decoded.

_URL = re.compile(r"(?:https?:)?//([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.IGNORECASE | re.DOTALL)
_TRACKING = re.compile(r"(?:^|&)(?:utm_\w+=[^&]*|(?:ref|from|source)=(?:rss|feed|atom)[^&]*)")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Post:
    timestamp: datetime
    text: str
    id: str | None = None
    source: str | None = None
    url: str | None = None
    title: str | None = None
    entry_key: str | None = None
    """Set by a reader where `url` alone does not name the post: it is shared, or there is none."""

    def identity(self) -> bytes:
        """16 bytes that are equal for two copies of one post."""
        link = self.permalink() if self.url else ""
        if link or self.entry_key:
            name = f"\0{link}\0{self.entry_key or ''}"
        else:
            name = f"{self.source or ''}\0{self.timestamp.timestamp()}\0{self.text}"
        return xxhash.xxh3_128_digest(name.encode("utf-8", "surrogatepass"))

    def permalink(self) -> str:
        """`url` without what varies between copies of it, or "" if it names no single post, as a home page does."""
        url = self.url or ""
        if not (parts := _URL.match(url)):
            return f"{self.source or ''} {url}" if "/" in url.rstrip("/") and url.lstrip("#").upper() != "N/A" else ""
        host, path, query, fragment = parts.groups()
        path, query = path.rstrip("/"), query and _TRACKING.sub("", query).lstrip("&")
        if not (query or fragment) and is_home(host.lower(), path):
            return ""
        return unquote(f"{host.lower()}{path}?{query}#{fragment}", errors="surrogateescape")

    def to_json(self) -> dict[str, Any]:
        """The fields from which `parse_post` makes an equal post."""
        fields = {
            "id": self.id,
            "timestamp": self.timestamp.astimezone(JST).isoformat(),
            "source": self.source,
            "url": self.url,
            "title": self.title,
            "text": self.text,
        }
        if self.entry_key:
            fields["entry_key"] = self.entry_key
        if looks_like_html(self.text):
            fields["markup"] = "none"
        return fields


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that is rightly left out. `reason` is one word, such as "draft"."""

    reason: str


@dataclass(frozen=True, slots=True)
class Rejected:
    """A bad record. `where` is its file and line, feed and entry, or topic and offset."""

    where: str
    cause: str


Record = Post | Skipped | Rejected


class LeftOut(Protocol):
    rejected: int
    skipped: dict[str, int]


def tallied(
    records: Iterable[Record], tally: LeftOut, on_reject: Callable[[Rejected], None] | None = None
) -> Iterator[Post | Rejected]:
    """The records that are not skipped. Those skipped and those rejected are counted in `tally` as they pass."""
    for record in records:
        if isinstance(record, Skipped):
            tally.skipped[record.reason] = tally.skipped.get(record.reason, 0) + 1
            continue
        if isinstance(record, Rejected):
            tally.rejected += 1
            if on_reject:
                on_reject(record)
        yield record


def parse_post(fields: Mapping[str, Any] | bytes, zone: tzinfo = JST, date_order: str | None = None) -> Post | Skipped:
    """A post from its fields or their JSON. Raises SaijikiError with the cause if they don't make one."""
    if type(fields) is not dict:
        fields = parse_json(fields) if isinstance(fields, bytes) else fields
        if not isinstance(fields, Mapping):
            raise SaijikiError("a post must be a JSON object with timestamp and text")
    if reason := privacy.why_withheld(fields):
        return Skipped(reason)
    get = fields.get
    text = get("text")
    if not isinstance(text, str):
        if "text" not in fields:
            raise SaijikiError("no text field")
        if text is not None:
            raise SaijikiError(f"text must be a string, not {type(text).__name__}")
        return Skipped("empty")
    if "<" in text and get("markup") != "none" and looks_like_html(text):
        text = html_to_prose(_well_formed(text))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.strip(" \t\n\xa0\0")
    if not text or text.isspace():
        return Skipped("empty")
    if len(text) > MAX_TEXT:
        raise SaijikiError(f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}")
    if (title := get("title")) is not None and privacy.is_advert(title := _label("title", title) or ""):
        return Skipped("advert")
    if text.startswith("RT @"):
        return Skipped("repost")
    if "timestamp" not in fields:
        raise SaijikiError("no date: it goes in a field named timestamp")
    return Post(
        parse_date(fields["timestamp"], zone, date_order),
        _well_formed(text),
        _label("id", fields["id"]) if "id" in fields else None,
        _label("source", fields["source"]) if "source" in fields else None,
        _label("url", fields["url"]) if "url" in fields else None,
        title or None,
        _label("entry_key", fields["entry_key"]) if "entry_key" in fields else None,
    )


def content_key(post: Post) -> str:
    """An `entry_key` that does not depend on the source, for a post whose source is only the name of its folder."""
    return xxhash.xxh3_128_hexdigest(f"{post.timestamp.timestamp()} {post.text}".encode())


def parse_json(data: bytes | str) -> Any:
    if len(data) > MAX_RECORD:
        raise SaijikiError(f"the record is larger than the limit of {MAX_RECORD >> 20} MB")
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    # orjson refuses what real writers produce: half an emoji, NaN, a raw tab, a byte order mark.
    try:
        text = data.decode() if isinstance(data, bytes) else data
        check_decoded(text)
        return json.loads(text.lstrip("\ufeff"), strict=False, parse_constant=lambda _: None)
    except UnicodeDecodeError:
        raise SaijikiError("the record is not valid UTF-8") from None
    except RecursionError:
        raise SaijikiError("the JSON is nested too deeply") from None
    except ValueError as error:
        raise SaijikiError(f"not valid JSON: {str(error).replace('line 1 ', '')}") from None


def check_decoded(text: str) -> None:
    if BAD_BYTE in text:
        raise SaijikiError("the record is not valid UTF-8, or not in the encoding of its file: see --encoding")


def _label(name: str, value: object) -> str | None:
    if not isinstance(value, str):
        if value is None:
            return None
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise SaijikiError(f"{name} must be a string or a number, not {type(value).__name__}")
        value = str(value).removesuffix(".0")
    if len(value) > MAX_LABEL:
        raise SaijikiError(f"{name} has {len(value):,} characters; the limit is {MAX_LABEL:,}")
    return (value if value.isprintable() else _well_formed(value)).strip() or None


def _well_formed(text: str) -> str:
    """Refuses bytes that could not be decoded, and replaces the half of an emoji left where a text was cut short."""
    try:
        text.encode()
    except UnicodeEncodeError:
        check_decoded(text)
        return _SURROGATE.sub("\ufffd", text)
    return text

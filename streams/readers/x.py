"""An X (Twitter) archive: JavaScript files that each assign one JSON array."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.dates import parse_date
from saijiki.streams.post import Record, Skipped
from saijiki.streams.prose import tweet_to_prose
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.json_values import JsonValues

_KIND = re.compile(r"window\.YTD\.(\w+)\.")
_PUBLIC = ("tweets", "tweet", "community_tweet")
_WITHHELD = {"deleted_tweets": "deleted", "deleted_tweet": "deleted", "twitter_circle_tweet": "private"}
_MESSAGES = ("direct_messages", "direct_message", "direct_messages_group", "direct_message_group")


def read_x(archive: Archive) -> Iterator[Record]:
    kind = match[1] if (match := _KIND.match(archive.head)) else ""
    if kind in _PUBLIC:
        yield from _tweets(archive)
    elif kind in _WITHHELD:
        yield from (Skipped(_WITHHELD[kind]) for _ in JsonValues(archive))
    elif kind in _MESSAGES:
        for _, conversation in _unwrapped(archive):
            yield from (Skipped("direct") for _ in conversation.get("messages", ()))
    elif not archive.folder:
        raise SaijikiError("this part of an X archive has no posts: give the whole archive, or data/tweets.js")


def _tweets(archive: Archive) -> Iterator[Record]:
    account = next((row.get("username") for row in _beside(archive, "account.js")), None)
    changes = sorted(
        (row.get("protectedAt", ""), row.get("action")) for row in _beside(archive, "protected-history.js")
    )
    protected = bool(changes) and str(changes[-1][1]).lower() == "protect"
    long_texts = defaultdict(list)  # A thread's posts are sent in the same second.
    for row in _beside(archive, "note-tweet.js"):
        if isinstance(core := row.get("core"), dict):
            long_texts[_second(row.get("createdAt"))].append(tweet_to_prose(str(core.get("text") or "")))
    for line, tweet in _unwrapped(archive):
        text = tweet_to_prose(str(tweet.get("full_text") or tweet.get("text") or ""))
        if protected:
            yield Skipped("private")
            continue
        if long_texts and "…" in text:
            text = _in_full(text, _second(tweet.get("created_at")), long_texts)
        number = _first_version(tweet) or tweet.get("id_str") or tweet.get("id")
        fields = {
            "id": number,
            "timestamp": tweet.get("created_at"),
            "source": f"x.com/{account}" if account else "x.com",
            "url": number and f"https://x.com/i/status/{number}",
            "text": text,
            "retweeted_status": tweet.get("retweeted_status"),
            "markup": "none",
        }
        yield archive.post(line, fields)


def _first_version(tweet: dict[str, Any]) -> Any:
    """Each version of an edited post is in the archive, under an id of its own."""
    match tweet:
        case {"edit_info": {"edit": {"initialTweetId": number}}}:
            return number
    return None


def _in_full(text: str, second: int, long_texts: dict[int, list[str]]) -> str:
    """tweets.js has only the opening of a long post. The whole has no id in common with it, only the time."""

    def in_common(whole: str) -> int:
        return len([*takewhile(lambda pair: pair[0] == pair[1], zip(text, whole, strict=False))])

    near = (whole for step in range(-2, 3) for whole in long_texts.get(second + step, ()))
    best = max(near, key=in_common, default="")
    return best if in_common(best) >= max(len(text) // 2, 10) else text


def _second(date: object) -> int:
    try:
        return int(parse_date(date).timestamp())
    except SaijikiError:
        return 0


def _beside(archive: Archive, name: str) -> list[dict[str, Any]]:
    if not (other := archive.beside(name)):
        return []
    with other.stream:
        return [row for _, row in _unwrapped(other)]


def _unwrapped(archive: Archive) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record is wrapped in an object of one member, as in {"tweet": {…}}; those of older archives are not."""
    for line, record in JsonValues(archive):
        inner = next(iter(record.values())) if isinstance(record, dict) and len(record) == 1 else record
        yield line, inner if isinstance(inner, dict) else {}

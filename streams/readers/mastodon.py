"""An ActivityPub outbox, as Mastodon exports it."""

import re
from collections.abc import Iterator
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.blogs import hosted_blog
from saijiki.streams.post import Record, Skipped
from saijiki.streams.prose import html_to_prose
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.json_values import JsonValues

_PUBLIC = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
_ADDRESSEES = re.compile(r"^(?:@[\w.@-]++\s)+", re.ASCII)


def read_outbox(archive: Archive) -> Iterator[Record]:
    values, found = JsonValues(archive, ("orderedItems", "items")), False
    for line, activity in values:
        # The export's likes and bookmarks are lists of addresses, and its actor is no list.
        if values.list_name and isinstance(activity, dict):
            found = True
            yield _record(archive, line, activity)
    if not found and not archive.folder:
        raise SaijikiError("this part of a Mastodon export has no posts: give the whole export, or outbox.json")


def _record(archive: Archive, line: int, activity: dict[str, Any]) -> Record:
    note = activity.get("object")
    kind = str(activity.get("type")).strip().lower()
    if kind == "announce":
        return Skipped("repost")
    if kind != "create":
        return archive.rejected(line, f"the activity's type is {kind[:30]!r}, not Create or Announce")
    if not isinstance(note, dict):
        return archive.rejected(line, "the activity holds no post")
    audience = _audience(note) or _audience(activity)
    if _PUBLIC.isdisjoint(audience):
        return Skipped("private" if any(name.endswith("/followers") for name in audience) else "direct")
    url = note["url"] if isinstance(note.get("url"), str) else note.get("id")
    actor = str(note.get("attributedTo") or activity.get("actor") or "")
    fields = {
        "id": note.get("id"),
        "timestamp": note.get("published") or activity.get("published"),
        "source": hosted_blog(str(url)) or actor.removeprefix("https://"),
        "url": url,
        "text": _ADDRESSEES.sub("", html_to_prose(str(note.get("content") or ""))),
        "markup": "none",
    }
    return archive.post(line, fields)


def _audience(item: dict[str, Any]) -> list[str]:
    lists = (item.get(name) or [] for name in ("to", "cc"))
    return [str(name) for names in lists for name in (names if isinstance(names, list) else [names])]

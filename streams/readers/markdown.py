"""A Markdown file of Jekyll, Hugo or their like: one post, dated by its front matter or its path."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import yaml

from saijiki.models.errors import SaijikiError
from saijiki.streams import privacy
from saijiki.streams.post import MAX_RECORD, Post, Record, Skipped, check_decoded, content_key
from saijiki.streams.prose import html_to_prose, markdown_to_prose
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.columns import columns_of
from saijiki.streams.readers.folders import ABOVE_CONTENT

MAX_FRONT_MATTER = 100_000  # characters
MAX_NESTING = 100

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SIMPLE_LINE = re.compile(r"^([\w-]+)[ \t]*[:=：][ \t]*[\"']?(.*?)[\"']?(?: #.*)?$", re.MULTILINE)
_DATE_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_./年](\d\d?)[-_./月](\d\d?)|[-/]?(\d\d)/?(\d\d))(?!\d)")
_CONTENT_FOLDERS = ("_posts", "content")
_PAGE_FOLDERS = ("content", "page", "pages", "_pages", "_tabs")
_UNOPENED = re.compile(r"(?:title|date|layout):.*\n(?:(?:[\w-]+:|[ -] ).*\n)*+---[ \t]*$", re.MULTILINE | re.ASCII)
_CASCADED_DRAFT = re.compile(r"^\[{0,2}cascade\b(?s:.){0,2000}?\bdraft\s*[:=]\s*true", re.MULTILINE | re.IGNORECASE)
_PAGE_NAMES = ("_index", "readme", "license", "changelog", "contributing", "about", "404", "index", "privacy", "search")


def read_markdown(archive: Archive) -> Iterator[Record]:
    try:
        yield _record(archive)
    except SaijikiError as error:
        yield archive.rejected(1, error)


def _record(archive: Archive) -> Record:
    text = archive.text().read(MAX_RECORD + 1)
    if len(text) > MAX_RECORD:
        raise SaijikiError(f"the file is larger than the limit of {MAX_RECORD >> 20} MB")
    check_decoded(text)
    matter, body = _split(text.lstrip("\ufeff \t\n"))
    columns = columns_of(tuple(map(str, matter)), tuple(archive.options.columns.items()))
    fields = columns.nested_fields(list(matter.values()))
    path = archive.path
    below = path.parts[max(len(archive.folder.parts) - 1, 0) if archive.folder else -2 :]
    if "_drafts" in below or "drafts" in below or ("draft" not in fields and _in_draft_section(archive)):
        return Skipped("draft")
    if reason := privacy.why_withheld(fields):
        return Skipped(reason)
    if str(fields.get("timestamp")).lower() in ("none", "", "true"):  # Jekyll's `published: true` is no date.
        fields["timestamp"] = _date_in(path)
    if path.stem == "_index" or matter.get("layout") == "page":
        return Skipped("page")
    is_page = not matter or path.stem.lower() in _PAGE_NAMES or path.parts[-2] in _PAGE_FOLDERS
    if not fields["timestamp"] and archive.folder and is_page and "_posts" not in path.parts:
        return Skipped("page")
    post = archive.post(
        1,
        {
            "id": "/".join(below[1:]),
            "timestamp": fields["timestamp"],
            "source": _source(archive, matter, fields),
            "url": url if (url := str(fields.get("url"))).startswith("http") and "link" not in matter else None,
            "title": str(fields.get("title") or ""),
            "text": html_to_prose(body) if path.suffix == ".html" else markdown_to_prose(body),
            "markup": "none",
        },
    )
    if isinstance(post, Post) and not post.url:
        post.entry_key = content_key(post)
    return post


def _in_draft_section(archive: Archive) -> bool:
    """In Hugo, a section's _index.md can make a draft of everything below it."""
    folders = archive.path.parts[-2::-1]
    for up in range(folders.index("content") + 1 if "content" in folders else 0):
        if index := archive.beside("../" * up + "_index.md"):
            with index.stream:
                if (matter := _FRONT_MATTER.match(index.head)) and _CASCADED_DRAFT.search(matter[2]):
                    return True
    return False


def _split(text: str) -> tuple[dict[str, Any], str]:
    if _UNOPENED.match(text):  # Hexo needs no opening line.
        text = f"---\n{text}"
    if text.startswith("{") and re.match(r'\{\s*"', text):  # Hugo's JSON front matter.
        try:
            matter, end = json.JSONDecoder().raw_decode(text)
        except (ValueError, RecursionError) as error:
            raise SaijikiError(f"the front matter is not valid JSON: {error}") from None
        return matter, text[end:]
    if not (match := _FRONT_MATTER.match(text)):
        if re.match(r"(---|\+\+\+)\s*\n\w+ ?[:=]", text):
            raise SaijikiError("the front matter is not closed")
        return {}, text
    source = match[2]
    if len(source) > MAX_FRONT_MATTER:
        raise SaijikiError(f"the front matter is over the limit of {MAX_FRONT_MATTER:,} characters")
    try:
        matter = tomllib.loads(source) if match[1] == "+++" else _yaml(source)
    except (ValueError, yaml.YAMLError, RecursionError):
        matter = None
    if not isinstance(matter, dict):  # An unquoted colon in a title is common, and costs the other lines nothing.
        matter = dict(_SIMPLE_LINE.findall(source))
    return matter, text[match.end() :]


def _yaml(source: str) -> dict[str, Any]:
    """The top-level values as they were typed: YAML itself would take a date with no zone for UTC, and 1:30 for 90."""
    matter: dict[str, Any] = {}
    depth, name = 0, None
    for event in yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise SaijikiError("the front matter is nested too deeply")
        if depth == 1 and isinstance(event, yaml.ScalarEvent):
            if name is not None:
                matter[name] = None if event.value in ("null", "~") else event.value
            name = event.value if name is None else None
        elif depth == 1:
            name = None
    if source.strip() and not matter:
        raise ValueError("not a mapping")
    return matter


def _date_in(path: PurePath) -> str | None:
    """From 2024-08-31-title.md, 20240831.md, 2024/08/31.md or 2024-08-31/index.md, but not from a backup's folder."""
    parts = [*path.parts[:-1], path.stem]
    if parts[-1] in ("index", "README", "content"):
        parts.pop()
    match = _DATE_IN_PATH.search(parts[-1])
    for folders in (parts[-2:], parts[-3:], parts[-4:-1]):
        # In 2024/08/10-tips.md the 10 may be no day, so the date must end where a name does.
        joined = "/".join(folders) + "/"
        found = _DATE_IN_PATH.match(joined)
        if not match and found and found.end() > len(folders[0]) and joined[found.end()] in "/日":
            match = found
    return "-".join(filter(None, match.groups())) if match else None


def _source(archive: Archive, matter: dict[str, Any], fields: dict[str, Any]) -> object:
    """The site's own folder if the file is in one, or else the author, or else the nearest folder that is no date."""
    if "source" in archive.options.columns:
        return fields.get("source")
    upwards = archive.path.parts[-2:0:-1]
    for place, name in enumerate(upwards):
        if name in _CONTENT_FOLDERS:
            return next((above for above in upwards[place + 1 :] if above not in ABOVE_CONTENT), None)
    if isinstance(author := matter.get("author"), str) and author:
        return author
    upwards = archive.folder.parts[:0:-1] if archive.folder else upwards
    return next((name for name in upwards if not name[:1].isdigit()), None)

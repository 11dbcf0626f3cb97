"""A Markdown file of Jekyll, Hugo or their like: one post, dated by its front matter or its path."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams import privacy
from saijiki.streams.dates import parse_date
from saijiki.streams.post import MAX_LABEL, Post, Record, Skipped, check_decoded, content_key
from saijiki.streams.prose import html_to_prose, markdown_to_prose
from saijiki.streams.readers import front_matter
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.columns import columns_of
from saijiki.streams.readers.sites import Site, site_of

_DATE_IN_PATH = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_./年](\d\d?)[-_./月](\d\d?)|[-/]?(\d\d)/?(\d\d))(?!\d)")
_DRAFT_FOLDERS = frozenset(("_drafts", "drafts", "_draft", "draft", "下書き"))
_PAGE_FOLDERS = ("content", "page", "pages", "_pages", "_tabs")
_PAGE_NAMES = ("_index", "readme", "license", "changelog", "contributing", "about", "404", "index", "privacy", "search")


def read_markdown(archive: Archive) -> Iterator[Record]:
    try:
        yield _record(archive)
    except SaijikiError as error:
        yield archive.rejected(1, error)


def _record(archive: Archive) -> Record:
    if not (text := archive.whole_text()):
        return Skipped("empty")
    check_decoded(text)
    own, body = front_matter.split(text)
    site, path = site_of(archive), archive.path
    matter = site.defaults(archive) | own
    columns = columns_of(tuple(matter), tuple(archive.options.columns.items()))
    fields = columns.nested_fields(list(matter.values()))
    below = path.parts[max(len(archive.folder.parts) - 1, 0) if archive.folder else -2 :]
    if not _DRAFT_FOLDERS.isdisjoint(below):
        return Skipped("draft")
    if reason := privacy.why_withheld(fields) or _why_unbuilt(matter):
        return Skipped(reason)
    date = fields.get("timestamp")
    if date in (None, "", True, "true", "True"):  # Jekyll's `published: true` is no date.
        date = _date_in(path)
    if below[-1].startswith("_index.") or own.get("layout") == "page":
        return Skipped("page")
    if not date and archive.folder and _is_page(path, own):
        return Skipped("page")
    post = archive.post(
        1,
        {
            "id": "/".join(below[1:]),
            "timestamp": date,
            "source": fields.get("source") if "source" in archive.options.columns else _source(archive, site, own),
            "title": str(fields.get("title") or ""),
            "text": html_to_prose(body) if below[-1].endswith(".html") else markdown_to_prose(body),
            "markup": "none",
        },
    )
    if isinstance(post, Post):
        given = "" if "link" in matter and "url" not in matter else str(fields.get("url"))  # `link` is to another site.
        _name(post, archive, given if given.startswith("http") else site.permalink(archive, matter, post.timestamp))
    return post


def _name(post: Post, archive: Archive, url: str | None) -> None:
    """Front matter is often copied from an earlier post, slug and all, so a link names only the first that has it."""
    post.url = url if url and len(url) <= MAX_LABEL and url.isprintable() else None
    file = archive.path.parts[-2:]  # The same in a backup of the site.
    if not (post.url and (link := post.permalink()) and archive.learnt.setdefault(link, file) == file):
        post.url, post.entry_key = None, content_key(post)


def _is_page(path: PurePath, matter: dict[str, Any]) -> bool:
    """Whether a file with no date is meant to have none."""
    named = path.stem.lower() in _PAGE_NAMES or path.parts[-2] in _PAGE_FOLDERS
    return (named or not matter) and "_posts" not in path.parts


def _why_unbuilt(matter: dict[str, Any]) -> str | None:
    """Hugo's other ways to keep a page off the site. A theme's own settings go under `params`."""
    build = matter.get("build") or matter.get("_build")
    never = isinstance(build, dict) and str(build.get("render")).lower() in ("never", "false")
    if never or matter.get("headless") in (True, "true"):
        return "draft"
    if isinstance(own := matter.get("params"), dict) and (reason := privacy.why_withheld(own)):
        return reason
    if expiry := matter.get("expiryDate") or matter.get("expirydate"):
        with suppress(SaijikiError):  # As for a date in the future.
            return "deleted" if parse_date(expiry).timestamp() < time.time() else None
    return None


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


def _source(archive: Archive, site: Site, matter: dict[str, Any]) -> str | None:
    """The site if the file is in one, or else the author, or else the nearest folder that is no date."""
    if site.root:
        return site.name
    if isinstance(author := matter.get("author"), str) and author:
        return author
    upwards = archive.folder.parts[:0:-1] if archive.folder else archive.path.parts[-2:0:-1]
    return next((name for name in upwards if not name[:1].isdigit()), None)

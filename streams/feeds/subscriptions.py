"""The feeds to poll: URLs, and files that list them."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from yarl import URL

from saijiki.models.errors import SaijikiError
from saijiki.streams.feeds.addresses import web_url
from saijiki.streams.post import Rejected
from saijiki.streams.readers.archive import Archive, in_memory
from saijiki.streams.readers.options import ReadOptions
from saijiki.streams.readers.xml import parse_xml, root_name

log = logging.getLogger(__name__)
MAX_FEEDS = 100_000
MAX_LIST_BYTES = 32 << 20
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://|feed:", re.IGNORECASE)


class Subscriptions:
    """`urls` holds each feed once, in the order given. `rejected` holds the bad entries of the lists."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = [_url_or_path(source) for source in sources]
        self._versions = self._file_versions()
        self._load()

    def reload(self) -> bool:
        """Read the lists again if one was edited, and say so. While one is broken, the feeds stay as they were."""
        if (versions := self._file_versions()) == self._versions:
            return False
        self._versions = versions
        try:
            self._load()
        except SaijikiError as error:
            log.warning("Keeping the feeds as they were: %s", error)
            return False
        return True

    def _load(self) -> None:
        found = [
            item for source in self._sources for item in (_listed(source) if isinstance(source, Path) else [source])
        ]
        urls = list({item.with_password(None): item for item in found if isinstance(item, URL)}.values())
        self.rejected = [item for item in found if isinstance(item, Rejected)]
        for item in self.rejected:
            log.warning("Rejected %s: %s", item.where, item.cause)
        if not urls:
            raise SaijikiError("no feed is listed with an http:// or https:// URL")
        if len(urls) > MAX_FEEDS:
            raise SaijikiError(f"{len(urls):,} feeds are listed; the limit is {MAX_FEEDS:,}")
        self.urls = urls

    def _file_versions(self) -> list[tuple[int, int]]:
        files = [source.stat() for source in self._sources if isinstance(source, Path) and source.is_file()]
        return [(file.st_mtime_ns, file.st_size) for file in files]


def _url_or_path(source: str) -> URL | Path:
    if _is_url(source):
        return _feed_url(source)
    path = Path("/dev/stdin" if source == "-" else source).expanduser()
    if not path.exists():
        raise SaijikiError(f"{source}: no such file, and a feed's URL starts with http:// or https://")
    return path


def _is_url(text: str) -> bool:
    return bool(_SCHEME.match(unicodedata.normalize("NFKC", text).strip()))


def _feed_url(text: str) -> URL:
    """Also takes a URL typed in full width, and the feed: scheme of some readers' exports."""
    text = text.strip()
    text = text if text[:1].isascii() else unicodedata.normalize("NFKC", text)
    return web_url(re.sub(r"(?i)^feed:(//)?(?=https?://)|^feed:(?=(//))", lambda m: "http:" if m[2] else "", text))


def _listed(path: Path) -> Iterator[URL | Rejected]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_LIST_BYTES + 1)
        if len(data) > MAX_LIST_BYTES:
            raise SaijikiError(f"larger than the limit of {MAX_LIST_BYTES >> 20} MB")
        entries = _entries(path, data)
    except (OSError, SaijikiError) as error:
        raise SaijikiError(f"{path}: {getattr(error, 'strerror', error)}") from None
    for line, text in entries:
        try:
            yield _feed_url(text)
        except SaijikiError as error:
            yield Rejected(f"{path}:{line}", str(error))


def _entries(path: Path, data: bytes) -> list[tuple[int, str]]:
    """Each listed URL with its line."""
    archive = Archive(str(path), in_memory(data), ReadOptions(), path)
    if not archive.head.startswith("<"):
        lines = [(number, line.strip("\ufeff \t\n\u3000")) for number, line in enumerate(archive.lines(), 1)]
        entries = [(number, line) for number, line in lines if line and not line.startswith("#")]
        if not entries or any(_is_url(line) for _, line in entries):
            return entries
    elif root_name(archive) == "opml":
        root: Any = parse_xml(data)
        return [
            (outline.sourceline, value)
            for outline in root.iter("{*}*")
            for name, value in outline.items()
            if name.lower() == "xmlurl" and value.strip()
        ]
    raise SaijikiError("it is neither OPML nor a list of URLs; to count a saved feed, use `saijiki replay`")

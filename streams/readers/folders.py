"""Which files of a folder or a zip are read."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from saijiki.models.errors import SaijikiError
from saijiki.streams.readers.formats import MARKDOWN

Parts = tuple[str, ...]
"""The names in a path."""

_IGNORED = re.compile(r"\.(?!\.$)|~\$|.*~$|(?:__MACOSX|node_modules|saijiki-data|Thumbs\.db|desktop\.ini)$")
_MEDIA = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|heic|bmp|ico|svg|mp[34]|m4[av]|mov|webm|ogg|wav|pdf|s?css|woff2?|[ot]tf|eot)$", re.I
)
_SITE_SETTINGS = re.compile(r"_config\.ya?ml|hugo\.(?:toml|ya?ml|json)|config\.(?:toml|ya?ml)|package\.json")
_TWEETS = re.compile(r"tweet.*\.js")
_CONTENT = ("_posts", "_drafts", "content")
ABOVE_CONTENT = ("src", "source", "docs")  # Hexo has source/_posts, and Astro src/content.
_TABLES = (".jsonl", ".jsonl.gz", ".ndjson", ".csv", ".tsv", ".xlsx", ".parquet")  # Beside the settings, they are data.
_BUILT = {
    "_site",
    "public",
    "themes",
    "vendor",
    "archetypes",
    "layouts",
    "_layouts",
    "_includes",
    "static",
    "scaffolds",
    "dist",
}


def files_in(folder: Path) -> Iterator[Parts]:
    """Their paths from the folder. Links to folders are followed, each folder once."""
    seen = set()
    waiting: list[Parts] = [()]
    while waiting:
        below = waiting.pop()
        try:
            status = os.stat(parent := os.path.join(folder, *below))
            if (status.st_dev, status.st_ino) in seen:
                continue
            seen.add((status.st_dev, status.st_ino))
            with os.scandir(parent) as listing:
                entries = {entry.name: entry for entry in listing if not _IGNORED.match(entry.name)}
        except OSError as error:
            raise SaijikiError(f"{error.filename}: {error.strerror}") from None
        folders = []
        for name in sorted(entries):
            with suppress(OSError):  # A link that leads round in a circle.
                if entries[name].is_file():
                    yield (*below, name)
                elif entries[name].is_dir():
                    folders.append((*below, name))
        waiting += reversed(folders)


def chosen(paths: Iterable[Parts]) -> list[Parts]:
    """Those that may hold posts. In a site's source only the Markdown does: the rest is settings, or copies of it."""
    wanted = [path for path in paths if not (_MEDIA.search(path[-1]) or any(map(_IGNORED.match, path)))]
    sites = _sites(wanted)
    x_archives = {path[:-2] for path in wanted if path[-2:-1] == ("data",) and _TWEETS.fullmatch(path[-1])}

    def is_read(path: Parts) -> bool:
        for depth in reversed(range(len(path))):
            root, below = path[:depth], path[depth:]
            if root in sites:
                return _may_be_content(path) and below[0] not in _BUILT if below[1:] else path[-1].endswith(_TABLES)
            if root in x_archives and (below[0] in ("assets", "Your archive.html") or below == ("data", "README.txt")):
                return False
        return True

    return list(filter(is_read, wanted)) if sites or x_archives else wanted


def _sites(paths: list[Parts]) -> set[Parts]:
    """The folders that have both a site's settings and a folder of its content."""
    filled = {path[:-1] for path in paths if _may_be_content(path)}
    roots = {folder[:depth] for folder in filled for depth, name in enumerate(folder) if name in _CONTENT}
    roots |= {root[:-1] for root in roots if root and root[-1] in ABOVE_CONTENT}
    settings = {path[:-1] for path in paths if _SITE_SETTINGS.fullmatch(path[-1])}
    settings |= {folder[:-2] for folder in settings if folder[-1:] == ("_default",)}
    return roots & settings


def _may_be_content(path: Parts) -> bool:
    return path[-1].lower().endswith(MARKDOWN) or "_posts" in path

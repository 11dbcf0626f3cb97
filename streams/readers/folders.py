"""Which files of a folder or a zip are read."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from saijiki.models.errors import SaijikiError
from saijiki.streams.readers.formats import MARKDOWN

_IGNORED = re.compile(r"\.(?!\.$)|~\$|.*~$|(?:__MACOSX|node_modules|saijiki-data|Thumbs\.db|desktop\.ini)$")
_MEDIA = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|heic|bmp|ico|svg|mp[34]|m4[av]|mov|webm|ogg|wav|pdf|s?css|woff2?|[ot]tf|eot)$", re.I
)
_SITE_SETTINGS = re.compile(r"_config\.ya?ml|hugo\.(?:toml|ya?ml|json)|config\.(?:toml|ya?ml)|package\.json")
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


def files_in(folder: Path) -> Iterator[PurePath]:
    """Their paths from the folder. Links to folders are followed, each folder once."""
    seen = set()

    def fail(error: OSError) -> None:
        raise SaijikiError(f"{error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        status = os.stat(parent)
        if (status.st_dev, status.st_ino) in seen:
            folders.clear()
            continue
        seen.add((status.st_dev, status.st_ino))
        folders[:] = sorted(name for name in folders if not _IGNORED.match(name))
        below = PurePath(parent).relative_to(folder)
        yield from (below / name for name in sorted(files) if os.path.isfile(f"{parent}/{name}"))


def chosen(paths: Iterable[PurePath]) -> list[PurePath]:
    """Those that may hold posts. In a site's source only the Markdown does: the rest is settings, or copies of it."""
    wanted = [path for path in paths if _may_hold_posts(path)]
    sites = _sites(wanted)
    x_archives = {path.parts[:-2] for path in wanted if path.name.startswith("tweet") and path.match("data/*.js")}

    def is_read(path: PurePath) -> bool:
        for depth in reversed(range(len(path.parts))):
            root, below = path.parts[:depth], path.parts[depth:]
            if root in sites:
                return _may_be_content(path) and below[0] not in _BUILT if below[1:] else path.name.endswith(_TABLES)
            if root in x_archives and below[0] in ("assets", "Your archive.html"):
                return False
        return True

    return [path for path in wanted if is_read(path)]


def _sites(paths: list[PurePath]) -> set[tuple[str, ...]]:
    """The folders that have both a site's settings and a folder of its content."""
    filled = (PurePath(*parts) for parts in {path.parts[:-1] for path in paths if _may_be_content(path)})
    content = {folder for parent in filled for folder in (parent, *parent.parents) if folder.name in _CONTENT}
    settings = {path.parent for path in paths if _SITE_SETTINGS.fullmatch(path.name)}
    settings |= {folder.parent.parent for folder in settings if folder.name == "_default"}
    roots = {folder.parent for folder in content}
    roots |= {root.parent for root in roots if root.name in ABOVE_CONTENT}
    return {root.parts for root in roots & settings}


def _may_be_content(path: PurePath) -> bool:
    return path.name.lower().endswith(MARKDOWN) or "_posts" in path.parts


def _may_hold_posts(path: PurePath) -> bool:
    return not (_MEDIA.search(path.name) or any(map(_IGNORED.match, path.parts)))

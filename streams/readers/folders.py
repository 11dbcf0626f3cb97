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


def files_in(folder: Path) -> Iterator[Path]:
    """Links to folders are followed, each folder once."""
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
        yield from (path for name in sorted(files) if (path := Path(parent, name)).is_file())


def chosen(paths: Iterable[PurePath]) -> list[PurePath]:
    """Those that may hold posts. In a site's source only the Markdown does: the rest is settings, or copies of it."""
    wanted = [path for path in paths if may_hold_posts(path)]
    markdown = {path.parent for path in wanted if path.suffix.lower() in MARKDOWN or "_posts" in path.parts}
    content = {folder for parent in markdown for folder in (parent, *parent.parents) if folder.name in _CONTENT}
    settings = {path.parent for path in wanted if _SITE_SETTINGS.fullmatch(path.name)}
    settings |= {folder.parent.parent for folder in settings if folder.name == "_default"}
    sites = settings & {folder.parents[folder.parent.name in ABOVE_CONTENT] for folder in content}
    x_archives = {path.parent.parent for path in wanted if path.match("data/tweet*.js")}

    def is_read(path: PurePath) -> bool:
        for root in path.parents:
            if root in sites:
                below = path.relative_to(root).parts
                is_post = path.suffix.lower() in MARKDOWN or "_posts" in below
                return is_post and below[0] not in _BUILT and len(below) > 1
            if root in x_archives and path.relative_to(root).parts[0] in ("assets", "Your archive.html"):
                return False
        return True

    return [path for path in wanted if is_read(path)]


def may_hold_posts(path: PurePath) -> bool:
    return not (_MEDIA.search(path.name) or any(map(_IGNORED.match, path.parts)))

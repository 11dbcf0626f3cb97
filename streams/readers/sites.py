"""What the settings of a Jekyll or Hugo site say of its posts: their blog, their permalinks and which are drafts.

A permalink is made as the generator makes it, so that the post is known again in the site's feed. Where a setting is
not understood, there is none.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.blogs import blog_name
from saijiki.streams.dates import parse_date, parse_zone
from saijiki.streams.readers import front_matter
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.folders import ABOVE_CONTENT, Parts

Matter = dict[str, Any]

_HUGO_SETTINGS = [
    f"{folder}{name}.{suffix}"
    for folder in ("", "config/_default/")
    for name in ("hugo", "config")
    for suffix in ("toml", "yaml", "yml", "json")
]
_TEMPLATE_ADDRESS = re.compile(r"(?:example\.(?:com|org|net)|yoursite\.com|[^./]*|[\d.]+)(?:/|$)")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title.html",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title.html",
    "none": "/:categories/:title.html",
}
_JEKYLL_NAME = re.compile(r"\d{4}-\d\d?-\d\d?-(.+)\.[^.]+")


class Site:
    """A folder of Markdown with no settings that we can read. `root` is the path of the folder above its content."""

    def __init__(self, root: Parts = (), address: str = "") -> None:
        self.root = root
        named = blog_name(address)
        self.address = "" if _TEMPLATE_ADDRESS.match(named) else address.rstrip("/")
        folder = next((name for name in root[:0:-1] if name not in ABOVE_CONTENT), None)
        self.name = named if self.address else folder

    def defaults(self, archive: Archive) -> Matter:
        """The front matter that a post has unless it says otherwise."""
        return {}

    def permalink(self, archive: Archive, matter: Matter, date: datetime) -> str | None:
        return None


def site_of(archive: Archive) -> Site:
    parts = archive.path.parts
    for depth in range(len(parts) - 2, 0, -1):
        if parts[depth] in ("_posts", "content"):
            if (key := parts[: depth + 1]) not in archive.learnt:
                archive.learnt[key] = (_jekyll if parts[depth] == "_posts" else _hugo)(archive, parts[:depth])
            return archive.learnt[key]
    return _NO_SITE


_NO_SITE = Site()


def _settings(archive: Archive, folder: Parts, name: str) -> Matter:
    """A file of settings, or the front matter of a Markdown file, with its names in lower case. It is read once."""
    if (key := (*folder, name)) not in archive.learnt:
        found: Matter = {}
        if file := archive.beside("../" * (len(archive.path.parts) - 1 - len(folder)) + name):
            with file.stream, suppress(SaijikiError):
                is_post, is_toml = name.endswith(".md"), name.endswith(".toml")
                found = front_matter.split(file.head)[0] if is_post else front_matter.parse(file.head, is_toml)
        archive.learnt[key] = _mapping(found)
    return archive.learnt[key]


def _mapping(value: Any) -> Matter:
    return {name.lower(): inner for name, inner in value.items()} if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _is_true(value: Any) -> bool:
    return str(value).lower() == "true"


def _filled(pattern: str, tokens: dict[str, str]) -> str | None:
    """The path that a pattern such as /:year/:title/ gives, unless it has some other token."""
    path = _tokens(tuple(tokens)).sub(lambda token: tokens[token[1]].replace(":", "%3A"), pattern)
    return None if ":" in path else re.sub("/+", "/", f"/{path}")


@cache
def _tokens(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(f":({'|'.join(sorted(names, key=len, reverse=True))})(?![a-z[])")


def _jekyll(archive: Archive, above: Parts) -> Site:
    for depth in range(len(above), max(len(above) - 3, 0), -1):  # Folders in between are categories.
        if settings := _settings(archive, above[:depth], "_config.yml"):
            address = str(settings.get("url") or "").rstrip("/")
            if "source_dir" in settings or "new_post_name" in settings:  # Hexo
                return Site(above, address)
            base = str(settings.get("baseurl") or "").strip("/")
            depth += above[depth : depth + 1] == (str(settings.get("source")).strip("./"),)
            return _Jekyll(above[:depth], address and f"{address}/{base}", settings)
    return Site(above)


class _Jekyll(Site):
    def __init__(self, root: Parts, address: str, settings: Matter) -> None:
        super().__init__(root, address)
        style = _mapping(_mapping(settings.get("collections")).get("posts")).get("permalink")
        style = str(style or settings.get("permalink") or "date")
        self._pattern = _JEKYLL_STYLES.get(style, style if ":" in style else ":unknown")
        self._zone: tzinfo | None = None
        with suppress(SaijikiError):
            self._zone = parse_zone(str(settings.get("timezone")))
        rules = [(_mapping(rule.get("scope")), rule) for rule in map(_mapping, _listed(settings.get("defaults")))]
        self._defaults = [
            (str(scope.get("path") or "").strip("./"), _mapping(rule.get("values")))
            for scope, rule in sorted(rules, key=lambda pair: (len(str(pair[0].get("path") or "")), "type" in pair[0]))
            if scope.get("type") in (None, "posts", "post")
        ]

    def defaults(self, archive: Archive) -> Matter:
        path = "/".join(archive.path.parts[len(self.root) :])
        matching = (values for scope, values in self._defaults if fnmatchcase(path, f"{scope}*"))
        return {name: value for values in matching for name, value in values.items()}

    def permalink(self, archive: Archive, matter: Matter, date: datetime) -> str | None:
        if not (self.address and (name := _JEKYLL_NAME.fullmatch(archive.path.name))):
            return None
        below = archive.path.parts[len(self.root) :]
        several = matter.get("categories")
        categories = [*below[: below.index("_posts")], *_listed(matter.get("category"))]
        categories += several.split() if isinstance(several, str) and "category" not in matter else _listed(several)
        slug = str(matter.get("slug") or name[1]).rstrip(".")
        tokens = {
            "categories": "/".join(dict.fromkeys(str(category).lower() for category in categories)),
            "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", slug).strip("-"),
            "slug": re.sub(r"[\W_]+", "-", slug).strip("-").lower(),
            "output_ext": ".html",
        }
        pattern = str(matter.get("permalink") or self._pattern)
        paths = {_filled(pattern, tokens | self._of_day(day)) for day in self._days(matter.get("date"), date)}
        path = paths.pop() if len(paths) == 1 else None
        return path and self.address + path.removesuffix("index.html")

    def _days(self, typed: Any, date: datetime) -> list[datetime]:
        """Jekyll takes a time with no zone for UTC, and shows it in the site's zone or else in that of its machine."""
        if not re.search(r"\d:\d\d:\d\d|:\d\d ?[-+Z]", str(typed)):
            return [date]
        with suppress(SaijikiError):
            moment = parse_date(typed, UTC)
            return [moment.astimezone(zone) for zone in ([self._zone] if self._zone else [UTC, date.tzinfo])]
        return []

    @staticmethod
    def _of_day(day: datetime) -> dict[str, str]:
        names = ("year", "month", "day", "y_day", "short_year", "hour", "minute", "second")
        padded = dict(zip(names, f"{day:%Y %m %d %j %y %H %M %S}".split(), strict=True))
        return padded | {"i_month": str(day.month), "i_day": str(day.day)}


def _hugo(archive: Archive, root: Parts) -> Site:
    settings = next(filter(None, (_settings(archive, root, name) for name in _HUGO_SETTINGS)), {})
    for part in ("permalinks", "languages") if settings else ():
        files = (_settings(archive, root, f"config/_default/{part}.{suffix}") for suffix in ("toml", "yaml", "yml"))
        settings = {part: next(filter(None, files), {})} | settings
    return _Hugo(root, str(settings.get("baseurl") or ""), settings)


class _Hugo(Site):
    def __init__(self, root: Parts, address: str, settings: Matter) -> None:
        super().__init__(root, address)
        self._settings = settings
        self._defaults: dict[tuple[Parts, bool], Matter] = {}
        patterns = _mapping(settings.get("permalinks"))
        self._patterns = _mapping(patterns.get("page")) or patterns
        languages = [_mapping(language) for language in _mapping(settings.get("languages")).values()]
        unusual = ("uglyurls", "defaultcontentlanguageinsubdir", "removepathaccents")
        self._is_usual = not (
            any(str(settings.get(name, False)).lower() != "false" for name in unusual)
            or isinstance(settings.get("permalinks"), list)
            or languages[1:]
            or any("contentdir" in level for level in (settings, *languages))
        )

    def defaults(self, archive: Archive) -> Matter:
        """The settings or an _index.md can make a draft of all below. Files beside an index.md are not pages."""
        parts = archive.path.parts
        if (key := (parts[:-1], parts[-1].startswith("index."))) not in self._defaults:
            folders = [parts[:end] for end in range(len(self.root) + 1, len(parts))]
            levels = (self._settings, *(_settings(archive, folder, "_index.md") for folder in folders))
            rules = (_mapping(rule) for level in levels for rule in _listed(level.get("cascade")))
            bundles = folders[1 : len(folders) - key[1]] if "baseurl" in self._settings else []
            self._defaults[key] = {"draft": True} if any(_is_true(rule.get("draft")) for rule in rules) else {}
            if any(_settings(archive, folder, "index.md") for folder in bundles):
                self._defaults[key]["post_type"] = "attachment"
        return self._defaults[key]

    def permalink(self, archive: Archive, matter: Matter, date: datetime) -> str | None:
        if not (self.address and self._is_usual):
            return None
        matter = _mapping(matter)
        folders = [*archive.path.parts[len(self.root) + 1 : -1]]
        name = folders.pop() if archive.path.stem == "index" and folders else archive.path.stem
        slug, title = str(matter.get("slug") or ""), str(matter.get("title") or "")
        section = folders[0] if folders else "/"
        with suppress(SaijikiError):
            date = parse_date(matter.get("date"))  # Not the publishDate.
        tokens = {"year": f"{date.year}", "month": f"{date.month:02}", "day": f"{date.day:02}", "section": section}
        tokens |= {"title": title, "slug": slug or title, "filename": name, "contentbasename": name}
        tokens |= {"slugorfilename": slug or name, "slugorcontentbasename": slug or name}
        tokens = {token: self._cleaned(text) for token, text in tokens.items()}
        if url := matter.get("url"):
            path = _filled(str(url), tokens)
        elif isinstance(pattern := self._patterns.get(section.lower()), str):
            path = _filled(pattern, tokens)
        else:
            path = "/" + self._cleaned("/".join([*folders, slug or name]))
        if not path or "+" in path or "#" in path:  # Versions of Hugo differ on these.
            return None
        return self.address + path + ("" if path.endswith(("/", ".html")) else "/")

    def _cleaned(self, text: str) -> str:
        """As Hugo makes a path of a name: spaces become a hyphen, and most other signs go."""
        kept = re.sub(r"[^\w\s./#+~@-]", "", text).strip()
        joined = re.sub(r"\s*-\s*|\s+", "-", kept)
        return joined if _is_true(self._settings.get("disablepathtolower")) else joined.lower()

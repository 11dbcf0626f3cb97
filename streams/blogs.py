"""A blog's name, which is its address: the same from its feed, its export and its site's settings."""

import re
from urllib.parse import urlsplit

# Services that keep each blog under a path, and whose feeds of tags and magazines mix several.
_BLOG = (
    r"(?:note\.com|ameblo\.jp|blog\.livedoor\.jp|blog\.goo\.ne\.jp|plaza\.rakuten\.co\.jp|d\.hatena\.ne\.jp"
    r"|zenn\.dev|qiita\.com)/[\w-]+|[\w.-]+/@[\w.-]+"
)
_HOSTED = re.compile(rf"https?://({_BLOG})/.")
_HOME = re.compile(rf"{_BLOG}|(?:x|twitter)\.com/\w+")


def blog_name(url: str) -> str:
    """A blog's address without its scheme. The path stays, since many blogs share a host such as ameblo.jp."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    path = re.sub(r"/(?:index|feed|rss|atom)[\w.]*/?$|/$", "", parts.path)
    return f"{parts.hostname.removeprefix('www.')}{path}" if parts.hostname else ""


def hosted_blog(permalink: str | None) -> str:
    """The blog of a post, if its permalink is known to show it.

    >>> hosted_blog("https://note.com/hana/n/n1"), hosted_blog("https://blog.example/hana/1")
    ('note.com/hana', '')
    """
    return match[1] if permalink and (match := _HOSTED.match(permalink)) else ""


def is_home(host: str, path: str) -> bool:
    """Whether an address is known to be that of a whole blog."""
    return not path or (path.count("/") == 1 and _HOME.fullmatch(host + path) is not None)

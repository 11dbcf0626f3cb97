"""Names a feed's entries where their links do not: the link is missing, or several have it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from saijiki.streams.post import Post, Record, content_key

_WINDOW = 8_000_000  # characters held at a time: more than a live feed has
_REMEMBERED = 500_000  # links of earlier windows


def named(records: Iterable[Record]) -> Iterator[Record]:
    """Sets `entry_key` where it is needed.

    The oldest entry with a link is named by the link alone, as it was before the others appeared. So it keeps its
    identity from one poll to the next, and when it leaves the feed, its heir has been counted already.
    """
    earlier: set[int] = set()
    window: list[Record] = []
    size = 0
    try:
        for record in records:
            window.append(record)
            size += 500 + (len(record.text) if isinstance(record, Post) else 0)
            if size > _WINDOW:
                yield from _name(window, earlier)
                window, size = [], 0
    except Exception:
        yield from _name(window, earlier)
        raise
    yield from _name(window, earlier)


def _name(window: list[Record], earlier: set[int]) -> list[Record]:
    by_link: defaultdict[str, list[Post]] = defaultdict(list)
    for post in reversed(window):  # Feeds put the newest first.
        if isinstance(post, Post):
            by_link[post.permalink()].append(post)
    for post in by_link.pop("", []):
        post.entry_key = f"{post.source} {post.id}" if post.id and post.id != post.url else None
    for link, posts in by_link.items():
        if len(posts) > 1 or hash(link) in earlier:
            posts.sort(key=lambda post: post.timestamp)
            keys = _keys(posts)
            for post, key in zip(posts, keys, strict=True):
                post.entry_key = key if key != keys[0] or hash(link) in earlier else None
    if len(earlier) > _REMEMBERED:
        earlier.clear()
    earlier.update(map(hash, by_link))
    return window


def _keys(posts: list[Post]) -> list[str]:
    """For each, the plainest key that no other has. An edit changes only the last kind."""
    ids = Counter(post.id for post in posts)
    headings = Counter((post.timestamp, post.title) for post in posts)
    return [
        post.id
        if post.id and post.id != post.url and ids[post.id] == 1
        else f"{post.timestamp.timestamp()} {(post.title or '')[:200]}"
        if headings[post.timestamp, post.title] == 1
        else content_key(post)
        for post in posts
    ]

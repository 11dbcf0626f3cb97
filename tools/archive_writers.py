"""Writes posts in each format that saijiki reads, laid out as the format's usual tool does."""

import csv
import json
from collections.abc import Callable, Iterable
from datetime import UTC
from email.utils import format_datetime
from html import escape
from pathlib import Path
from typing import Any

from saijiki.models.seasons import JST
from saijiki.streams.post import Post

Posts = Iterable[tuple[int, Post]]
"""Each with a number of its own."""

_BLOG = "https://blog.example/"
_ACTIVITIES = "https://www.w3.org/ns/activitystreams"
_CONTENT = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
_CONTROLS = dict.fromkeys([*range(9), 11, 12, *range(14, 32)])


def _html(post: Post) -> str:
    return "\n".join(f"<p>{escape(line, quote=False)}</p>" for line in post.text.split("\n"))


def _row(number: int, post: Post) -> dict[str, Any]:
    return {"id": str(number), "timestamp": post.timestamp.isoformat(), "source": post.source, "text": post.text}


def _write(path: Path, opening: str, parts: Iterable[str], closing: str = "") -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        file.writelines(parts)
        file.write(closing)


def _array(path: Path, opening: str, items: Iterable[Any], closing: str) -> None:
    parts = (f"{',' if n else ''}\n{json.dumps(item, ensure_ascii=False, indent=1)}" for n, item in enumerate(items))
    _write(path, opening, parts, closing)


def json_lines(path: Path, posts: Posts) -> None:
    _write(path, "", (json.dumps(_row(*post), ensure_ascii=False) + "\n" for post in posts))


def json_array(path: Path, posts: Posts) -> None:
    _array(path, "[", (_row(*post) for post in posts), "]")


def excel_csv(path: Path, posts: Posts) -> None:
    with path.open("w", encoding="cp932", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["日付", "投稿者", "本文"])
        writer.writerows((f"{post.timestamp:%Y/%m/%d %H:%M}", post.source, post.text) for _, post in posts)


def workbook(path: Path, posts: Posts) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["日付", "投稿者", "本文"])
    for _, post in posts:
        sheet.append([post.timestamp.replace(tzinfo=None), post.source, post.text.translate(_CONTROLS).lstrip("=")])
    book.save(path)


def parquet(path: Path, posts: Posts) -> None:
    import pyarrow.parquet

    rows = [_row(number, post) | {"timestamp": post.timestamp.astimezone(UTC)} for number, post in posts]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)


def rss(path: Path, posts: Posts) -> None:
    items = (
        f"<item><title>{n}</title><link>{_BLOG}{n}</link><pubDate>{format_datetime(post.timestamp)}</pubDate>\n"
        f"<description>{escape(_html(post))}</description></item>\n"
        for n, post in posts
    )
    _write(path, f'<rss version="2.0"><channel><link>{_BLOG}</link>\n', items, "</channel></rss>")


def atom(path: Path, posts: Posts) -> None:
    entries = (
        f'<entry><title>{n}</title><link href="{_BLOG}{n}"/><id>tag:{n}</id>\n'
        f"<published>{post.timestamp.isoformat()}</published>"
        f'<content type="html">{escape(_html(post))}</content></entry>\n'
        for n, post in posts
    )
    _write(path, f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="{_BLOG}"/>\n', entries, "</feed>")


def json_feed(path: Path, posts: Posts) -> None:
    items = (
        {"id": str(n), "url": f"{_BLOG}{n}", "date_published": post.timestamp.isoformat(), "content_html": _html(post)}
        for n, post in posts
    )
    _array(
        path, f'{{"version": "https://jsonfeed.org/version/1.1", "home_page_url": "{_BLOG}", "items": [', items, "]}"
    )


def wordpress(path: Path, posts: Posts) -> None:
    def item(number: int, post: Post) -> str:
        fields = {
            "dc:creator": "hana",
            "content:encoded": _html(post),
            "wp:post_id": number,
            "wp:post_date": f"{post.timestamp:%Y-%m-%d %H:%M:%S}",
            "wp:post_date_gmt": f"{post.timestamp.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
            "wp:comment_status": "open",
            "wp:ping_status": "open",
            "wp:post_name": number,
            "wp:status": "publish",
            "wp:post_type": "post",
            "wp:post_password": "",
        }
        inner = "".join(f"\t<{name}><![CDATA[{value}]]></{name}>\n" for name, value in fields.items())
        return f"<item>\n\t<title>{number}</title>\n\t<link>{_BLOG}{number}</link>\n{inner}</item>\n"

    names = f'{_CONTENT} xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/"'
    _write(path, f"<rss {names}><channel><link>{_BLOG}</link>\n", (item(*post) for post in posts), "</channel></rss>")


def movable_type(path: Path, posts: Posts) -> None:
    entries = (
        f"AUTHOR: hana\nTITLE: {n}\nBASENAME: {n}\nSTATUS: Publish\nALLOW COMMENTS: 1\nCONVERT BREAKS: 0\n"
        f"DATE: {post.timestamp.astimezone(JST):%m/%d/%Y %H:%M:%S}\n-----\nBODY:\n{_html(post)}\n-----\n--------\n"
        for n, post in posts
    )
    _write(path, "", entries)


def markdown(path: Path, posts: Posts) -> None:
    (folder := path / "content" / "posts").mkdir(parents=True)
    for number, post in posts:
        matter = f'---\ntitle: "{number}"\ndate: {post.timestamp.isoformat()}\ntags: [diary]\n---\n\n'
        _write(folder / f"{number}.md", matter, (f"{line}\n\n" for line in post.text.split("\n")))


def x(path: Path, posts: Posts) -> None:
    tweets = (
        {"tweet": {"id_str": str(n), "created_at": f"{post.timestamp:%a %b %d %H:%M:%S %z %Y}", "full_text": post.text}}
        for n, post in posts
    )
    _array(path, "window.YTD.tweets.part0 = [", tweets, "]")


def mastodon(path: Path, posts: Posts) -> None:
    def activity(number: int, post: Post) -> dict[str, Any]:
        note = {"id": f"{_BLOG}{number}", "published": post.timestamp.isoformat(), "content": _html(post)}
        return {"type": "Create", "actor": _BLOG, "to": [f"{_ACTIVITIES}#Public"], "object": note}

    _array(path, f'{{"@context": "{_ACTIVITIES}", "orderedItems": [', (activity(*post) for post in posts), "]}")


WRITERS: dict[str, Callable[[Path, Posts], None]] = {
    "JSON Lines": json_lines,
    "JSON array": json_array,
    "CSV": excel_csv,
    "xlsx": workbook,
    "Parquet": parquet,
    "RSS": rss,
    "Atom": atom,
    "JSON Feed": json_feed,
    "WordPress": wordpress,
    "Movable Type": movable_type,
    "Markdown": markdown,
    "X": x,
    "Mastodon": mastodon,
}

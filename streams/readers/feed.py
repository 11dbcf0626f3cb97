"""RSS 0.9x, 1.0 and 2.0, Atom 0.3 and 1.0, and JSON Feed, from a file or from a server."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from saijiki.models.errors import SaijikiError
from saijiki.streams import privacy
from saijiki.streams.blogs import blog_name, hosted_blog
from saijiki.streams.post import Post, Record, Rejected, Skipped
from saijiki.streams.prose import html_to_prose
from saijiki.streams.readers import wordpress
from saijiki.streams.readers.archive import Archive, UnknownFormat
from saijiki.streams.readers.entry_keys import named
from saijiki.streams.readers.json_values import JsonValues
from saijiki.streams.readers.options import ReadOptions
from saijiki.streams.readers.xml import Element, children, elements, root_name, text_of

_BODIES = ("content:encoded", "content", "atom:content", "xhtml:body", "body")
_SUMMARIES = ("description", "summary", "dc:description", "atom:summary")
# When it was published; failing that, the only date that the entry has.
_DATES = ("published", "issued", "pubdate", "dc:date", "dcterms:issued", "atom:published", "created", "dcterms:created")
_DATES_OF_EDITS = ("updated", "modified", "atom:updated", "a10:updated", "dcterms:modified")
_CUT_SHORT = re.compile(r"(?:\.\.\.|…|続きを(?:読む|みる|見る)|[Rr]ead more)[\W]{0,4}$")
_READ_MORE = re.compile(r"\s?[\[(（]?(?:続きを(?:読む|みる|見る)|(?<=\[)…)[\W]{0,4}$")
# WordPress's plug-ins sign each entry of a feed, and Ameba explains why it gives only the opening.
_SIGNATURE = re.compile(
    r"\n(?:The post .{1,300} (?:first appeared|appeared first) on .{1,200}|投稿 .{1,500} に最初に表示されました。)$"
    r"|『著作権保護のため、記事の一部のみ表示されております。』"
)
_PROTECTED = re.compile(
    r"保護中[:：]|Protected: |(?:この|こちらの)(?:投稿|コンテンツ|記事)"
    r"(?:はパスワードで保護されて|を閲覧するにはパスワード|は(?:アメンバー|ブロとも)(?:さん)?(?:限定|のみ))"
)
_COMMENT_FEED = re.compile(r"Comments (?:for|on:) |.*へのコメント$")
_COMMENT_LINK = re.compile(r"#comment-\d+$|[?&]showComment=")
_WAITING_ITEMS = 1000
MAX_ENTRIES = 100_000  # of a live feed, whose records are all held at once


@dataclass(frozen=True, slots=True)
class Feed:
    records: list[Record]
    summaries_only: bool


def read_feed(data: bytes, url: str, content_type: str | None = None, options: ReadOptions = ReadOptions()) -> Feed:
    """The entries in a server's reply. Raises SaijikiError if it is not a feed."""
    archive = Archive.of_bytes(data, url, options)
    if charset := re.search(r"charset=\"?([\w-]+)", content_type or "", re.IGNORECASE):
        archive.charset = charset[1]
    entries = Entries(archive, url)
    root, is_json = root_name(archive), archive.head.startswith("{")
    records: list[Record] = []
    try:
        found = entries.from_json(JsonValues(archive)) if is_json else entries.from_xml(root)
        records.extend(named(islice(found, MAX_ENTRIES)))
        if next(found, None):
            raise SaijikiError(f"the feed has over {MAX_ENTRIES:,} entries; the rest were not read")
    except SaijikiError as error:
        if not records:
            raise
        records.append(Rejected(url, str(error)))
    return Feed(records, entries.summaries > entries.whole)


def read_xml(archive: Archive) -> Iterator[Record]:
    return named(Entries(archive).from_xml(root_name(archive)))


def read_json_feed(archive: Archive) -> Iterator[Record]:
    return named(Entries(archive).from_json(JsonValues(archive)))


class Entries:
    """Turns the entries of one feed into records, and counts how many are whole."""

    def __init__(self, archive: Archive, url: str = "") -> None:
        self.archive, self.url = archive, url
        self.whole = self.summaries = 0

    def from_xml(self, root: str) -> Iterator[Record]:
        if root not in ("rss", "rdf", "feed"):
            page = root == "html" or self.archive.head[:14].lower() == "<!doctype html"
            raise UnknownFormat("this is a web page, not a feed" if page else "this is not an RSS, Atom or JSON feed")
        blog: dict[str, Element] = {}
        known, home, source = None, "", ""
        for entry in elements(self.archive, ("item", "entry")):
            if (parent := entry.getparent()) is not None and parent is not known:
                known, channel = parent, next(parent.iterchildren("{*}channel"), parent)
                blog, home = children(channel), self._link(channel, self.url)
                source = blog_name(home or self.url) or text_of(blog.get("title"))
            fields = children(entry)
            if "wp:post_type" in fields or "wp:post_date" in fields:
                yield wordpress.read_item(self.archive, entry.sourceline, fields, source)
                yield from (Skipped("comment") for _ in entry.iterchildren("{*}comment"))
            elif _is_comment(entry, fields, text_of(blog.get("title"))):
                yield Skipped("comment")
            else:
                yield self._xml_entry(entry, fields, source, self.url or home)

    def from_json(self, values: JsonValues) -> Iterator[Record]:
        waiting: list[tuple[int, Any]] = []  # The blog's address may come after its items.
        failure = None
        try:
            for found in values:
                if values.list_name != "items":
                    raise UnknownFormat("this is JSON, but not a JSON Feed")
                waiting.append(found)
                if "home_page_url" in values.envelope or len(waiting) > _WAITING_ITEMS:
                    yield from (self._json_entry(*item, values.envelope) for item in waiting)
                    waiting.clear()
        except SaijikiError as error:
            failure = error
        yield from (self._json_entry(*item, values.envelope) for item in waiting)
        if failure:
            raise failure

    def _json_entry(self, line: int, item: Any, feed: Mapping[str, Any]) -> Record:
        if not isinstance(item, dict):
            return self.archive.rejected(line, "an item must be a JSON object")
        strings = {name: value for name, value in item.items() if isinstance(value, str)}
        home = str(feed.get("home_page_url") or self.url or feed.get("feed_url") or "")
        body = html_to_prose(strings.get("content_html", "")) or strings.get("content_text")
        fields = {
            "id": item.get("id"),
            "timestamp": item.get("date_published") or item.get("date_modified"),
            "source": blog_name(home) or feed.get("title"),
            "url": _absolute(self.url or home, strings.get("url", "")),
            "title": strings.get("title"),
            "text": body or strings.get("summary"),
        }
        return self._record(line, fields, bool(body))

    def _xml_entry(self, entry: Element, found: dict[str, Element], source: str, base: str) -> Record:
        if "app:control" in found and text_of(found["app:control"].find("{*}draft")) == "yes":
            return Skipped("draft")
        if reason := _why_not_on_blogger(found):
            return Skipped(reason)
        body = next((found[name] for name in _BODIES if _has_content(found.get(name))), None)
        shown = body if body is not None else next((found[name] for name in _SUMMARIES if name in found), None)
        text = _SIGNATURE.sub("", _prose(shown)).strip()
        guid = text_of(found.get("guid", found.get("id")))
        fields = {
            "id": guid,
            "timestamp": next(filter(None, (text_of(found.get(name)) for name in _DATES + _DATES_OF_EDITS)), None),
            "source": source or text_of(found.get("dc:creator")),
            "url": text_of(found.get("feedburner:origlink")) or self._link(entry, base) or _permalink(found),
            "title": html.unescape(text_of(found.get("title"))),
            "text": text,
        }
        # An RSS description is the whole post in some feeds and its opening in others.
        whole = body is not None or ("description" in found and not _CUT_SHORT.search(text[-20:]))
        return self._record(entry.sourceline, fields, whole)

    def _record(self, line: int, fields: dict[str, Any], whole: bool) -> Record:
        text = fields["text"] or ""
        if _PROTECTED.match(fields["title"] or "") or _PROTECTED.match(text) or "/amemberentry-" in fields["url"]:
            return Skipped("protected")
        if text.count("\ufffd") > 3 + len(text) // 10:  # A few are usual where a summary was cut inside a character.
            return self.archive.rejected(
                self._place(line, fields), f"the text is not valid {self.archive.encoding}: give --encoding"
            )
        ending, links_on = _READ_MORE.subn("", text[-20:])
        whole = whole and not links_on
        fields |= {"text": text[:-20] + ending, "markup": "none"}
        post = self.archive.post(self._place(line, fields), fields)
        if isinstance(post, Post):
            self.whole += whole
            self.summaries += not whole
            post.source = hosted_blog(post.url) or post.source or blog_name(post.url or "").partition("/")[0] or None
        return post

    def _place(self, line: int, fields: dict[str, Any]) -> int | str:
        """In a live feed an entry's line changes from poll to poll, and its link does not."""
        name = self.url and (fields["url"] or fields["id"] or fields["title"])
        return f" {str(name)[:200]}" if name else line

    def _link(self, element: Element, base: str) -> str:
        for link in element.iterchildren("{*}link"):
            if link.get("rel", "alternate") == "alternate" and (target := link.get("href") or text_of(link)):
                return _absolute(_absolute(base, link.base or "") or base, target.strip())
        return ""


def _absolute(base: str, link: str) -> str:
    try:
        return link if not link or link.startswith(("https://", "http://")) else urljoin(base, link)
    except ValueError:
        return ""


def _permalink(found: dict[str, Element]) -> str:
    guid = found.get("guid")
    usable = guid is not None and guid.get("isPermaLink") != "false" and text_of(guid).startswith("http")
    return text_of(guid) if usable else ""


def _is_comment(entry: Element, found: dict[str, Element], blog_title: str) -> bool:
    """Blogger's exports hold comments and settings beside posts, and WordPress has feeds of comments."""
    kinds = [term for tag in entry.iterchildren("{*}category") if "/kind#" in (term := tag.get("term", ""))]
    return bool(
        (kinds and not kinds[0].endswith("#post"))
        or text_of(found.get("blogger:type")).upper() == "COMMENT"
        or "thr:in-reply-to" in found
        or _COMMENT_LINK.search(text_of(found.get("link")))
        or _COMMENT_FEED.match(blog_title)
    )


def _why_not_on_blogger(found: dict[str, Element]) -> str | None:
    """Google Takeout's feed holds all of a blog's pages, drafts and trash."""
    status = text_of(found.get("blogger:status")).lower() or "live"
    if status != "live":
        return "deleted" if "trash" in status else privacy.why_withheld({"status": status}) or "private"
    return None if text_of(found.get("blogger:type")).lower() in ("", "post") else "page"


def _has_content(element: Element | None) -> bool:
    return element is not None and bool(len(element) or text_of(element))


def _prose(element: Element | None) -> str:
    if element is None:
        return ""
    if len(element):  # XHTML, or HTML that was not escaped.
        for inner in element.iterdescendants(etree.Element):
            inner.tag = inner.tag.rpartition("}")[2].rpartition(":")[2]
        markup = (etree.tostring(inner, encoding="unicode", method="html") for inner in element)
        return html_to_prose((element.text or "") + "".join(markup))
    text = text_of(element)
    return html_to_prose(html.escape(text) if element.get("type") in ("text", "text/plain") else text)

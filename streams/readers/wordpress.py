"""The items of a WordPress export (WXR), which is RSS with fields of its own."""

import re

from saijiki.streams import privacy
from saijiki.streams.blogs import hosted_blog
from saijiki.streams.post import Record, Skipped
from saijiki.streams.prose import html_to_prose
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.xml import Element, text_of

_CODE_SHORTCODE = re.compile(r"\[(/?)(?:code|sourcecode|embed)\b[^\[\]]*+\]")
# A shortcode has attributes, closes another, or is one that WordPress ships. Other brackets are the author's.
_SHORTCODE = re.compile(
    r"\[(?:/[\w-]++|[a-z][\w-]*+ [^\[\]=]*+=[^\[\]]*+"
    r"|(?:gallery|audio|video|playlist|wpvideo|youtube|toc)\b[^\[\]]*+)\]",
    re.ASCII,
)


def read_item(archive: Archive, line: int, item: dict[str, Element], source: str) -> Record:
    def field(name: str) -> str:
        return text_of(item.get(name))

    if (kind := field("wp:post_type") or "post") != "post":
        return Skipped(privacy.why_withheld({"post_type": kind}) or "page")
    status = field("wp:status") or "publish"
    if reason := privacy.why_withheld({"status": status, "password": field("wp:post_password") and "set"}):
        return Skipped(reason)
    if status.lower() != "publish":
        return Skipped("private")  # A plug-in's own status.
    utc = field("wp:post_date_gmt")
    body = _SHORTCODE.sub("", _CODE_SHORTCODE.sub(r"<\1pre>", field("content:encoded")))
    fields = {
        "id": field("wp:post_id"),
        "timestamp": f"{utc}Z" if utc.strip("0-: ") else field("wp:post_date"),
        "source": hosted_blog(field("link")) or source or field("dc:creator"),
        "url": field("link"),
        "title": html_to_prose(field("title")),
        "text": html_to_prose(body),
        "markup": "none",
    }
    return archive.post(line, fields)

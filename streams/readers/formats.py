"""Recognises a text's format from how it starts, and hands it to its reader.

A reader's module is imported only when its format is met.
"""

import re
from collections.abc import Iterator

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import Record, Skipped, parse_json
from saijiki.streams.readers.archive import HEAD, Archive, UnknownFormat
from saijiki.streams.readers.columns import Columns
from saijiki.streams.readers.json_posts import read_json, read_json_lines
from saijiki.streams.readers.json_values import LISTS

MARKDOWN = (".md", ".markdown", ".mdx", ".mkd", ".mdown")

_OBJECT_LINE = re.compile(r"^[ \t\ufeff]*\{.*\}[ \t]*$", re.MULTILINE)
_WRAPS_A_LIST = re.compile(rf'"(?:{"|".join(LISTS)})"\s*:\s*\[')
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[\]{]')
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org|"(?:home_page_url|feed_url)"\s*:')
_ACTIVITIES = re.compile(
    r'"@context"\s*:[\s\[]*"https?:\\?/\\?/www\.w3\.org\\?/ns\\?/activitystreams|"orderedItems"\s*:'
)
_XML = re.compile(r"<[?!a-z]|[^{\[]{0,2000}?<(?:\?xml |rss |rdf:RDF|feed )", re.IGNORECASE)
_MOVABLE_TYPE = re.compile(r"(?:-{8}\s*)?[A-Z][A-Z _]*:(?:.*\n){1,200}?[ \t]*(?:EXTENDED )?BODY:", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*\n")


def read_text(archive: Archive) -> Iterator[Record]:
    suffix = archive.path.suffix.lower()
    if suffix in MARKDOWN or _FRONT_MATTER.match(archive.head):
        from saijiki.streams.readers.markdown import read_markdown

        return read_markdown(archive)
    if not (head := archive.head):
        return iter([Skipped("empty-file")]) if len(archive.head_bytes) < HEAD else read_json_lines(archive)
    if head.startswith("window.YTD."):
        from saijiki.streams.readers.x import read_x

        return read_x(archive)
    if _is_json_lines(archive, suffix):
        return read_json_lines(archive)
    if _JSON.match(head):
        return _read_json_document(archive)
    if _MOVABLE_TYPE.match(head):
        from saijiki.streams.readers.movable_type import read_movable_type

        return read_movable_type(archive)
    if suffix not in (".csv", ".tsv") and _XML.match(head):
        from saijiki.streams.readers.feed import read_xml

        return read_xml(archive)
    if suffix == ".json" and head.startswith(("//", "/*", "#", "```")):
        raise SaijikiError("not valid JSON: remove the comment or the fence above it")
    if suffix in (".csv", ".tsv") or ("\0" not in head and re.search("[,\t;|]", head)):
        from saijiki.streams.readers.tables import read_csv

        return read_csv(archive)
    raise UnknownFormat("the format is not recognised; `saijiki posts --help` lists those that are read")


def _is_json_lines(archive: Archive, suffix: str) -> bool:
    """Its first lines may be broken, and a document may be on one line."""
    head = archive.head
    first = head.partition("\n")[0].strip()
    if first == "{" or (head[0] == "[" and _JSON.match(head) and not _is_whole_value(first, head)):
        return False
    if first == "[" or (head[0] == "{" and _WRAPS_A_LIST.search(first) and not _is_post(archive, first)):
        return False
    if suffix in (".jsonl", ".ndjson"):
        return True
    lines = [line for line in head.split("\n", 50)[:50] if line.strip()]
    return 2 * sum(bool(_OBJECT_LINE.match(line)) for line in lines) >= len(lines) and not _ACTIVITIES.search(first)


def _is_whole_value(first: str, head: str) -> bool:
    """A first line such as [] above lines of objects is a bad record, and not the start of an array."""
    return first.endswith("]") and bool(_OBJECT_LINE.match(head, len(first) + 1))


def _is_post(archive: Archive, line: str) -> bool:
    try:
        missing = Columns(parse_json(line), archive.options.columns).missing
    except SaijikiError:
        return False
    return "text" not in missing and "timestamp" not in missing


def _read_json_document(archive: Archive) -> Iterator[Record]:
    if archive.head[0] == "{" and _ACTIVITIES.search(archive.head):
        from saijiki.streams.readers.mastodon import read_outbox

        return read_outbox(archive)
    if archive.head[0] == "{" and _JSON_FEED.search(archive.head):
        from saijiki.streams.readers.feed import read_json_feed

        return read_json_feed(archive)
    return read_json(archive)

"""XML as blog tools write it, which is often not well formed, read an element at a time.

Parsing starts at the root element, so no DTD is ever seen: no entity can be expanded and no file opened.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import MAX_RECORD
from saijiki.streams.readers.archive import HEAD, Archive, UnknownFormat
from saijiki.streams.readers.xml_repair import repaired

Element: TypeAlias = etree._Element

MAX_BETWEEN_ENTRIES = 2 * MAX_RECORD  # characters; a post over its own limit but under this one loses no other
_TAG_WEIGHT = 20  # An element takes far more memory than its characters.
# A tool that rewrites a file may rename its prefixes, so they are known by how their namespaces end.
_PREFIXES = {"/modules/content/?$": "content", "/dc/elements/1.1/?$": "dc", r"wordpress.org/export/[\d.]+/?$": "wp"}
_BEFORE_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<!ENTITY(?:\"[^\"]*+\"|'[^']*+'|[^>\"'])*+|<([A-Za-z_][\w:.-]*)", re.DOTALL
)
_DECLARED = re.compile(rb"<\?xml[^>]{1,100}encoding=[\"']([\w-]+)")


def root_name(archive: Archive) -> str:
    """The name of the root element, in lower case and without its prefix."""
    if declared := _DECLARED.search(archive.head_bytes, 0, 1000):
        archive.charset = declared[1].decode()
    root = _root(archive.head)
    return root[1].rpartition(":")[2].lower() if root else ""


def elements(archive: Archive, names: Collection[str]) -> Iterator[Element]:
    """Each complete element with one of these local names. It is emptied when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(
        ("end",), tag=tags, recover=True, huge_tree=True, resolve_entities=False, remove_comments=True
    )
    pending = 0
    for chunk in _repaired(archive):
        parser.feed(chunk)
        pending += len(chunk) + _TAG_WEIGHT * chunk.count("<")
        for _, element in parser.read_events():
            pending = 0
            yield element
            if (parent := element.getparent()) is not None:
                element.clear()
                parent.remove(element)
        if pending > MAX_BETWEEN_ENTRIES:
            raise SaijikiError(f"an entry is larger than the limit of {MAX_RECORD >> 20} MB; the rest was not read")
    parser.close()
    for error in parser.feed_error_log:
        if error.type_name in ("ERR_CDATA_NOT_FINISHED", "ERR_COMMENT_NOT_FINISHED", "ERR_RESOURCE_LIMIT"):
            raise SaijikiError(f"the XML is broken, so entries may be missing: line {error.line}: {error.message}")


def parse_xml(data: bytes) -> Element:
    """The root of a small document, such as an OPML file."""
    archive = Archive.of_bytes(data)
    root_name(archive)
    root = etree.fromstring("".join(_repaired(archive)), etree.XMLParser(recover=True, resolve_entities=False))
    if root is None:
        raise UnknownFormat("it is not XML")
    return root


def children(element: Element) -> dict[str, Element]:
    """The first child of each name, in lower case and with its usual prefix, such as "dc:date"."""
    found: dict[str, Element] = {}
    for child in element.iterchildren(etree.Element):
        found.setdefault(_usual_name(child.tag, child.prefix, element.prefix), child)
    return found


def text_of(element: Element | None) -> str:
    return "" if element is None else ("".join(element.itertext()) if len(element) else element.text or "").strip()


@lru_cache(maxsize=1024)
def _usual_name(tag: str, prefix: str | None, parent_prefix: str | None) -> str:
    namespace, _, name = tag.lower().rpartition("}")
    if prefix in (None, parent_prefix):
        return name
    return f"{next((usual for end, usual in _PREFIXES.items() if re.search(end, namespace)), prefix)}:{name}"


def _root(head: str) -> re.Match[str] | None:
    return next((match for match in _BEFORE_ROOT.finditer(head) if match[1]), None)


def _repaired(archive: Archive) -> Iterator[str]:
    text = archive.text("replace")
    start = text.read(HEAD)
    if not (root := _root(start)):
        raise UnknownFormat("it is not XML")
    return repaired("\n" * start.count("\n", 0, root.start()) + start[root.start() :], text.read)

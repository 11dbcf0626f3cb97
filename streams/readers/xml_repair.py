"""Makes well formed the XML that blog tools write, with the names of its elements in lower case.

libxml2's own recovery is not enough: after one error it drops every `&lt;`, and one unclosed `<br>` puts all later
entries inside the first.
"""

import html
import re
from collections.abc import Callable, Iterator

from saijiki.models.errors import SaijikiError

MAX_DEPTH = 200  # Tags that would open an element deeper than this are left out, and their text is kept.
_CHUNK = 1 << 16

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCE = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)(?:#?\w{1,32};)?")
_NUMBERED = {"&lt;": "&#60;", "&gt;": "&#62;", "&quot;": "&#34;", "&apos;": "&#39;", "&amp;": "&#38;", "]]>": "]]&#62;"}
_NAME = r"[A-Za-z_][\w.-]*+(?::[A-Za-z_][\w.-]*+)?"
_MARK = re.compile(
    rf"""<(?:(?P<section>!\[CDATA\[|!--)|(?P<end>/?)(?P<name>{_NAME})"""
    rf"""(?:(?:\s++{_NAME}\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>|(?P<loose>\s[^<>]*+)>)|(?P<aside>[?!][^<>]*+>))?""",
    re.ASCII,
)
_ATTRIBUTE = re.compile(rf"""\s({_NAME})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""", re.ASCII)
_UNFINISHED = re.compile(r"&#?\w*$|[\]-]{1,2}$")
_CLOSERS = {"![CDATA[": "]]>", "!--": "-->"}
_VOID = {"br", "hr", "img", "wbr", "input", "embed", "param"}  # HTML's, which have no end tag
_ENTRIES = ("item", "entry")


def repaired(start: str, read: Callable[[int], str]) -> Iterator[str]:
    """The document that begins with `start` and goes on in `read`, in pieces and with its lines where they were."""
    repair, text = _Repair(), start
    while text:
        more = read(_CHUNK)
        cut = _safe_cut(text) if more else len(text)
        yield repair.piece(_FORBIDDEN.sub("", text[:cut]))
        text = text[cut:] + more
    yield repair.ending()


def _safe_cut(text: str) -> int:
    """A place near the end that is inside no tag, reference or end of a section."""
    if (cut := text.rfind("<")) > 0:
        return cut
    unfinished = _UNFINISHED.search(text, max(len(text) - 40, 0))
    return unfinished.start() if unfinished else len(text)


class _Repair:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._closer = ""  # What ends the CDATA section or comment that we are in.
        self._ended = False

    def ending(self) -> str:
        """The root is closed only here, so that a second document joined to the first is read too."""
        if not self._ended:
            raise SaijikiError("the XML is cut short")
        return self._closer + "".join(f"</{name}>" for name in reversed(self._open))

    def piece(self, text: str) -> str:
        parts, at = [], 0
        while at < len(text):
            if self._closer:
                found = text.find(self._closer, at)
                end, self._closer = (len(text), self._closer) if found < 0 else (found + 3, "")
                parts.append(text[at:end])
            else:
                end, outside = self._up_to_section(text, at)
                parts.append(outside)
            at = end
        return "".join(parts)

    def _up_to_section(self, text: str, at: int) -> tuple[int, str]:
        parts = []
        for mark in _MARK.finditer(text, at):
            parts.append(text[at : mark.start()])
            at = mark.end()
            if mark["section"]:
                self._closer = _CLOSERS[mark["section"]]
                return at, _with_safe_references("".join(parts)) + mark[0]
            parts.append(self._tag(mark) if mark["name"] else _lines_of(mark) if mark["aside"] else "&lt;")
        return len(text), _with_safe_references("".join(parts) + text[at:])

    def _tag(self, mark: re.Match[str]) -> str:
        tag, name, opened = mark[0], _in_lower_case(mark["name"]), self._open
        if not opened or name == opened[0]:
            self._ended = bool(mark["end"]) or tag[-2] == "/"
        if mark["end"]:
            return self._close(name) + _lines_of(mark)
        tag = f"<{name}{tag[len(name) + 1 :]}"
        empty = tag[-2] == "/" or name in _VOID
        if mark["loose"] or (empty and tag[-2] != "/"):
            found = {name: "".join(value).replace('"', "&quot;") for name, *value in _ATTRIBUTE.findall(tag[:-1])}
            attributes = "".join(f' {name}="{value}"' for name, value in found.items()).replace("\n", " ")
            tag = f"<{name}{attributes}{_lines_of(mark)}{'/' * empty}>"
        if empty:
            return tag
        if name in _ENTRIES:  # The one before may have lost its end tag.
            tag = self._close(name) + tag
        if len(opened) >= MAX_DEPTH:
            return _lines_of(mark)
        opened.append(name)
        return tag

    def _close(self, name: str) -> str:
        """End tags for the element and all that are open inside it, or none if it is the root or is not open."""
        opened, tags = self._open, ""
        if name in opened[1:]:
            while (inner := opened.pop()) != name:
                tags += f"</{inner}>"
            tags += f"</{name}>"
        return tags


def _in_lower_case(name: str) -> str:
    prefix, colon, local = name.rpartition(":")
    return prefix + colon + local.lower()


def _lines_of(mark: re.Match[str]) -> str:
    return "\n" * mark[0].count("\n")


def _with_safe_references(text: str) -> str:
    """HTML's entities become characters, a bare ampersand is escaped, and XML's own entities are numbered."""
    if "&" in text or "]]>" in text:
        text = _REFERENCE.sub(lambda found: html.escape(_FORBIDDEN.sub("", html.unescape(found[0]))), text)
        for named, numbered in _NUMBERED.items():
            text = text.replace(named, numbered)
    return text

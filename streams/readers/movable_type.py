"""Movable Type's export format, which Hatena Blog, livedoor and FC2 also write."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from saijiki.models.errors import SaijikiError
from saijiki.streams import privacy
from saijiki.streams.blogs import blog_name, hosted_blog
from saijiki.streams.post import MAX_RECORD, Post, Record, Skipped, check_decoded, content_key
from saijiki.streams.prose import html_to_prose, markdown_to_prose
from saijiki.streams.readers.archive import Archive

_END_OF_SECTION, _END_OF_ENTRY = "-----", "--------"
_FIELD = re.compile(r"([A-Za-z][\w -]*):(.*)", re.ASCII)
_FIRST_FIELD = re.compile(r"(?:AUTHOR|TITLE|BASENAME|STATUS|DATE|PATH|(?:PRIMARY )?CATEGORY|ALLOW \w+|CONVERT BREAKS):")
_SECTION = re.compile(
    r"((?:EXTENDED )?BODY(?: PRIVATE)?|(?:PRIVATE|SECRET)(?: BODY)?|EXCERPT|KEYWORDS|TAGS|COMMENT|PING|TRACKBACK"
    r"|CF\d\d_\w+):",  # The last is a custom field.
    re.IGNORECASE,
)


@dataclass
class _Entry:
    line: int
    fields: dict[str, str] = field(default_factory=dict)
    body: list[str] = field(default_factory=list)
    section: str = ""
    comments: int = 0
    size: int = 0

    def add(self, line: str) -> None:
        if not self.section:
            if match := _FIELD.match(line.lstrip()):
                self.fields.setdefault(match[1].lower(), match[2].strip())
        elif self.section in ("BODY", "EXTENDED BODY") and not (self.comments and self.body):
            self.size += len(line)
            if self.size <= MAX_RECORD:
                self.body.append(line)


def read_movable_type(archive: Archive) -> Iterator[Record]:
    for entry in _entries(archive):
        yield _record(archive, entry)
        yield from [Skipped("comment")] * entry.comments


def _entries(archive: Archive) -> Iterator[_Entry]:
    """Authors rule off their text with dashes too, so a line of them ends something only if a heading follows."""
    entry, first_line = None, 0
    rules: list[str] = []
    for number, line in enumerate(archive.lines(), 1):
        bare = line.strip().rstrip("\x1a")
        if bare in (_END_OF_SECTION, _END_OF_ENTRY):
            rules = [*rules[-3:], bare]
            continue
        if not bare and (rules or entry is None):
            continue
        if entry is None or (rules and _starts_entry(rules, bare)):
            if entry:
                yield entry
            entry, first_line = _Entry(number), first_line or number
        elif (rules or not entry.section) and (section := _heading(bare, bool(rules))):
            entry.section = section[1].upper()
            entry.comments += entry.section in ("COMMENT", "PING", "TRACKBACK")
            line = f"\n{bare[section.end() :]}\n"
        elif rules:
            entry.add("\n")
        rules = []
        entry.add(line)
    if entry and not rules and entry.line > first_line:
        raise SaijikiError(f"line {entry.line}: the file is cut short; the entries before this one were read")
    if entry:
        yield entry


def _heading(line: str, after_rule: bool) -> re.Match[str] | None:
    """An author's own "Comment: …" is none, and nor is TAGS among the fields."""
    if not (match := _SECTION.match(line)) or not (after_rule or "BODY" in match[1].upper()):
        return None
    return match if match[1][:2].isupper() or match.end() == len(line) else None


def _starts_entry(rules: list[str], line: str) -> bool:
    pattern = _FIELD if rules[-2:] == [_END_OF_SECTION, _END_OF_ENTRY] else _FIRST_FIELD
    return _END_OF_ENTRY in rules and bool(pattern.match(line))


def _record(archive: Archive, entry: _Entry) -> Record:
    get = entry.fields.get
    if reason := privacy.why_withheld(entry.fields):
        return Skipped(reason)
    if (get("status") or "publish").lower() not in ("publish", "published", "public", "公開"):
        return Skipped("private")
    if entry.size > MAX_RECORD:
        return archive.rejected(entry.line, f"the entry is larger than the limit of {MAX_RECORD >> 20} MB")
    body = "".join(entry.body)
    try:
        check_decoded(body)
    except SaijikiError as error:
        return archive.rejected(entry.line, error)
    # Typepad writes UNIQUE URL, and livedoor PATH.
    url = next((url for name in ("unique url", "permalink", "path") if (url := get(name, "")).startswith("http")), None)
    fields = {
        "id": get("basename"),
        "timestamp": get("date"),
        "source": hosted_blog(url) or (url and blog_name(url).partition("/")[0]) or get("author"),
        "url": url,
        "title": html.unescape(get("title", "")),
        "text": markdown_to_prose(body) if "markdown" in get("convert breaks", "") else html_to_prose(body),
        "markup": "none",
    }
    post = archive.post(entry.line, fields, "mdy")
    if isinstance(post, Post) and not post.url:
        post.entry_key = f"{post.source} {post.id} {post.timestamp.timestamp()}" if post.id else content_key(post)
    if isinstance(post, Post):
        post.source = post.source or archive.path.stem
    return post

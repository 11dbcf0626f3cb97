"""The settings at the top of a Markdown file, and a site's own, in YAML, TOML or JSON."""

import json
import re
import tomllib
from typing import Any

import yaml

from saijiki.models.errors import SaijikiError

MAX_FRONT_MATTER = 100_000  # characters
MAX_NESTING = 100

_FRONT_MATTER = re.compile(
    r"(?:<!--.{0,1000}?-->\s*)?(---|\+\+\+)-*[ \t]*\n(.*?)^(?:\1-*|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
_SIMPLE_LINE = re.compile(
    r"^(?:[ \t\u3000]+(?=draft|private))?([\w-]+)[ \t]*[:=：][ \t]*[\"']?(.*?)[\"']?(?: #.*)?$", re.MULTILINE
)
_UNOPENED = re.compile(r"(?:title|date|layout):.*\n(?:(?:[\w-]+:|[ -] ).*\n)*+---[ \t]*$", re.MULTILINE | re.ASCII)
_UNFENCED = re.compile(r"(?i:title|date):.*\n(?:\w+:.*\n)++(?=\n)", re.ASCII)
_BLANK = re.compile(r"(?:\s*+#.*)*+\s*")
_JSON = re.compile(r'\{\s*"')
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split(text: str) -> tuple[dict[str, Any], str]:
    """A file's front matter, and its body."""
    if _UNOPENED.match(text):  # Hexo needs no opening line.
        text = f"---\n{text}"
    elif lines := _UNFENCED.match(text):  # Pelican needs neither line.
        return dict(_SIMPLE_LINE.findall(lines[0])), text[lines.end() :]
    if _JSON.match(text):
        try:
            matter, end = json.JSONDecoder().raw_decode(text)
        except (ValueError, RecursionError) as error:
            raise SaijikiError(f"the front matter is not valid JSON: {error}") from None
        return matter, text[end:]
    if not (match := _FRONT_MATTER.match(text)):
        if re.match(r"(---|\+\+\+)\s*\n\w+ ?[:=]", text):
            raise SaijikiError("the front matter is not closed")
        return {}, text
    if len(match[2]) > MAX_FRONT_MATTER:
        raise SaijikiError(f"the front matter is over the limit of {MAX_FRONT_MATTER:,} characters")
    # An unquoted colon in a title is common, and costs the other lines nothing.
    matter = parse(match[2], is_toml=match[1] == "+++") or dict(_SIMPLE_LINE.findall(match[2]))
    return (matter, text[match.end() :]) if matter or _BLANK.fullmatch(match[2]) else ({}, text)  # Prose between rules.


def parse(source: str, is_toml: bool) -> dict[str, Any]:
    """The mapping in TOML, or in YAML, of which JSON is a part. It is empty if the source is not valid."""
    try:
        value = tomllib.loads(source) if is_toml else _yaml(source)
    except (ValueError, yaml.YAMLError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _yaml(source: str) -> Any:
    """Values as they were typed: YAML itself would take a date with no zone for UTC, and 1:30 for 90.

    An alias is followed only to a single value, so nothing can expand.
    """
    items: list[Any] = []
    anchors: dict[str | None, Any] = {}
    outer: list[list[Any]] = []
    for event in iter(_LOADER(source).get_event, None):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            items.append(None if event.value in ("null", "~") else event.value)
            anchors[event.anchor] = items[-1]
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            outer.append(items)
            items = []
            if len(outer) > MAX_NESTING:
                raise SaijikiError("the front matter is nested too deeply")
        elif kind is yaml.MappingEndEvent:
            outer[-1].append(
                {key: value for key, value in zip(items[::2], items[1::2], strict=True) if type(key) is str}
            )
            items = outer.pop()
        elif kind is yaml.SequenceEndEvent:
            outer[-1].append(items)
            items = outer.pop()
        elif kind is yaml.AliasEvent:
            items.append(anchors.get(event.anchor))
    return items[0] if items else None

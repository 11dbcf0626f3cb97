"""The records of a JSON document of any size, one at a time and with their lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import MAX_RECORD
from saijiki.streams.readers.archive import Archive

# The members of an object under which tools put its records.
LISTS = ("items", "orderedItems", "posts", "entries", "articles", "records", "results", "rows", "data", "contents")
_CHUNK = 1 << 16
_GAP = re.compile(r"[\s,:;\ufeff]*")
_ASSIGNMENT = re.compile(r"\s*window\.[\w.]+\s*=")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class JsonValues:
    """Iterates over (line, record) in an array, in an object that wraps one, or in objects that follow each other."""

    def __init__(self, archive: Archive, lists: tuple[str, ...] = LISTS) -> None:
        self.envelope: dict[str, Any] = {}
        """The members that came before the records, in the object that wraps them."""
        self.list_name: str | None = None
        self._lists = lists
        self._text = archive.text()
        self._buffer = self._text.read(_CHUNK)
        self._at = assignment.end() if (assignment := _ASSIGNMENT.match(self._buffer)) else 0
        self._line, self._counted = 1, 0

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        while first := self._peek():
            yield from self._object() if first == "{" else self._array() if first == "[" else [self._value()]

    def _array(self) -> Iterator[tuple[int, Any]]:
        self._at += 1
        while self._peek() != "]":
            yield self._value()
        self._at += 1

    def _object(self) -> Iterator[tuple[int, Any]]:
        line, wraps = self._line_here(), False
        members: dict[str, Any] = {}
        self._at += 1
        while self._peek() != "}":
            name = str(self._value()[1])
            if self._peek() == "[" and name in self._lists:
                self.envelope, self.list_name, wraps = members, name, True
                yield from self._array()
            else:
                members[name] = self._value()[1]
        self._at += 1
        if not wraps:
            self.list_name = None
            yield line, members

    def _peek(self) -> str:
        """The next character that starts or ends a value, or "" at the end of the text."""
        while True:
            self._at = _GAP.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def _value(self) -> tuple[int, Any]:
        line = self._line_here()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                if end < len(self._buffer) or not self._fill():  # A number may go on in the next chunk.
                    self._at = min(end, len(self._buffer))
                    return line, value
            except RecursionError:
                raise SaijikiError(f"line {line}: the JSON is nested too deeply; the rest was not read") from None
            except json.JSONDecodeError as error:
                unfinished = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 12
                if not (unfinished and self._fill()):
                    line += error.doc.count("\n", self._at, error.pos)
                    cause = "it is cut short" if unfinished else error.msg
                    raise SaijikiError(f"line {line}: not valid JSON: {cause}; the rest was not read") from None
            except ValueError as error:
                raise SaijikiError(f"line {line}: not valid JSON: {error}") from None

    def _fill(self) -> bool:
        line, held = self._line_here(), len(self._buffer) - self._at
        if held > MAX_RECORD:
            raise SaijikiError(f"line {line}: the record is larger than the limit of {MAX_RECORD >> 20} MB")
        if more := self._text.read(max(_CHUNK, min(held, MAX_RECORD // 4))):
            self._buffer, self._at, self._counted = self._buffer[self._at :] + more, 0, 0
        return bool(more)

    def _line_here(self) -> int:
        self._line += self._buffer.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

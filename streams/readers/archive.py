"""One file, unpacked and ready for the reader of its format."""

import codecs
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any, Self

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import BAD_BYTE, MAX_RECORD, Record, Rejected, parse_post
from saijiki.streams.readers.options import ReadOptions

HEAD = 1 << 18  # bytes from which the format and the encoding are recognised

_ENCODINGS = frozenset(
    ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jis_2004", "iso2022_jp_2")
)
# As in browsers, these labels mean the supersets that have ①.
_SUPERSETS = {"shift_jis": "cp932", "windows-31j": "cp932", "x-sjis": "cp932", "euc_jp": "euc_jis_2004"}


class UnknownFormat(SaijikiError):
    """The file is not of a kind that holds posts."""


@dataclass
class Archive:
    name: str
    """The file as messages name it."""
    stream: io.BufferedReader
    options: ReadOptions
    path: PurePath
    """The file's whole path, going on through any zip, without the suffix of a compression."""
    folder: PurePath | None = None
    """The folder or zip in which the file was found, unless the user named the file itself."""
    beside: Callable[[str], "Archive | None"] = lambda name: None
    """Opens another file, by its path from the folder of this one."""
    learnt: dict[Any, Any] = field(default_factory=dict)
    """What a reader has found out from the files around this one. They all share it."""
    charset: str = "utf-8"
    """What the text is said to be in. It applies when the bytes do not settle it."""

    @classmethod
    def of_bytes(cls, data: bytes, name: str = "", options: ReadOptions = ReadOptions()) -> Self:
        return cls(name, in_memory(data), options, PurePath())

    @cached_property
    def head_bytes(self) -> bytes:
        return self.stream.peek(HEAD)[:HEAD]

    @cached_property
    def encoding(self) -> str:
        return codec(self.options.encoding or _detect(self.head_bytes) or self.charset)

    @cached_property
    def head(self) -> str:
        """The start of the text, from its first visible character."""
        return _tidy(self.head_bytes.decode(self.encoding, "replace"))

    def whole_text(self) -> str:
        """Like `head`, for a file that is one record. A bad byte is marked."""
        data = self.head_bytes if len(self.head_bytes) < HEAD else self.stream.read(MAX_RECORD + 1)
        if len(data) > MAX_RECORD:
            raise SaijikiError(f"the file is larger than the limit of {MAX_RECORD >> 20} MB")
        return _tidy(data.decode(self.encoding, "saijiki.mark"))

    def text(self, errors: str = "saijiki.mark") -> io.TextIOWrapper:
        """The text, with \\n for every line end. By default a bad byte is marked, and rejects its post."""
        return io.TextIOWrapper(self.stream, self.encoding, errors)

    def lines(self) -> Iterator[str]:
        """A line over the limit of a record is cut just past the limit, so that it is refused but never held."""
        text = self.text()
        while line := text.readline(MAX_RECORD + 1):
            rest = line
            while len(rest) > MAX_RECORD and rest[-1] != "\n":
                rest = text.readline(MAX_RECORD + 1)
            yield line.lstrip("\ufeff")

    def post(self, line: int | str, fields: dict[str, Any], date_order: str | None = None) -> Record:
        """`fields` are those of `parse_post`, and `zone` where the file itself names one."""
        try:
            return parse_post(fields, fields.get("zone", self.options.zone), self.options.date_order or date_order)
        except SaijikiError as error:
            return self.rejected(line, error)

    def rejected(self, line: int | str, cause: object) -> Rejected:
        return Rejected(f"{self.name}:{line}", str(cause))


def in_memory(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data), min(len(data) + 1, HEAD))


def _detect(data: bytes) -> str | None:
    """`chardet.detect` without its last step, a guess at the language that takes ten times as long for a short file.

    chardet has no option for that, so its version is pinned, and a test holds this to `detect`'s answers.
    """
    from chardet import EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core

    return _run_pipeline_core(data, EncodingEra.ALL, include_encodings=_ENCODINGS, no_match_encoding=None)[0].encoding


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff \t\n")


@cache
def codec(label: str) -> str:
    """Python's name for an encoding."""
    try:
        name = codecs.lookup(_SUPERSETS.get(label.lower(), label)).name
        "".encode(name)  # Refuses codecs such as base64.
    except (LookupError, ValueError):
        raise SaijikiError(f"{label!r} is not an encoding: try utf-8, cp932 or euc-jp") from None
    return _SUPERSETS.get(name, name)


# Unlike surrogateescape, this also marks bytes under 128, as bad UTF-16 has.
codecs.register_error("saijiki.mark", lambda error: (BAD_BYTE, error.end))

"""Opens what is compressed or packed, within limits, down to the files that hold posts."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePath
from typing import IO, Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import Record, Rejected, Skipped
from saijiki.streams.readers import folders
from saijiki.streams.readers.archive import HEAD, Archive, UnknownFormat
from saijiki.streams.readers.formats import read_text

MAX_NESTING = 4  # such as gzipped files in a gzipped tar in a zip
FREE_EXPANSION = 64 << 20  # bytes that any file may expand to
MAX_EXPANSION = 500  # times its own size, beyond that
MAX_SHARED_STRINGS = 256 << 20  # bytes of a workbook's table of texts, which is held in memory

# A file with one of these names is meant to hold posts, so it is an error if it is not recognised.
_DATA = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".xls", ".xml", ".rdf", ".rss", ".atom", ".parquet")


def _zstd(stream: IO[bytes]) -> Any:
    from backports import zstd

    return zstd.open(stream)


_COMPRESSIONS: list[tuple[re.Pattern[bytes], Callable[[Any], Any]]] = [
    (re.compile(b"\x1f\x8b"), gzip.open),
    (re.compile(b"BZh[1-9](?:1AY|\x17rE)"), bz2.open),
    (re.compile(b"\xfd7zXZ"), lzma.open),
    (re.compile(b"\\(\xb5/\xfd|P\\*M\x18"), _zstd),
]
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "this is an .xls or password-protected workbook: save it as .xlsx or CSV",
    b"7z\xbc\xaf": "7-Zip files are not read: unpack it first",
    b"Rar!": "RAR files are not read: unpack it first",
}


class _TooLarge(SaijikiError):
    """Ends the reading of the outermost file."""


class Unpacker:
    """Reads one file that is on disk or standard input. `on_read` is told how many of its bytes have been read."""

    def __init__(self, on_read: Callable[[int], None]) -> None:
        self._on_read = on_read
        self._packed = self._expanded = 0

    def outermost(self, file: IO[bytes]) -> io.BufferedReader:
        def count(size: int) -> None:
            self._packed = max(self._packed, file.tell()) if file.seekable() else self._packed + size
            self._on_read(self._packed)

        return io.BufferedReader(_Counted(file, count, file.seekable() and file.tell() == 0), HEAD)

    def records(self, archive: Archive, depth: int = 0) -> Iterator[Record]:
        """A file that cannot be read to its end gives what it has, and then one rejection."""
        try:
            yield from self._unpacked(archive, depth)
        except UnknownFormat as error:
            expected = not archive.folder or archive.path.suffix.lower() in _DATA
            yield Rejected(archive.name, str(error)) if expected else Skipped("other-file")
        except SaijikiError as error:
            if depth and isinstance(error, _TooLarge):
                raise
            yield Rejected(archive.name, str(error))
        except Exception as error:  # Each library has errors of its own for a damaged file.
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            yield Rejected(archive.name, f"the file is damaged or cut short: {cause}")

    def decompressed(self, archive: Archive) -> Archive | None:
        for magic, decompress in _COMPRESSIONS:
            if magic.match(archive.head_bytes):
                path = archive.path
                path = path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zst") else path
                return replace(archive, stream=self._inner(decompress(archive.stream)), path=path)
        return None

    def _unpacked(self, archive: Archive, depth: int) -> Iterator[Record]:
        head = archive.head_bytes
        if depth > MAX_NESTING:
            raise SaijikiError(f"it is packed more than {MAX_NESTING} levels deep")
        if inner := self.decompressed(archive):
            return self.records(inner, depth + 1)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return self._zip(archive, depth)
        if head[257:262] == b"ustar":
            return self._tar(archive, depth)
        if head.startswith(b"PAR1"):
            return self._parquet(archive)
        if head[:4] in _UNREAD:
            raise UnknownFormat(_UNREAD[head[:4]])
        return read_text(archive)

    def _zip(self, archive: Archive, depth: int) -> Iterator[Record]:
        with _seekable(archive.stream) as file, zipfile.ZipFile(file) as packed:
            members = {PurePath(_name(member)): member for member in packed.infolist() if not member.is_dir()}
            if PurePath("xl/workbook.xml") in members:
                from saijiki.streams.readers.excel import read_excel

                strings = members.get(PurePath("xl/sharedStrings.xml"))
                if strings and strings.file_size > MAX_SHARED_STRINGS:
                    raise SaijikiError(f"the workbook has over {MAX_SHARED_STRINGS >> 20} MB of text: save it as CSV")
                self._expand(sum(member.file_size for member in members.values()))
                yield from read_excel(archive, file)
                return
            if PurePath("[Content_Types].xml") in members or PurePath("mimetype") in members:
                raise UnknownFormat("this document is not read: save a spreadsheet as .xlsx or CSV")
            if any(member.flag_bits & 1 for member in members.values()):
                raise SaijikiError("the zip needs a password: unpack it first")
            yield from self._folder(archive, members, packed.open, depth)

    def _tar(self, archive: Archive, depth: int) -> Iterator[Record]:
        with _seekable(archive.stream) as file, tarfile.open(fileobj=file, mode="r:") as packed:
            members = {PurePath(member.name.lstrip("/")): member for member in packed if member.isfile()}
            yield from self._folder(archive, members, packed.extractfile, depth)

    def _folder(
        self, outer: Archive, members: dict[PurePath, Any], open_member: Callable[[Any], Any], depth: int
    ) -> Iterator[Record]:
        folder = outer.path.with_name(outer.path.stem)
        learnt: dict[Any, Any] = {}

        def opened(path: PurePath) -> Archive:
            def beside(name: str) -> Archive | None:
                return opened(other) if (other := PurePath(os.path.normpath(path.parent / name))) in members else None

            stream = self._inner(open_member(members[path]))
            return Archive(f"{outer.name}/{path}", stream, outer.options, folder / path, folder, beside, learnt)

        if not (paths := folders.chosen(path.parts for path in members if path.parts)):
            raise UnknownFormat("it has no file that could hold posts")
        for path in paths:
            yield from self.records(opened(PurePath(*path)), depth + 1)

    def _parquet(self, archive: Archive) -> Iterator[Record]:
        from saijiki.streams.readers.parquet import read_parquet

        with _seekable(archive.stream) as file:
            yield from read_parquet(archive, file)

    def _inner(self, file: IO[bytes]) -> io.BufferedReader:
        return io.BufferedReader(_Counted(file, self._expand, False), HEAD)

    def _expand(self, size: int) -> None:
        self._expanded += size
        if self._expanded > FREE_EXPANSION + MAX_EXPANSION * self._packed:
            raise _TooLarge(f"it expands to over {MAX_EXPANSION} times its size; if you trust it, unpack it first")


class _Counted(io.RawIOBase):
    """Fills each read, so that the first is a whole head, and gives out the good bytes that precede a damaged part."""

    def __init__(self, file: Any, count: Callable[[int], None], seekable: bool) -> None:
        self._file, self._count, self._seekable = file, count, seekable
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seekable

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence) if self._seekable else 0

    def readinto(self, buffer: Any) -> int:
        size = 0
        try:
            while not self._error and size < len(buffer) and (data := self._file.read1(len(buffer) - size)):
                buffer[size : size + len(data)] = data
                size += len(data)
        except Exception as error:
            self._error = error
        if self._error and not size:
            raise self._error
        self._count(size)
        return size


@contextmanager
def _seekable(stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    if stream.seekable():
        yield stream
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy


def _name(member: zipfile.ZipInfo) -> str:
    """Japanese Windows and macOS write names in their own encodings, and do not say so."""
    name = member.filename
    if not (name.isascii() or member.flag_bits & 0x800):
        name = Archive.of_bytes(name.encode("cp437")).head
    return name.replace("\\", "/").lstrip("/")

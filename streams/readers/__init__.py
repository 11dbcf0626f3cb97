"""Archives in, posts out. A file goes through `unpacking`, then `formats`, then the reader of its format."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any, NamedTuple

from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import month_of
from saijiki.streams.post import Post, Record, Rejected, Skipped
from saijiki.streams.readers import folders
from saijiki.streams.readers.archive import HEAD, Archive
from saijiki.streams.readers.options import ReadOptions
from saijiki.streams.readers.unpacking import Unpacker

__all__ = ["ReadOptions", "narrowed", "open_file", "read"]

STANDARD_INPUT = "-"


class _File(NamedTuple):
    name: str
    given: Path
    """The whole path that the user named: the file itself, or a folder above it."""
    below: folders.Parts = ()

    def archive(self, stream: io.BufferedReader, options: ReadOptions, learnt: dict[Any, Any]) -> Archive:
        def beside(name: str) -> Archive | None:
            if not os.path.isfile(other := os.path.join(os.path.dirname(self.name), name)):
                return None
            return Archive(other, io.BufferedReader(io.FileIO(other), HEAD), options, Path(other))

        name = "<stdin>" if self.name == STANDARD_INPUT else self.name
        folder = self.given if self.below else None
        return Archive(name, stream, options, self.given.joinpath(*self.below), folder, beside, learnt)


def read(
    paths: str | Path | Sequence[str | Path],
    options: ReadOptions = ReadOptions(),
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Record]:
    """The records of files, folders and "-" for standard input, in order.

    A missing path raises SaijikiError at once; any later fault is a `Rejected` record. `progress` is given the bytes
    read and their total.
    """
    files = [file for path in ([paths] if isinstance(paths, str | Path) else paths) for file in _files(path)]
    return narrowed(_records(files, options, progress or (lambda done, total: None)), options)


def narrowed(records: Iterator[Record], options: ReadOptions) -> Iterator[Record]:
    """Applies the options that are the same for every format: the months and the source."""
    if not (options.first_month or options.last_month or options.source):
        return records
    months = range(options.first_month or 0, (options.last_month or 10**6) + 1)

    def narrow(record: Record) -> Record:
        if not isinstance(record, Post):
            return record
        if month_of(record.timestamp) not in months:
            return Skipped("out-of-range")
        return replace(record, source=options.source) if options.source else record

    return map(narrow, records)


@contextmanager
def open_file(path: str | Path, options: ReadOptions = ReadOptions()) -> Iterator[Archive]:
    """One file or "-", decompressed, for a command that reads something other than posts."""
    unpacker = Unpacker(lambda size: None)
    with _opened(str(path)) as stream:
        archive = _named(path).archive(unpacker.outermost(stream), options, {})
        yield unpacker.decompressed(archive) or archive


def _named(path: str | Path) -> _File:
    return _File(str(path), Path(os.path.abspath(path)))


def _files(name: str | Path) -> list[_File]:
    path = Path(name)
    try:
        if str(path) == STANDARD_INPUT or (name and path.exists() and not path.is_dir()):
            return [_named(path)]
        if not (name and path.exists()):
            hint = "; to read a live feed, use `saijiki feeds`" if str(name).startswith(("http:", "https:")) else ""
            raise SaijikiError(f"{name}: no such file or folder{hint}")
    except OSError as error:
        raise SaijikiError(f"{name}: {error.strerror}") from None
    if not (found := folders.chosen(folders.files_in(path))):
        raise SaijikiError(f"{path}: the folder has no file that could hold posts")
    whole, start = Path(os.path.abspath(path)), os.path.join(path, "")
    return [_File(start + os.sep.join(parts), whole, parts) for parts in found]


def _records(files: list[_File], options: ReadOptions, progress: Callable[[int, int], None]) -> Iterator[Record]:
    sizes = [_size(file.name) for file in files]
    total = 0 if any(file.name == STANDARD_INPUT for file in files) else sum(sizes)
    done = 0
    learnt: dict[Any, Any] = {}
    for file, size in zip(files, sizes, strict=True):
        unpacker = Unpacker(lambda so_far: progress(done + so_far, total))  # noqa: B023
        try:
            with _opened(file.name) as stream:
                yield from unpacker.records(file.archive(unpacker.outermost(stream), options, learnt))
        except SaijikiError as error:
            yield Rejected(file.name, str(error).removeprefix(f"{file.name}: "))
        done += size


def _size(name: str) -> int:
    """0 for anything but a file on disk."""
    try:
        return status.st_size if name != STANDARD_INPUT and S_ISREG((status := os.stat(name)).st_mode) else 0
    except OSError:
        return 0


def _opened(name: str) -> AbstractContextManager[IO[bytes]]:
    try:
        return nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb")
    except OSError as error:
        raise SaijikiError(f"{name}: {error.strerror}") from None

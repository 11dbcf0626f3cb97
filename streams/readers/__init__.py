"""Archives in, posts out. A file goes through `unpacking`, then `formats`, then the reader of its format."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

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
    whole: Path
    folder: Path | None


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
    with _opened(_named(path), options, unpacker) as archive:
        yield unpacker.decompressed(archive) or archive


def _named(path: str | Path) -> _File:
    return _File(str(path), Path(os.path.abspath(path)), None)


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
    whole = Path(os.path.abspath(path))
    return [_File(os.path.join(path, file), whole / file, whole) for file in found]


def _records(files: list[_File], options: ReadOptions, progress: Callable[[int, int], None]) -> Iterator[Record]:
    sizes = [os.path.getsize(file.name) if os.path.isfile(file.name) else 0 for file in files]
    total = 0 if any(file.name == STANDARD_INPUT for file in files) else sum(sizes)
    done = 0
    for file, size in zip(files, sizes, strict=True):
        unpacker = Unpacker(lambda so_far: progress(done + so_far, total))  # noqa: B023
        try:
            with _opened(file, options, unpacker) as archive:
                yield from unpacker.records(archive)
        except SaijikiError as error:
            yield Rejected(file.name, str(error).removeprefix(f"{file.name}: "))
        done += size


@contextmanager
def _opened(file: _File, options: ReadOptions, unpacker: Unpacker) -> Iterator[Archive]:
    def beside(name: str) -> Archive | None:
        if not os.path.isfile(other := os.path.join(os.path.dirname(file.name), name)):
            return None
        return Archive(other, io.BufferedReader(io.FileIO(other), HEAD), options, Path(other))

    try:
        opened = nullcontext(sys.stdin.buffer) if file.name == STANDARD_INPUT else open(file.name, "rb")  # noqa: SIM115
    except OSError as error:
        raise SaijikiError(f"{file.name}: {error.strerror}") from None
    with opened as stream:
        name = "<stdin>" if file.name == STANDARD_INPUT else file.name
        yield Archive(name, unpacker.outermost(stream), options, file.whole, file.folder, beside)

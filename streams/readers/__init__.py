"""Archives in, posts out."""

import gzip
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import month_of
from saijiki.streams.post import Post, Record, Rejected, Skipped, parse_post
from saijiki.streams.readers.options import ReadOptions

__all__ = ["ReadOptions", "read"]


def read(
    paths: Sequence[str | Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Record]:
    files: list[Path] = []
    for path in map(Path, paths):
        if str(path) != "-" and not path.exists():
            raise SaijikiError(f"{path}: no such file or folder")
        files += sorted(path.rglob("*.jsonl*")) if path.is_dir() else [path]
    return _records(files, options, progress)


def _records(files: list[Path], options: ReadOptions, progress: Callable[[int, int], None] | None) -> Iterator[Record]:
    done, total = 0, sum(path.stat().st_size for path in files if str(path) != "-")
    for path in files:
        with (
            sys.stdin.buffer if str(path) == "-" else gzip.open(path) if path.suffix == ".gz" else path.open("rb") as f
        ):
            for number, line in enumerate(f, 1):
                try:
                    post = parse_post(line, options.zone, options.date_order) if line.strip() else None
                except SaijikiError as error:
                    yield Rejected(f"{path}:{number}", str(error))
                    continue
                if isinstance(post, Post) and not (
                    (options.first_month or 0) <= month_of(post.timestamp) <= (options.last_month or 10**6)
                ):
                    post = Skipped("out-of-range")
                if post:
                    yield post
        done += 0 if str(path) == "-" else path.stat().st_size
        if progress:
            progress(done, total)

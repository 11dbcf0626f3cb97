"""Opening a file that holds something other than posts: texts for `extract`, or labels for `label --file`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import parse_json
from saijiki.streams.readers import ReadOptions, open_file
from saijiki.streams.readers.archive import Archive


@contextmanager
def opened(file: str, encoding: str | None) -> Iterator[Archive]:
    """The file, decompressed. Whatever goes wrong in the block is taken for damage to it, so only read there."""
    with open_file(file, ReadOptions(encoding=encoding)) as archive:
        try:
            yield archive
        except SaijikiError:
            raise
        except Exception as error:  # Each library has errors of its own for a damaged file.
            raise SaijikiError(f"{archive.name}: the file is damaged or cut short: {error}") from error


def json_objects(archive: Archive) -> Iterator[tuple[int, dict[str, Any] | SaijikiError]]:
    """Each line that is not blank, by its number: its object, or why it is none."""
    for number, line in enumerate(archive.lines(), 1):
        if line.strip("\ufeff \t\n\x1a\u3000"):
            try:
                value = parse_json(line)
            except SaijikiError as error:
                yield number, error
            else:
                yield number, value if isinstance(value, dict) else SaijikiError("the line is not a JSON object")

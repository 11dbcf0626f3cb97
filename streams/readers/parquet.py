"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from typing import IO

from saijiki.models.errors import SaijikiError
from saijiki.streams.post import Record
from saijiki.streams.readers.archive import Archive
from saijiki.streams.readers.columns import Columns, how_to_name
from saijiki.streams.readers.json_posts import post_from_object


def read_parquet(archive: Archive, file: IO[bytes]) -> Iterator[Record]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise SaijikiError("reading Parquet needs an extra: pip install 'saijiki[parquet]'") from None

    table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")
    names, chosen = table.schema_arrow.names, archive.options.columns
    columns = Columns(names, chosen)
    if columns.missing:
        raise SaijikiError(f"{how_to_name(columns.missing[0], chosen, 'column')}; the columns are: {', '.join(names)}")
    wanted = [table.schema_arrow.field(place) for place in sorted(set(columns.places.values()))]
    # Python's datetime has no nanoseconds.
    schema = pyarrow.schema(
        field.with_type(pyarrow.timestamp("us", field.type.tz)) if pyarrow.types.is_timestamp(field.type) else field
        for field in wanted
    )
    batches = table.iter_batches(256, columns=schema.names, use_threads=False)
    rows = (row for batch in batches for row in batch.cast(schema, safe=False).to_pylist())
    pairs = tuple(chosen.items())
    for number, row in enumerate(rows, 1):
        yield post_from_object(archive, number, row, pairs)

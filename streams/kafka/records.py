"""Reading records without their headers.

Brokers accept a header whose name is not UTF-8, and aiokafka then fails on that record for ever. We use no headers.
"""

from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record import default_records, memory_records
from aiokafka.record.util import decode_varint


def skip_headers() -> None:
    """For every aiokafka consumer in this process."""
    fetcher.MemoryRecords = memory_records._MemoryRecordsPy
    memory_records.DefaultRecordBatch = _Batch


class _Batch(default_records._DefaultRecordBatchPy):
    _pos: int

    def _read_msg(self, *_: Any) -> Any:
        length, start = decode_varint(self._buffer, self._pos)
        _time, at = decode_varint(self._buffer, start + 1)  # After a byte of attributes.
        delta, at = decode_varint(self._buffer, at)
        key, at = self._field(at)
        value, at = self._field(at)
        self._pos = start + length
        return default_records._DefaultRecordPy(self.base_offset + delta, 0, self.timestamp_type, key, value, [])

    def _field(self, at: int) -> tuple[bytes | None, int]:
        size, at = decode_varint(self._buffer, at)
        return (None, at) if size < 0 else (bytes(self._buffer[at : at + size]), at + size)

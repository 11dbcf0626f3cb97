"""What a user can tell the readers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo

from saijiki.models.seasons import JST


@dataclass(frozen=True, slots=True)
class ReadOptions:
    zone: tzinfo = JST
    """The zone of dates that name none."""
    encoding: str | None = None
    """Overrides the declared or detected encoding."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column that holds a field, such as {"text": "感想"}."""
    source: str | None = None
    """The blog or author of every post."""
    date_order: str | None = None
    """ymd, mdy or dmy."""
    first_month: int | None = None
    last_month: int | None = None
    """Posts outside these months (see `models.seasons`) are skipped."""

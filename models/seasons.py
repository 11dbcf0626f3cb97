"""Months and seasons, in Japan time. A month is an integer: year * 12 + (month - 1)."""

import re
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any

from saijiki.models.errors import SaijikiError

JST = timezone(timedelta(hours=9), "JST")
SEASONS = ("spring", "summer", "autumn", "winter")
CLASSES = (*SEASONS, "all-year", "none")


def month_of(timestamp: datetime) -> int:
    local = timestamp.astimezone(JST)
    return local.year * 12 + local.month - 1


def season_of(month: Any) -> Any:
    """The index into SEASONS of a month, or of each in an array. Spring starts in March."""
    return (month + 10) % 12 // 3


@cache
def format_month(month: int) -> str:
    return f"{month // 12:04d}-{month % 12 + 1:02d}"


def parse_month(text: str) -> int:
    match = re.fullmatch(r"(\d{4})[-/年](\d{1,2})月?", text.strip())
    if not match or not 1 <= int(match[2]) <= 12:
        raise SaijikiError(f"{text!r} is not a month: write it as YYYY-MM, such as 2024-08")
    return int(match[1]) * 12 + int(match[2]) - 1

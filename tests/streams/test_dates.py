from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import JST
from saijiki.streams.dates import parse_date, parse_zone

CASES = [line.split("\t") for line in Path(__file__).with_name("dates.tsv").read_text("utf-8").splitlines()[1:]]
CASES += [
    ("２０２４／８／３１（土） ２０：００", "2024-08-31T20:00:00+09:00"),
    ("R6.8.3", "2024-08-03T00:00:00+09:00"),
    ("平成元年1月8日", "1989-01-08T00:00:00+09:00"),
    ("2024/8/31 25:30", "2024-09-01T01:30:00+09:00"),
    ("Sat Aug 31 11:00:00 +0000 2024", "2024-08-31T20:00:00+09:00"),
    ("2024-08-31 20:00:00 +0900", "2024-08-31T20:00:00+09:00"),
    ("2024-08-31 11:00:00 UTC", "2024-08-31T20:00:00+09:00"),
    ("August 31, 2024 8:00 PM", "2024-08-31T20:00:00+09:00"),
    ("31/08/2024", "2024-08-31T00:00:00+09:00"),
    ("20240831", "2024-08-31T00:00:00+09:00"),
    ("1725102000000", "2024-08-31T20:00:00+09:00"),
    ("土, 31 8月 2024 20:00:00 +0900", "2024-08-31T20:00:00+09:00"),
    ("2024年8月31日 夜", "2024-08-31T00:00:00+09:00"),
    ("1899/12/30", "rejected: placeholder"),
    ("1900-01-01 00:00:00", "rejected: placeholder"),
    ("2024-08", "rejected: no day"),
    ("24/08/03", "rejected: ambiguous"),
    ("45535", "rejected: format the column as dates"),
    ("2024-02-30", "rejected: day is out of range"),
    ("2024-08-31 20:00 IST", "rejected: known zone"),
    ("1970-01-01T00:00:00Z", "rejected: placeholder"),
    ("Mon, 01 Jan 0001 00:00:00 +0000", "rejected: placeholder"),
]


@pytest.mark.parametrize(("typed", "means"), CASES)
def test_dates_as_people_type_them(typed, means):
    if means.startswith("rejected: "):
        with pytest.raises(SaijikiError, match=means.removeprefix("rejected: ").split(" (")[0]):
            parse_date(typed)
    else:
        assert parse_date(typed).astimezone(JST).isoformat() == means


@pytest.mark.parametrize(("order", "month"), [("mdy", 6), ("dmy", 7)])
def test_an_order_settles_an_ambiguous_date(order, month):
    assert parse_date("06/07/2024", order=order).month == month


def test_a_zone_applies_only_to_dates_that_name_none():
    paris = parse_zone("Europe/Paris")
    assert parse_date("2024-08-31 20:00", paris).utcoffset() == timedelta(hours=2)
    assert parse_date("2024-08-31 20:00Z", paris) == datetime(2024, 8, 31, 20, tzinfo=UTC)


SPELLINGS = ["%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M:%S", "%a, %d %b %Y %H:%M:%S +0900", "%Y年%m月%d日 %H時%M分%S秒"]


@settings(derandomize=True, deadline=None)
@given(st.datetimes(datetime(1971, 1, 1), datetime(2025, 1, 1)), st.sampled_from([*SPELLINGS, "%b %d, %Y %I:%M:%S %p"]))
def test_every_spelling_names_the_same_moment(moment, spelling):
    assert parse_date(moment.strftime(spelling)) == moment.replace(microsecond=0, tzinfo=JST)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789-/:.T+Z 年月日時aug", max_size=25) | st.floats() | st.integers())
def test_anything_else_is_a_date_or_a_clear_error(value):
    try:
        assert parse_date(value).tzinfo
    except SaijikiError as error:
        assert "date" in str(error)

"""Dates as blogs, spreadsheets and people write them. None is guessed: a wrong one is a wrong season."""

import re
import time
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from saijiki.models.errors import SaijikiError
from saijiki.models.seasons import JST

EARLIEST = datetime(1868, 1, 1, tzinfo=JST).timestamp()
CLOCK_SLACK = 86_400  # A post may be this many seconds ahead of our clock: its zone may be wrong.
# What tools write for "unknown": the Unix epoch, and day 0 or 1 of a spreadsheet or a database.
_EPOCHS = {datetime(*day) for day in ((1970, 1, 1), (1899, 12, 30), (1899, 12, 31), (1900, 1, 1), (1904, 1, 1))}
_PLAINLY_PAST = range(1971, time.gmtime().tm_year)

# The year before each era's first.
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERAS |= {era[0]: year for era, year in _ERAS.items()} | dict(zip("mtshr", _ERAS.values(), strict=True))
# RFC 822's zones, and those other abbreviations that mean only one thing.
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "cet": 1, "cest": 2, "日本時間": 9, "日本標準時": 9}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_MONTH_DAY = r" ?[-/.年] ?(?P<month>\d{1,2}) ?[-/.月] ?(?P<day>\d{1,2})(?!\d) ?日?"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<year>\d{{4}}){_MONTH_DAY}",  # 2024/8/31, 2024年8月31日
        rf"(?P<era>{'|'.join(_ERAS)})\.? ?(?P<year>\d{{1,2}}|元){_MONTH_DAY}",  # 令和6年8月3日, R6.8.3
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",  # 20240831
        rf"{_DAY}[-/. ]*{_NAME}[-/, ]*(?P<year>\d{{4}}|\d\d(?![\d:]))",  # 31 Aug 2024
        r"(?:[月火水木金土日], ?)?(?P<day>\d{1,2}) (?P<month>\d{1,2})月 (?P<year>\d{4})",  # 土, 31 8月 2024
        rf"{_NAME}[- ]?{_DAY}[-, ]+(?P<year>\d{{4}})",  # August 31, 2024
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}[-/ ]{_DAY}",  # 2024-Aug-31
        r"(?P<a>\d{1,2})[-/.](?P<b>\d{1,2})[-/.](?P<c>\d{4}|\d{1,2})(?!\d)",  # 31/08/2024
    )
]
_WEEKDAY = re.compile(
    r"\([月火水木金土日祝・]+(曜日?)?\)|[月火水木金土日]曜日?|\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?\)?,?"
)
_ROUGHLY = re.compile(r"(?:頃|ごろ|早?朝|昼|夕方?|夜|晩)$")
_YEAR_LAST = re.compile(r"^([a-z]{3} \d{1,2}) (\d\d:.*) (\d{4})$")  # X writes Aug 31 11:00:00 +0000 2024.
_CLOCK = re.compile(
    r"(?:[t,_ ]|at |-(?=\d\d-))*(?:(?P<before>午前|午後|am|pm)? ?(?P<hour>\d{1,2})"
    r"(?:(?:[:時.-] ?|(?=\d\d))(?P<minute>\d{1,2}|半)(?:(?:[:分.-] ?|(?=\d\d))(?P<second>\d{1,2})(?P<part>[.,]\d+)?)?)?"
    r"[時分秒]? ?(?P<after>[ap]\.?m\.?|午前|午後)?)? ?(?P<zone>[^\d:].*)?"
)
_OFFSET = re.compile(r"(?:gmt|utc|jst)? ?([-+])(\d{1,2}):?(\d\d)?(?: ?[(\[].*[)\]]| [a-z]{3,4})?")


def parse_date(value: object, zone: tzinfo = JST, order: str | None = None) -> datetime:
    """The moment that `value` names. `zone` applies if it names none, and `order` settles 06/07/2024.

    >>> parse_date("令和6年8月3日 午後0時5分").isoformat()
    '2024-08-03T12:05:00+09:00'
    """
    try:
        moment = _moment(value, order)
        if moment.tzinfo is None:
            moment = datetime.combine(moment, moment.time(), zone)
        if moment.year in _PLAINLY_PAST:
            return moment
        seconds = moment.timestamp()
    except (ValueError, OverflowError, OSError) as error:
        raise SaijikiError(f"cannot read the date {str(value)[:60]!r}: {error}") from None
    if seconds < EARLIEST or seconds == 0 or moment.replace(tzinfo=None) in _EPOCHS:
        raise SaijikiError(f"no date: {str(value)[:60]!r} is a placeholder, or before 1868")
    if seconds > time.time() + CLOCK_SLACK:
        raise SaijikiError(f"the date {str(value)[:60]!r} is in the future")
    return moment


def parse_zone(name: str) -> tzinfo:
    """A zone from an IANA name, an abbreviation or an offset."""
    try:
        return fixed_zone(name.strip().lower()) or ZoneInfo(name.strip())
    except (KeyError, ValueError, OSError):
        raise SaijikiError(f"{name!r} is not a time zone: write it as Asia/Tokyo, UTC or +09:00") from None


def _moment(value: object, order: str | None) -> datetime:
    if type(value) is str:
        # fromisoformat takes any separator, so alone it would misread 1725102000000 and 2024-08-31+09:00.
        if value[4:11:3] in ("--T", "-- ", "--") and value[11:12] not in ("+", "-"):
            try:
                moment = datetime.fromisoformat(value)
                # One shared zone is much quicker to pickle for a worker than a new one for each post.
                return datetime.combine(moment, moment.time(), JST) if value.endswith("+09:00") else moment
            except ValueError:
                pass
        return _from_text(value, order)
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _from_number(value)
    if value is None:
        raise SaijikiError("no date")
    raise ValueError("it is neither text nor a number")


def _from_number(number: float) -> datetime:
    digits = str(int(number))
    if number == 0:
        raise SaijikiError("no date")
    if len(digits) in (8, 12, 14) and digits[:2] in ("18", "19", "20", "21", "22"):
        return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}")
    for per_second in (1, 10**3, 10**6, 10**9):
        if 5e8 <= number / per_second < 1e10:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError("it is neither Unix time nor YYYYMMDD (in a spreadsheet, format the column as dates)")


def _from_text(typed: str, order: str | None) -> datetime:
    if len(typed) > 100:
        raise ValueError("it is too long")
    text = unicodedata.normalize("NFKC", typed).lower().replace("−", "-").strip().lstrip("'=").strip('"')
    if not text.strip("0-/:tz "):
        raise SaijikiError("no date")
    if re.fullmatch(r"\d+(\.0+)?|\d{5,}\.\d+", text):
        return _from_number(float(text))
    text = _YEAR_LAST.sub(r"\1 \3 \2", " ".join(_WEEKDAY.sub(" ", text).split()))
    for spelling in _SPELLINGS:
        if match := spelling.match(text):
            return _at_time(datetime(*_day(match.groupdict(), order)), text[match.end() :])
    if re.match(rf"\d{{1,2}}[-/月]\d{{1,2}}(?![-/\d])|(\d{{1,2}}[- ])?{_NAME}( \d{{1,2}})?( \d+:.*)?$", text):
        raise ValueError("it has no year")
    if re.fullmatch(r"\d{4}[-/.年]\d{1,2}月?", text):
        raise ValueError("it has no day")
    raise ValueError("write it as 2024-08-31 20:00")


def _day(parts: dict[str, str], order: str | None) -> tuple[int, int, int]:
    if "a" in parts:
        return _ordered(int(parts["a"]), int(parts["b"]), int(parts["c"]), order)
    month = _MONTHS.index(parts["name"]) + 1 if "name" in parts else int(parts["month"])
    year = 1 if parts["year"] == "元" else int(parts["year"])
    if "era" in parts:
        year += _ERAS[parts["era"]]
    elif len(parts["year"]) == 2:
        year = _with_century(year)
    return year, month, int(parts["day"])


def _ordered(a: int, b: int, c: int, order: str | None) -> tuple[int, int, int]:
    if c < 100:
        if order is None:
            raise ValueError("year, month and day are ambiguous: give --date-order ymd, mdy or dmy")
        if order == "ymd":
            return _with_century(a), b, c
        c = _with_century(c)
    if order not in ("mdy", "dmy"):
        if a != b and a <= 12 and b <= 12:
            raise ValueError("day and month are ambiguous: give --date-order mdy or dmy")
        order = "dmy" if a > 12 else "mdy"
    return (c, a, b) if order == "mdy" else (c, b, a)


def _with_century(year: int) -> int:
    return year + (2000 if year < 69 else 1900)  # POSIX's rule.


def _at_time(day: datetime, text: str) -> datetime:
    clock = _CLOCK.fullmatch(_ROUGHLY.sub("", text).rstrip())
    zone = fixed_zone(clock["zone"]) if clock and clock["zone"] else None
    if not clock or (clock["zone"] and not zone):
        raise ValueError(f"{text.strip()!r} is not a time or a known zone")
    hour, second = int(clock["hour"] or 0), float((clock["second"] or "0") + (clock["part"] or "").replace(",", "."))
    minute = 30 if clock["minute"] == "半" else int(clock["minute"] or 0)
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + (12 if half[0] == "p" or half == "午後" else 0)
    if hour > 29 or minute > 59 or second >= 61:  # Japanese diaries write 25:30 for half past one at night.
        raise ValueError("there is no such time of day")
    return day.replace(tzinfo=zone) + timedelta(hours=hour, minutes=minute, seconds=second)


def fixed_zone(text: str) -> tzinfo | None:
    """The zone that an abbreviation or an offset in lower case names, if any."""
    if (name := text.strip("() ")) in _ZONES:
        return timezone(timedelta(hours=_ZONES[name]))
    if name == "asia/tokyo":
        return JST
    if offset := _OFFSET.fullmatch(text):
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * int(offset[1] + "1"))
    return None

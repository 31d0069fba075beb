"""Dates and times, as microseconds since 1970."""

import math
import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

import numpy as np

from playground.data.dataset import Array
from playground.data.origins import ZERO

EPOCH = datetime(1970, 1, 1)
MICROSECOND = timedelta(microseconds=1)
DAY = 86_400e6

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: i + 1 for i, name in enumerate(_NAMES.split()) for length in (3, 4, 9)}
_TIME = re.compile(
    r"(?:^|,? |t|_)(\d{1,3}):([0-5]\d|\d(?=:))(?::([0-5]?\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?$"
)
_DOTTED_TIME = re.compile(r"(?<=\d[ t_])(\d\d?)\.(\d\d)(?:\.(\d\d))?$")
# Only a duration is written so: 1:30.5, or 2 days 03:00:00.
_STOPWATCH = re.compile(r"(\d{1,3}):([0-5]\d[.,]\d+)")
_DAYS = re.compile(r"(-?\d{1,6}) days?")
_WEEK = re.compile(r"(\d{4})[-/ ]?w(\d\d?)(?:-([1-7]))?")
_PERIODS = (
    re.compile(r"(?P<y>\d{4})[-/ :]?(?:q(?P<q>[1-4])|m(?P<m>\d\d?)|(?P<name>[a-z]{3,9}))"),
    re.compile(r"(?:q(?P<q>[1-4])[-/ ']{0,2}|(?P<m>[1-4])q ?)(?P<y>\d{4}|(?<!q\d)\d\d)"),
    re.compile(r"(?P<m>\d\d?)[-/](?P<y>(?:1[89]|20)\d\d)"),
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})[-/](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAMED = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:(\d\d?)(?:st|nd|rd|th|\.)?[- /]?)?"
    r"([a-z]{3,9})\.?[- /]?(?:(\d\d?)(?:st|nd|rd|th)?(?:, ?|[- /]))?(\d{4}|\d\d)"
)
_ISO_BLOCK = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?\n)++", re.ASCII)


def read_date(cell: str, order: str | None) -> float:
    """NaN if the cell is no date. `order` settles 03/04/2020; without it, dotted dates are day first."""
    if len(cell) > 60:
        return math.nan
    text = " ".join(cell.lower().split())
    text = _DOTTED_TIME.sub(lambda found: ":".join(filter(None, found.groups())), text)
    if watch := _STOPWATCH.fullmatch(text):
        return int(watch[1]) * 60e6 + round(float(watch[2].replace(",", ".")) * 1e6)
    time = 0.0
    if clock := _TIME.search(text):
        hours, minutes, seconds, half, sign, zone_hours, zone_minutes = clock.groups("")
        hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
        zone = int(f"{sign}1") * (int(zone_hours) * 60 + int(zone_minutes or 0)) if sign else 0
        time = (hour * 60 + int(minutes) - zone) * 60e6 + round(float(seconds.replace(",", ".") or 0) * 1e6)
        text = text[: clock.start()]
        if not text:
            return time
        if days := _DAYS.fullmatch(text):
            return int(days[1]) * DAY + time
    return _midnight(text, order) + time


@lru_cache(maxsize=1024)
def _midnight(text: str, order: str | None) -> float:
    try:
        year, month, day = _parts(text, order)
        full_year = int(year) + (0 if len(year) > 2 else 2000 if int(year) < 69 else 1900)
        return (datetime(full_year, int(month), int(day)) - EPOCH).days * DAY
    except ValueError:
        return math.nan


def _parts(text: str, order: str | None) -> tuple[str, str, str]:
    if found := _YEAR_FIRST.fullmatch(text):
        return found[1] or found[5], found[3] or found[6], found[4] or "1"
    if found := _WEEK.fullmatch(text):
        day = datetime.fromisocalendar(int(found[1]), int(found[2]), int(found[3] or 1))
        return f"{day.year:04}", str(day.month), str(day.day)
    if found := _YEAR_LAST.fullmatch(text):
        parts = dict(zip(order or "dmy", found.group(1, 3, 4), strict=True))
        return parts["y"], parts["m"], parts["d"]
    # In Mar-04 the number could be a day or a year.
    if (found := _NAMED.fullmatch(text)) and found[2] in _MONTHS and (found[1] or found[3] or found[4][2:]):
        return found[4], str(_MONTHS[found[2]]), found[1] or found[3] or "1"
    for period in _PERIODS:
        if found := period.fullmatch(text):
            year, month = found["y"], month_number(next(g for g in found.groups() if g and g != found["y"]))
            return year, str(3 * month - 2 if "q" in text else month), "1"
    raise ValueError(text)


def month_number(text: str) -> int:
    """0 if the word is no month."""
    return int(text) if text.isdecimal() else _MONTHS.get(text.lower(), 0)


def is_date(cell: str) -> bool:
    return is_calendar_date(cell) or is_calendar_date(cell.replace(".", ":", 2 * (cell.count(".") > 1)))


def is_calendar_date(cell: str) -> bool:
    """As `is_date`, but a clock with dots is none."""
    return not (math.isnan(read_date(cell, "dmy")) and math.isnan(read_date(cell, "mdy")))


def possible_orders(cell: str) -> tuple[str, ...]:
    """The orders worth trying for a column that holds this cell; none if its order is plain."""
    found = _YEAR_LAST.match(cell)
    if not found or (found[2] == "." and not math.isnan(read_date(cell, "dmy"))):
        return ()
    return ("dmy", "mdy", "ymd") if len(found[4]) == 2 and found[2] == "-" else ("dmy", "mdy")


def read_dates(block: str, order: str | None) -> Array:
    cells = block.split("\n")
    if _ISO_BLOCK.fullmatch(block + "\n"):
        with suppress(ValueError):
            return np.array(cells, "datetime64[us]").astype(float)
    known = {cell: read_date(cell, order) for cell in set(cells)}
    return np.fromiter(map(known.__getitem__, cells), float, len(cells))


def running_on(values: Array, period: float) -> bool:
    """Carry a clock past midnight, or days past New Year, if the rows are then in order."""
    rows = np.flatnonzero(np.isfinite(values))
    steps = np.diff(values[rows])
    wraps = steps < -period / 2
    if not wraps.any() or (steps[~wraps] < 0).any() or 2 * wraps.sum() > len(steps):
        return False
    values[rows[1:]] += period * np.cumsum(wraps)
    return True


def microseconds(origin: datetime) -> float:
    return 0 if origin == ZERO else (origin - EPOCH) / MICROSECOND


def moment(microseconds: float) -> datetime:
    # A time zone can carry year 1 or 9999 past the ends of the calendar.
    first, last = ((end - EPOCH) // MICROSECOND for end in (datetime.min, datetime.max))
    return EPOCH + min(max(int(microseconds), first), last) * MICROSECOND

"""Dates and seconds in every CF calendar, on whole arrays.

A time is a count of seconds since 1970-01-01 in its own calendar. Real dates are always held
as "standard", which here is the proleptic Gregorian calendar.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.int64]

DAY = 86400
ENDLESS = 2**62  # seconds: later than any time, and still safe to add one to
_MONTH_LENGTHS = {
    "noleap": (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31),
    "all_leap": (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31),
    "360_day": (30,) * 12,
}
_DAYS_BEFORE = {name: np.cumsum((0, *lengths)) for name, lengths in _MONTH_LENGTHS.items()}


class CalendarLabels(NamedTuple):
    """Times as a calendar names them, which is how two calendars are paired."""

    months: Ints  # since January 1970
    seconds: Ints  # since the start of that month


def month_start(calendar: str, months: ArrayLike) -> Ints:
    """When each month, counted from January 1970, begins."""
    count = np.asarray(months, np.int64)
    if calendar == "standard":
        return count.astype("datetime64[M]").astype("datetime64[s]").astype(np.int64)
    before = _DAYS_BEFORE[calendar]
    return (count // 12 * before[-1] + before[count % 12]) * DAY


def month_of(calendar: str, times: ArrayLike) -> Ints:
    """The month, counted from January 1970, that holds each time."""
    seconds = np.asarray(times, np.int64)
    if calendar == "standard":
        return seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    before = _DAYS_BEFORE[calendar]
    years, day = np.divmod(seconds // DAY, before[-1])
    return years * 12 + np.searchsorted(before, day, side="right") - 1


def in_year_zero(calendar: str, first: int, last: int) -> bool:
    start, end = month_start(calendar, [-1970 * 12, -1969 * 12]).tolist()
    return start <= first and last <= end


def labels_of(calendar: str, times: ArrayLike) -> CalendarLabels:
    months = month_of(calendar, times)
    return CalendarLabels(months, np.asarray(times, np.int64) - month_start(calendar, months))


def relabel(times: ArrayLike, source: str, target: str) -> Ints:
    """The same dates in another calendar. A date that it lacks becomes the end of that month."""
    if source == target:
        return np.asarray(times, np.int64)
    months, seconds = labels_of(source, times)
    return np.minimum(month_start(target, months) + seconds, month_start(target, months + 1))


def format_time(calendar: str, time: int) -> str:
    """ISO 8601, without the time of day at midnight."""
    months, seconds = (int(part) for part in labels_of(calendar, time))
    day, second = divmod(seconds, DAY)
    date = f"{1970 + months // 12:04d}-{months % 12 + 1:02d}-{day + 1:02d}"
    return f"{date} {second // 3600:02d}:{second // 60 % 60:02d}" if second else date

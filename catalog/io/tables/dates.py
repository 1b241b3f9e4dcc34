"""Dates and times as people and spreadsheets write them."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints, month_start
from strandline.catalog.io.tables.numbers import readings
from strandline.catalog.io.tables.table import Table, Texts, distinct
from strandline.catalog.settings import choice

_MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_MONTHS = {name[:end]: at + 1 for at, name in enumerate(_MONTH_NAMES) for end in (3, 4, None)}
_CLOCK = re.compile(
    r"(?:[T\s_,]+|^)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]\.?m\.?)?"
    r"\s*(z|utc|gmt)?\s*(?:([-+])(\d\d?):?(\d\d)?)?$",
    re.IGNORECASE | re.ASCII,
)
_COMPACT = re.compile(r"(\d{4})(?:(\d\d)(?:(\d\d)(?:T?(\d\d)(\d\d)?(\d\d)?(Z)?)?)?)?(?:\.0)?", re.A)
_YEAR_FIRST = re.compile(r"\d{8}(\d{4})?|\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?", re.ASCII)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+", re.IGNORECASE)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)
_EXCEL_EPOCH = datetime(1899, 12, 30)
NO_CLOCK = -10 * DAY  # in place of a time of day, which a time zone can make negative
_LONGEST = 60  # characters


class Stamps(NamedTuple):
    seconds: Ints
    precision: str  # "year", "month", "day" or "second": the least that the table spells out
    has_zone: bool = False


class _Parts(NamedTuple):
    """A month or day that is not given is -1."""

    year: int
    month: int
    day: int
    seconds: int = NO_CLOCK
    has_zone: bool = False
    may_swap: bool = False  # the month and the day


def looks_like_date(cell: str) -> bool:
    """Whether a cell is a date and could hardly be a number."""
    is_plain = cell.replace(".", "", 1).isdigit()
    return not is_plain and _parts(cell, "dmy") is not None and not readings(cell)


def parse_dates(table: Table, cells: Texts) -> Stamps:
    if "date_format" not in table.settings and (stamps := _uniform_stamps(table, cells)):
        return stamps
    spellings, codes = distinct(cells)
    order, pattern = choice(table.settings, "date_order"), table.settings.get("date_format")
    parsed = []
    for code, cell in enumerate(spellings):
        parts = _by_pattern(cell, pattern) if pattern else _parts(cell, order)
        if parts is None or (parts.year < 0 and not pattern):
            raise table.fault(np.argmax(codes == code), _why_not(cell, parts))
        parsed.append(parts)
    year, month, day, seconds, has_zone, may_swap = np.array(parsed, np.int64).T
    if not day.any():  # 2001-02-00 is a way to name a month
        day -= 1
    in_doubt = (may_swap == 1) & (month != day)
    if order == "mdy" or (not order and (month[in_doubt] > 12).any()):
        month, day = np.where(in_doubt, day, month), np.where(in_doubt, month, day)
    elif not order and in_doubt.any() and (day[in_doubt] <= 12).all():
        code = int(np.argmax(in_doubt))
        raise table.fault(
            np.argmax(codes == code),
            f"{spellings[code]!r} may have its day or its month first. "
            "Say which with --set date_order=dmy or --set date_order=mdy.",
        )
    if has_zone.any() and not has_zone[seconds != NO_CLOCK].all():
        code = int(np.argmax((has_zone == 0) & (seconds != NO_CLOCK)))
        cause = f"{spellings[code]!r} has no time zone, though other rows have. Give all or none."
        raise table.fault(np.argmax(codes == code), cause)
    stamps = stamps_of(table, year[codes], month[codes], day[codes], seconds[codes])
    return stamps._replace(has_zone=bool(has_zone.any()))


def _uniform_stamps(table: Table, cells: Texts) -> Stamps | None:
    """Long records have one spelling with the year first, which is read on whole arrays."""
    first = str(cells[0])
    if not _YEAR_FIRST.fullmatch(first) or (np.strings.str_len(cells) != len(first)).any():
        return None
    letters = cells.astype(f"U{len(first)}").view(np.int32).reshape(len(cells), -1) - ord("0")
    is_digit = np.array([letter.isdigit() for letter in first])
    digits, others = letters[:, is_digit], letters[:, ~is_digit]
    if digits.min() < 0 or digits.max() > 9 or (others != others[0]).any():
        return None
    pairs = np.zeros((7, len(cells)), np.int64)
    pairs[: is_digit.sum() // 2] = (digits[:, ::2] * 10 + digits[:, 1::2]).T
    century, year, month, day, hour, minute, second = pairs
    if not day.all() or hour.max() > 24 or minute.max() > 59 or second.max() > 60:
        return None
    clock = hour * 3600 + minute * 60 + second if len(first) > 10 else np.full(len(cells), NO_CLOCK)
    return stamps_of(table, century * 100 + year, month, day, clock)


def stamps_of(table: Table, year: Ints, month: Ints, day: Ints, seconds: Ints) -> Stamps:
    """Join each row's parts. A month or day that is not given is -1."""
    coarseness: NDArray[np.int64] = (month == -1).astype(np.int64) + (day == -1)
    months = (year.clip(0, 9999) - 1970) * 12 + np.abs(month).clip(1, 12) - 1
    start = month_start("standard", months) + (np.abs(day) - 1) * DAY
    is_real = (np.abs(month - 6.5) < 6) | (month == -1)
    is_real &= (day != 0) & (day >= -1) & (start < month_start("standard", months + 1))
    is_real &= (year >= 0) & (year <= 9999)
    if not is_real.all():
        row = np.argmin(is_real)
        raise table.fault(row, f"year {year[row]}, month {month[row]}, day {day[row]} is no date.")
    if coarseness.min() != coarseness.max():
        row = np.argmax(coarseness != coarseness[0])
        raise table.fault(row, "the dates mix years, months and days. Keep one kind in a table.")
    precision = ("day", "month", "year")[coarseness[0]] if (seconds == NO_CLOCK).all() else "second"
    return Stamps(start + np.where(seconds == NO_CLOCK, 0, seconds), precision)


def _why_not(cell: str, parts: _Parts | None) -> str:
    if not cell:
        return "the row has values but no time. Give it one, or remove it."
    if parts:
        return (
            f"the year of {cell!r} has two digits. Say how to read it: --set date_format=%d/%m/%y."
        )
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return f"{cell!r} is not a date. For a spreadsheet's day numbers: --set date_format=excel."
    return (
        f"{cell[:_LONGEST]!r} is not a date. Remove the row, or give --set date_format=PATTERN "
        "or --set time_column=NAME."
    )


def _parts(cell: str, order: str) -> _Parts | None:
    """A two-digit year, whose century is unknown, comes as -1."""
    if len(cell) > _LONGEST:
        return None
    if compact := _COMPACT.fullmatch(cell):
        year, month, day = (int(part or -1) for part in compact.groups()[:3])
        hour, minute, second = (int(part or 0) for part in compact.groups()[3:6])
        if hour > 24 or minute > 59 or second > 60:
            return None
        seconds = hour * 3600 + minute * 60 + second if compact[4] else NO_CLOCK
        return _Parts(year, month, day, seconds, bool(compact[7]))
    clock = _CLOCK.search(cell)
    date = _date(cell[: clock.start()] if clock else cell, order)
    if not (date and clock):
        return date
    hour, minute = int(clock[1]), int(clock[2])
    exact = float((clock[3] or "0").replace(",", "."))
    if hour > (12 if clock[4] else 24) or minute > 59 or exact >= 61 or date.day == -1:
        return None
    if clock[4]:
        hour = hour % 12 + (12 if clock[4][0] in "pP" else 0)
    ahead = int(f"{clock[6]}1") * (int(clock[7]) * 60 + int(clock[8] or 0)) if clock[6] else 0
    seconds = hour * 3600 + (minute - ahead) * 60 + round(exact)
    return _Parts(*date[:3], seconds, bool(clock[5] or clock[6]), date.may_swap)


@lru_cache(maxsize=64)  # the rows of one day come together
def _date(text: str, order: str) -> _Parts | None:
    text = _ORDINAL.sub("", _WEEKDAY.sub("", text))
    if len(text) == 8 and text.isascii() and text.isdigit():
        return _Parts(int(text[:4]), int(text[4:6]), int(text[6:]))
    words = re.split(r"[-/.,\s]+", text.strip(" ."))
    numbers = [word for word in words if word.isascii() and word.isdigit() and len(word) <= 4]
    named = [_MONTHS[word] for word in map(str.lower, words) if word in _MONTHS]
    if len(words) not in (2, 3) or len(numbers) + len(named) != len(words) or len(named) > 1:
        return None
    years = [at for at, word in enumerate(numbers) if len(word) == 4]
    if not years:
        return _Parts(-1, 1, 1) if named or len(words) == 3 else None
    if years not in ([0], [len(numbers) - 1]) or (len(words) == 2 and "." in text and not named):
        return None
    year = int(numbers.pop(years[0]))
    month, day = (*named, *map(int, numbers), -1)[:2]
    if years == [0] or named or day == -1:
        return _Parts(year, month, day)
    return _Parts(year, day, month, may_swap=True) if order != "ymd" else None


def _by_pattern(cell: str, pattern: str) -> _Parts | None:
    try:
        if pattern.lower() == "excel":
            days = float(cell.replace(",", "."))
            moment = _EXCEL_EPOCH + timedelta(seconds=round(days * DAY))
            pattern = "%m%d" if days.is_integer() else "%m%d%H"
        else:
            moment = datetime.strptime(cell, pattern)
        utc = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError, re.error):
        return None
    has_clock, has_day = (re.search(codes, pattern) for codes in ("%[HIXc]", "%[djxc]"))
    return _Parts(
        utc.year,
        utc.month if has_day or re.search("%[mbB]", pattern) else -1,
        utc.day if has_day else -1,
        utc.hour * 3600 + utc.minute * 60 + utc.second if has_clock else NO_CLOCK,
        moment.tzinfo is not None,
    )

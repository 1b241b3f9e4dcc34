"""The time of each row, from one column or several."""

from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_of, month_start
from strandline.catalog.io.tables.dates import NO_CLOCK, Stamps, parse_dates, stamps_of
from strandline.catalog.io.tables.roles import find
from strandline.catalog.io.tables.table import Column, Table
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

EPOCH = "seconds since 1970-01-01 00:00:00"
_PARTS = ("year", "month", "day", "doy", "hour", "minute")
_HOURS_BEHIND_UTC = {
    "UTC": 0, "GMT": 0, "AST": 4, "EST": 5, "EDT": 4, "CST": 6, "CDT": 5, "MST": 7, "MDT": 6,
    "PST": 8, "PDT": 7, "AKST": 9, "AKDT": 8, "HST": 10,
}  # fmt: skip
_LONGEST_DAILY_GAP = 4 * DAY  # typical; dates further apart may label weeks or months


class RowTimes(NamedTuple):
    start: Ints
    end: Ints | None  # None: the table does not say how long a row lasts
    is_subdaily: bool
    has_zone: bool

    @property
    def units(self) -> str:
        return EPOCH + (" UTC" if self.has_zone else "")


def time_columns(table: Table) -> dict[str, Column]:
    """The columns that have to do with time, by role."""
    if "time_column" in table.settings and (named := find(table, "time")):
        return {"time": named}
    roles = ("time", "date", "start", "end", "zone", *_PARTS)
    found = {role: column for role in roles if (column := find(table, role))}
    if "year" not in found:  # then a heading such as "mm" is no part of a date
        found = {role: c for role, c in found.items() if role not in _PARTS or len(c.name) > 2}
    if not found.keys() & {"time", "start", "year"}:
        dated = [column for column in table.columns if column.kind == "time"]
        if len(dated) != 1:
            names = ", ".join(column.name for column in dated or table.columns[:20])
            raise StrandlineError(
                f"{table.path}: which of {names} holds the time? Say with --set time_column=NAME, "
                "or give a list of stations with --stations."
            )
        found["time"] = dated[0]
    return found


def row_times(table: Table, columns: dict[str, Column]) -> RowTimes:
    if "start" in columns and ("end" in columns or "time" not in columns):
        stamps = _stamps_in(table, columns["start"])
        if "end" in columns:
            return _spans(table, stamps, _stamps_in(table, columns["end"]))
    elif "time" not in columns or ("year" in columns and _is_bare_number(table, columns["time"])):
        stamps = _stamps_of_parts(table, columns)
    else:
        stamps = _date_and_clock(table, columns)
    if "zone" in columns and stamps.precision == "second" and not stamps.has_zone:
        stamps = Stamps(stamps.seconds + _behind_utc(table, columns["zone"]), "second", True)
    return RowTimes(stamps.seconds, _ends(stamps), stamps.precision == "second", stamps.has_zone)


def _is_bare_number(table: Table, column: Column) -> bool:
    """Such as a count of steps, or a day of the month under the heading 'date'."""
    return column.kind == "number" and len(table.texts(column)[0].partition(".")[0]) < 4


def _date_and_clock(table: Table, columns: dict[str, Column]) -> Stamps:
    time, date = columns["time"], columns.get("date")
    if date and date != time and time.kind != "time":
        if time.kind == "number":
            raise StrandlineError(
                f"{table.path}: {time.name} is not a time of day such as 13:30. Write it so, or "
                f"use the dates alone with --set time_column={date.name}."
            )
        return parse_dates(table, np.strings.strip(table.texts(date) + " " + table.texts(time)))
    stamps = _stamps_in(table, time)
    if stamps.precision == "day" and "hour" in columns:
        return Stamps(stamps.seconds + _clock(table, columns), "second")
    return stamps


def _stamps_in(table: Table, column: Column) -> Stamps:
    if " since " in column.attrs.get("units", ""):
        from strandline.catalog.cf.time_units import decode_times

        counts = _complete(table, column)
        return Stamps(decode_times(counts, column.attrs["units"], "standard"), "second")
    if not table.has_typed_times or column.kind != "time":
        return parse_dates(table, table.texts(column))
    seconds = np.floor(_complete(table, column)).astype(np.int64)
    has_zone = "zone" in column.attrs
    return Stamps(seconds, "second" if has_zone or (seconds % DAY).any() else "day", has_zone)


def _complete(table: Table, column: Column) -> Floats:
    numbers = table.numbers(column)
    if (is_bad := ~(np.abs(numbers) < 1e18)).any():
        raise table.fault(np.argmax(is_bad), f"the row has no {column.name}. Fill it in.")
    return numbers


def _stamps_of_parts(table: Table, columns: dict[str, Column]) -> Stamps:
    def whole(role: str) -> Ints:
        if role not in columns:
            return np.full(len(table), -1)
        if role == "month" and columns[role].kind == "text":
            named = parse_dates(table, table.texts(columns[role]) + " 1970")
            return month_of("standard", named.seconds) + 1
        numbers = _complete(table, columns[role])
        if (is_bad := (numbers % 1 != 0) | (numbers < 0) | (numbers > 9999)).any():
            row = np.argmax(is_bad)
            raise table.fault(row, f"{numbers[row]:g} is not a whole {role}. Write dates instead.")
        return numbers.astype(np.int64)

    clock = _clock(table, columns) if "hour" in columns else np.full(len(table), NO_CLOCK)
    if columns.keys() >= {"month", "day"} or not columns.keys() & {"doy", "day"}:
        return stamps_of(table, whole("year"), whole("month"), whole("day"), clock)
    ones, day = np.ones(len(table), np.int64), whole("doy" if "doy" in columns else "day")
    new_year = stamps_of(table, whole("year"), ones, ones, clock)
    years = (whole("year") - 1970) * 12
    length = (month_start("standard", years + 12) - month_start("standard", years)) // DAY
    if (is_bad := (day < 1) | (day > length)).any():
        row = np.argmax(is_bad)
        raise table.fault(row, f"its year has no day {day[row]}. Count 1 January as day 1.")
    return new_year._replace(seconds=new_year.seconds + (day - 1) * DAY)


def _clock(table: Table, columns: dict[str, Column]) -> Ints:
    hours = _complete(table, columns["hour"])
    if "minute" in columns:
        hours += _complete(table, columns["minute"]) / 60
    if (is_bad := (hours < 0) | (hours > 24)).any():
        raise table.fault(np.argmax(is_bad), "the hour is not from 0 to 24.")
    return np.rint(hours * 3600).astype(np.int64)


def _behind_utc(table: Table, column: Column) -> Ints:
    zones = table.texts(column).tolist()
    for zone in set(zones) - _HOURS_BEHIND_UTC.keys():
        raise table.fault(zones.index(zone), f"the time zone {zone!r} is unknown. Write UTC times.")
    return np.array([_HOURS_BEHIND_UTC[zone] * 3600 for zone in zones])


def _ends(stamps: Stamps) -> Ints | None:
    if stamps.precision == "day":
        gaps = np.diff(np.unique(stamps.seconds))
        if gaps.size and np.median(gaps) > _LONGEST_DAILY_GAP:
            return None
    return None if stamps.precision == "second" else _after(stamps)


def _after(stamps: Stamps) -> Ints:
    """The end of the day, month or year that each stamp names."""
    if stamps.precision == "day":
        return stamps.seconds + DAY
    months = 12 if stamps.precision == "year" else 1
    return month_start("standard", month_of("standard", stamps.seconds) + months)


def _spans(table: Table, first: Stamps, last: Stamps) -> RowTimes:
    """A last date is included, unless the next row starts on it."""
    start, end = first.seconds, last.seconds
    is_subdaily = last.precision == "second"
    if not is_subdaily and not ((end > start).all() and np.isin(end, start).any()):
        end = _after(last)
    if (is_backwards := end <= start).any():
        raise table.fault(np.argmax(is_backwards), "the row does not end after it starts.")
    return RowTimes(start, end, bool((end - start).min() < DAY), first.has_zone)

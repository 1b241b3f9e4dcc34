"""Whose clock a table keeps, as its headings, a column or the user say."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from strandline.catalog.calendars import Ints, month_of
from strandline.catalog.io.tables.dates import Stamps
from strandline.catalog.io.tables.roles import find
from strandline.catalog.io.tables.table import Column, Table, distinct
from strandline.common.errors import StrandlineError

_HOURS_AHEAD = {
    "UTC": 0, "GMT": 0, "Z": 0, "UT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "CET": 1, "CEST": 2, "MEZ": 1,
    "MESZ": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "AEST": 10,
    "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_IN_USGS = {"AST": "-4", "CST": "-6"}  # elsewhere these are also Arabia's and China's
_OFFSET = re.compile(r"(?:utc|gmt)?\s*([-+−]?)\s*(\d\d?)(?::?([0-5]\d)|[.,](\d+))?", re.IGNORECASE)
_SPELLED_OFFSET = r"(?:utc|gmt)\s*[-+−]\s*[\d:.]+"
_IN_HEADING = re.compile(rf"[a-z]\w+/[\w/+-]+|{_SPELLED_OFFSET}|[a-z]+", re.IGNORECASE)
_BARE_OFFSET = re.compile(r"[-+−]\d\d?(:?\d\d)?")
_ABBREVIATION = re.compile(r"[A-Z]{2,3}T|MSK|WIB|WITA")  # of a zone
_LOCAL = {
    "LOCAL", "LOCALTIME", "DAYLIGHT", "LOC", "LST", "LT", "LDT", "DST", "CST", "AST", "IST", "BST",
    "ET", "CT", "PT",
}  # fmt: skip
_MONTHS_OF_CHANGE = (3, 4, 9, 10, 11)  # in which clocks are set forward or back somewhere


def zone_named(text: str) -> tzinfo | None:
    """A zone such as Europe/Berlin, or a fixed offset such as EST, UTC+1, +9:30 or -3.5."""
    hours = _HOURS_AHEAD.get(text.upper())
    if match := _OFFSET.fullmatch(text):
        size = int(match[2]) + int(match[3] or 0) / 60 + float(f"0.{match[4] or 0}")
        hours = -size if match[1] in ("-", "−") else size
    if hours is not None:
        return timezone(timedelta(hours=hours)) if -12 <= hours <= 14 else None
    try:
        return ZoneInfo(text) if "/" in text else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def standard_offset(zone: tzinfo) -> float:
    """In hours. Summer time is the later of a zone's two clocks."""
    offsets = (zone.utcoffset(datetime(2020, month, 1)) or timedelta() for month in (1, 7))
    return min(offsets) / timedelta(hours=1)


def zone_column(table: Table) -> Column | None:
    """One that names each row's zone. A column of hours is the station's `utc_offset` instead."""
    column = find(table, "zone")
    if column and (column.kind == "text" or column.name.lower() == "tz_cd"):
        return None if _OFFSET.fullmatch(table.texts(column)[0]) else column
    return None


def in_utc(table: Table, columns: dict[str, Column], stamps: Stamps) -> tuple[Stamps, bool]:
    """The stamps, moved where their zone is known, and whether they stay in local time.

    The user's word comes first, then a column of zones, then the headings of the time, then
    the lines above the header.
    """
    if stamps.precision != "second" or stamps.has_zone:
        return stamps, False
    said = " ".join(_heading(column) for role, column in columns.items() if role != "zone")
    zones, is_local = _zones_in(said)
    if table.clock and not zones:
        zones = _zones_in(said := f"{said} {table.clock}")[0]
        is_local = True  # unless it names a zone
    if len(zones) > 1 or re.search(r"(?i)(?<![a-z])(ldt|dst|daylight)(?![a-z])", said):
        _require_one_clock(table, stamps, said)
    if given := table.settings.get("time_zone"):
        if not (zone := zone_named(given)):
            raise StrandlineError(f"--set time_zone={given} is no zone, such as Europe/Berlin.")
        if "has_utc_offset" in table.settings:
            raise StrandlineError("Give --set time_zone or --utc-offset, not both.")
        seconds = _moved(table, stamps.seconds, zone, slice(None))
    elif "has_utc_offset" in table.settings:
        return stamps, is_local
    elif "zone" in columns and zones != {UTC}:
        seconds = _by_row(table, columns["zone"], stamps.seconds)
    elif len(zones) == 1:
        seconds = _moved(table, stamps.seconds, zones.pop(), slice(None))
    else:
        return stamps, is_local
    return Stamps(seconds, "second", True), False


def _by_row(table: Table, column: Column, seconds: Ints) -> Ints:
    """From the zone or offset that each row names to UTC."""
    names, codes = distinct(table.texts(column))
    moved = seconds.copy()
    for code, name in enumerate(names):
        rows = np.flatnonzero(codes == code)
        is_usgs = column.name.lower() == "tz_cd"
        if not (zone := zone_named(_IN_USGS.get(name, name) if is_usgs else name)):
            raise table.fault(
                rows[0],
                f"the time zone {name!r} is unknown. Name it as in --set time_zone=Asia/Kolkata.",
            )
        moved[rows] = _moved(table, seconds, zone, rows)
    return moved


def on_clock_of(zone: str, seconds: Ints) -> Ints:
    """From UTC to what the clocks of a zone showed."""
    import pandas as pd

    times = pd.DatetimeIndex(seconds.astype("datetime64[s]"), tz="UTC")
    return times.tz_convert(zone).tz_localize(None).values.astype("datetime64[s]").astype(np.int64)


def keeps_other_clock(column: Column) -> bool:
    """Whether a heading speaks of a clock other than UTC."""
    zones, is_local = _zones_in(_heading(column))
    return is_local or bool(zones - {UTC})


def _heading(column: Column) -> str:
    """The words of a column's name and brackets that could name its clock."""
    unit = column.attrs.get("units", "")
    if _BARE_OFFSET.fullmatch(unit):
        unit = f"UTC{unit}"
    elif _ABBREVIATION.fullmatch(unit) and unit not in _HOURS_AHEAD:
        unit += " local"
    return re.sub(r"(?<=[a-z])(?=[A-Z]{3}|Local)", " ", column.name) + (
        "" if " since " in unit else f" {unit}"
    )


def _zones_in(said: str) -> tuple[set[tzinfo], bool]:
    """The zones that headings name, and whether they say that the time is local."""
    words = _words(said)
    zones = {zone for word in words if word.upper() != "Z" and (zone := zone_named(word))}
    return zones, bool(_LOCAL & {word.upper() for word in words}) or len(zones) > 1


def _words(said: str) -> list[str]:
    """'EST/EDT' is two, and 'America/New_York' one."""

    def parted(word: re.Match[str]) -> str:
        return word[0] if zone_named(word[0]) else word[0].replace("/", " ")

    return _IN_HEADING.findall(_IN_HEADING.sub(parted, said))


def _require_one_clock(table: Table, stamps: Stamps, said: str) -> None:
    """One offset serves a clock with summer time only while it is not set forward or back."""
    first, last = month_of("standard", np.array([stamps.seconds.min(), stamps.seconds.max()]))
    may_change = np.isin(np.arange(first, last + 1) % 12 + 1, _MONTHS_OF_CHANGE).any()
    if may_change and "time_zone" not in table.settings:
        raise StrandlineError(
            f"{table.path}: '{' '.join(said.split())}' keeps summer time, which --utc-offset "
            "cannot follow. Name its zone, as in --set time_zone=America/New_York."
        )


def _moved(table: Table, seconds: Ints, zone: tzinfo, rows: Ints | slice) -> Ints:
    import pandas as pd

    local = pd.DatetimeIndex(seconds[rows].astype("datetime64[s]"))
    # Of the hour that comes twice in autumn, a station's first rows are in summer time.
    station = find(table, "station") if isinstance(zone, ZoneInfo) else None
    keys = pd.DataFrame(
        {"time": local, "id": table.texts(station)[rows].tolist() if station else ""}
    )
    moved = local.tz_localize(zone, ambiguous=~keys.duplicated().to_numpy(), nonexistent="NaT")
    if moved.hasnans:
        row = np.arange(len(seconds))[rows][np.argmax(moved.isna())]
        raise table.fault(
            row,
            f"clocks in {zone} skipped this time. If the table keeps standard time all year, give "
            f"--set time_zone=UTC{standard_offset(zone):+g}.",
        )
    return moved.tz_convert(None).values.astype("datetime64[s]").astype(np.int64)

"""Whose clock a file's times keep, where its attributes say so."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from strandline.catalog.cf.lookup import text
from strandline.catalog.cf.time_units import names_zone
from strandline.catalog.io.raw import RawFile, RawVariable

_ZONE_KEY = re.compile(r"time[ _]?zone|tz|time_standard", re.IGNORECASE)
_UTC = re.compile(r"(utc|gmt|z|ut|universal time.*|coordinated universal time.*)( time)?")
_OFFSET = re.compile(r"(?:utc|gmt)? *([+-]?)(\d\d?(?:\.\d+)?)(?::?([0-5]\d))? *(?:h|hours?)?")
_LOCAL = re.compile(r"\blocal (standard |solar )?time\b|\b(lst|ldt)\b", re.IGNORECASE)


class Zone(NamedTuple):
    is_local: bool | None  # None: the file does not say
    utc_offset: float | None = None  # hours by which the stamps are ahead, where it says that too


def stated_zone(
    raw: RawFile, time: RawVariable | None, year: Callable[[], int], *, is_tower: bool
) -> Zone:
    """`year` gives that of the data. A tower keeps local standard time all year round."""
    if time is None:
        return Zone(None)
    if names_zone(text(time, "units")) and not is_tower:
        return Zone(False)
    for attrs in (time.attrs, raw.attrs):
        for key in filter(_ZONE_KEY.fullmatch, attrs):
            if name := str(attrs[key]).strip():
                return _zone_named(name, is_tower, year)
    if cable := {"LOC": Zone(True), "GMT": Zone(False)}.get(text(time, "coordinate")):
        return cable
    words = " ".join(text(time, key) for key in ("long_name", "description", "comment", "info"))
    if _LOCAL.search(words) and not re.search(r"\b(UTC|GMT)\b(?! *[+-])", words):
        return Zone(True)
    for name in filter(_ZONE_KEY.fullmatch, raw.variables):  # a zone for each station
        names = {str(one).lower() for one in raw.read(name).ravel().tolist()}
        return Zone(not all(_UTC.fullmatch(one) or one == "0.0" for one in names))
    return Zone(None)


def _zone_named(name: str, is_tower: bool, year: Callable[[], int]) -> Zone:
    if _UTC.fullmatch(name.lower()):
        return Zone(False)
    if offset := _OFFSET.fullmatch(name.lower()):
        hours = (float(offset[2]) + int(offset[3] or 0) / 60) * (-1 if offset[1] == "-" else 1)
        return Zone(bool(hours), hours if -12 <= hours <= 14 and hours else None)
    try:
        seasons = [datetime(max(year(), 1900), month, 1, tzinfo=ZoneInfo(name)) for month in (1, 7)]
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return Zone(True)
    offsets = {(one.utcoffset() or timedelta()) / timedelta(hours=1) for one in seasons}
    # Where summer time is kept, the zone's name does not say whether the stamps follow it.
    return Zone(True, min(offsets) if is_tower or len(offsets) == 1 else None)

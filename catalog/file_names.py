"""What the name of a file says."""

import re
from pathlib import PurePath

from strandline.catalog.calendars import DAY, month_start

_DATE = re.compile(
    r"(?<!\d)(\d{4})(?:[-_.]?(0[1-9]|1[0-2])(?:[-_.]?(0[1-9]|[12]\d|3[01]))?)?(?!\d)"
)
# After a date, v201706 is the product's version.
_VERSION = re.compile(r"(\d{4}.*)[-_.]f?v\d{4,}[\d.]*", re.IGNORECASE)


def pattern_of(path: str) -> str:
    """A path without the digits of its dates. Stream numbers such as h0 and d01 stay."""
    return re.sub(r"\d{4,}([-_:T/]?\d+)*", lambda date: "#" * len(date[0]), path)


def named_period(path: str, calendar: str) -> tuple[int, int] | None:
    """When the last year, month or day in a file's name begins and ends."""
    dates = _DATE.findall(_VERSION.sub(r"\1_", PurePath(path).name))
    if not dates:
        return None
    year, month, day = dates[-1]
    first = (int(year) - 1970) * 12 + int(month or 1) - 1
    start, end = month_start(calendar, [first, first + (1 if month else 12)]).tolist()
    return (start + (int(day) - 1) * DAY, start + int(day) * DAY) if day else (start, end)

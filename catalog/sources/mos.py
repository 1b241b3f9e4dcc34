"""The US Weather Service's MOS and LAMP bulletins, rewritten with a row for each station and hour.

A station's block has a line of hours (UTC), and under it a line for each element, in cells that
are three characters wide.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from strandline.catalog.io.base import damaged

_TITLE = re.compile(
    r"(?m)^\W*(\w{3,10}) +\w+ (?:MOS|LAMP) GUIDANCE +(\d\d?)/(\d\d)/(\d{4}) +(\d\d)\d\d UTC"
)
_ELEMENTS = ("TMP", "WSP")


def is_mos(start: str) -> bool:
    return bool(_TITLE.search(start) and re.search(r"(?m)^ *(HR|UTC) +\d\d \d\d ", start))


def as_forecast_rows(path: str, lines: Iterable[str]) -> str:
    text = "".join(lines)
    titles = [*_TITLE.finditer(text)]
    rows = ["MOS bulletin", ",".join(["station", "init_time", "time", *_ELEMENTS])]
    for title, end in zip(titles, [*(one.start() for one in titles[1:]), None], strict=True):
        try:
            rows += _rows(title, text[title.end() : end])
        except ValueError as error:
            raise damaged(path, f"its bulletin for {title[1]} is not whole") from error
    return "\n".join(rows) + "\n"


def _rows(title: re.Match[str], block: str) -> Iterator[str]:
    month, day, year, hour = map(int, title.groups()[1:])
    start = valid = datetime(year, month, day, hour, tzinfo=UTC)
    cells = {
        line[:3].strip(): [line[at : at + 3].strip() for at in range(4, len(line), 3)]
        for line in map(str.strip, block.splitlines())
    }
    hours = cells.get("UTC") or cells.get("HR")
    leads = cells.get("HR") if "UTC" in cells else None  # as in LAMP's bulletins for the next day
    if not hours:
        raise ValueError("no hours")
    valid += timedelta(hours=int(leads[0]) if leads else 0)
    columns = (cells.get(name, [""] * len(hours)) for name in _ELEMENTS)
    for clock, *values in zip(hours, *columns, strict=True):
        valid += timedelta(hours=(int(clock) - valid.hour) % 24)
        yield ",".join([title[1], f"{start:%Y-%m-%d %H:%M}", f"{valid:%Y-%m-%d %H:%M}", *values])

"""The columns of networks whose text files have no header, told by their first lines."""

import re
from collections.abc import Sequence

_NUMBER, _TIME = r"\s+-?[\d.]+", r"\d{4}/\d\d/\d\d\s+\d\d:\d\d"
_CAMELS = re.compile(rf"\d{{7,15}}\s+\d{{4}}\s+\d\d?\s+\d\d?{_NUMBER}(\s+[A-Z][A-Za-z:<>]*)?")
# The network's group, the network, the station, latitude, longitude, elevation and two depths.
ISMN_SENSOR = re.compile(r"\S+\s+(\S+)\s+(\S.*?)" + r"\s+(-?[\d.]+)" * 5 + r"(?:\s+(.*))?")
_ISMN_VALUES = ["value", "ismn_flag"]
_ISMN_PLACE = ["cse", "network", "station", "lat", "lon", "elevation", "top", "bottom"]


def unwritten_header(lines: Sequence[str]) -> tuple[int, list[str]] | None:
    """The number of lines above the rows, and the columns' headings."""
    filled = ((number, line.strip()[:1000]) for number, line in enumerate(lines, 1) if line.strip())
    (number, first), (_, second) = next(filled, (0, "")), next(filled, (0, ""))
    if _CAMELS.fullmatch(first):
        return 0, ["gauge_id", "year", "month", "day", "discharge (ft3 s-1)", "camels_code"]
    if re.match(rf"{_TIME}\s+{_TIME}\s+\S+\s+\S+\s+\S+({_NUMBER}){{6}}", first):  # "CEOP format"
        return 0, ["date", "time", "actual_date", "actual_time", *_ISMN_PLACE, *_ISMN_VALUES]
    if re.match(rf"{_TIME}{_NUMBER}|$", second) and ISMN_SENSOR.fullmatch(first):
        return number, ["date", "time", *_ISMN_VALUES]
    return None

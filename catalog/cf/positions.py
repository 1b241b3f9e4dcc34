"""Tell latitudes and longitudes by their names and units."""

import re
from functools import lru_cache

from strandline.catalog.cf.lookup import text
from strandline.catalog.io.raw import RawVariable

_NAMES = {
    "latitude": r"(nav_|x|geo|site_|station_|t|u)?lat(itude)?s?(_rho|_[tuvm]|cell|ixy)?",
    "longitude": r"(nav_|x|geo|site_|station_|t|u)?(lon|long|longitude)s?(_rho|_[tuvm]|cell|xy)?",
}
_UNITS = {"latitude": r"degrees?[_ ]?n(orth)?", "longitude": r"degrees?[_ ]?e(ast)?"}


def is_position(variable: RawVariable) -> bool:
    return is_axis(variable, "latitude") or is_axis(variable, "longitude")


def is_axis(variable: RawVariable, axis: str) -> bool:
    said = text(variable, "standard_name"), text(variable, "units")
    return variable.dtype != "str" and _names_axis(axis, variable.name, *said)


@lru_cache(maxsize=4096)  # a run's files repeat their variables
def _names_axis(axis: str, name: str, standard_name: str, unit: str) -> bool:
    return not standard_name.startswith(("grid_", "projection_")) and bool(
        standard_name == axis
        or re.fullmatch(_NAMES[axis], name.lower())
        or re.fullmatch(_UNITS[axis], unit.lower())
    )

"""What CF's attribute cell_methods says was done over time."""

import re

from strandline.catalog.io.raw import RawVariable

SPREADS = {"standard_deviation", "variance", "range"}
_OVER_TIME = re.compile(
    r"\b(?:\w*time\w*|record|t|step|lead\w*|forecast_period|date|day): *(?:\w+: *)*(\w+)"
    r"(?: +((?:within|over) +\w+))?"
)
_COMMENT = re.compile(r"\([^()]*\)")


def time_methods(variable: RawVariable) -> list[tuple[str, str]]:
    """In the order applied, each with its span or "": ("sum", "within days")."""
    said = str(variable.attrs.get("cell_methods", "")).lower()
    return _OVER_TIME.findall(_COMMENT.sub("", said))


def summed_period(variable: RawVariable) -> str | None:
    """What each value is a total of: its own "step", or a usual "day"."""
    if variable.attrs.get("GRIB_stepType") == "avgad":  # a mean of daily totals
        return "day"
    methods = [one for one in time_methods(variable) if one != ("mean", "over years")]
    if methods == [("sum", "within days"), ("mean", "over days")]:
        return "day"
    return "step" if methods and methods[-1][0] == "sum" else None

"""CF's attribute cell_methods, read by its grammar (CF 7.3 and 7.4).

name: [name: ...] method [where TYPE [over TYPE]] [within|over days|years] [(comment)]
"""

import re
from functools import lru_cache
from typing import NamedTuple

from strandline.catalog.io.raw import RawVariable

SPREADS = {"standard_deviation", "variance", "range"}
# What models write in place of CF's words. VIC's "beg" and "end" are the state at a step's edge.
_SYNONYMS = {
    "average": "mean", "averaged": "mean", "avg": "mean", "instantaneous": "point",
    "instant": "point", "max": "maximum", "min": "minimum", "accumulate": "sum",
    "accumulated": "sum", "accumulation": "sum", "total": "sum", "beg": "start",
}  # fmt: skip
_TIME = re.compile(r"\w*time\w*|record|t|step|lead\w*|forecast_period|date|hour|day|month|year|")
_COMMENT = re.compile(r"\([^()]*\)")
_ENTRY = re.compile(r"((?:\w+: )*)((?:\w+ )+|$)")
_SPAN = re.compile(r"(within|over) (hours|days|months|years)")
_WHERE = re.compile(r"where (\w+)(?: over (\w+))?")


class CellMethod(NamedTuple):
    """One entry of the attribute, such as "area: time: mean where land"."""

    axes: tuple[str, ...]
    method: str
    span: str = ""  # of a climatology: "within days", "over years"
    where: str = ""  # the type of surface that was averaged
    over: str = ""  # the type of surface by whose area the sum was divided, if another

    @property
    def is_over_time(self) -> bool:
        return any(map(_TIME.fullmatch, self.axes))


def cell_methods(variable: RawVariable) -> tuple[CellMethod, ...]:
    """In the order in which they were applied. A method with no axis counts as one over time."""
    return _parse(str(variable.attrs.get("cell_methods", "")))


@lru_cache(maxsize=256)  # a run's files repeat theirs
def _parse(attribute: str) -> tuple[CellMethod, ...]:
    words = re.findall(r"(\w+)\s*(:?)", _COMMENT.sub(" ", attribute.lower()))
    entries = []
    for names, said in _ENTRY.findall("".join(f"{word}{colon} " for word, colon in words)):
        if not said:
            continue
        span, method = _SPAN.search(said), said.split()[0]
        where = _WHERE.search(_SPAN.sub("", said))
        axes = tuple(names.replace(":", "").split()) or ("",)
        types = where.groups("") if where else ()
        entries.append(
            CellMethod(axes, _SYNONYMS.get(method, method), span[0] if span else "", *types)
        )
    return tuple(entry for entry in entries if entry.method != "none")


def time_methods(variable: RawVariable) -> list[tuple[str, str]]:
    """Those over time, each with its span or "": ("sum", "within days")."""
    return [(one.method, one.span) for one in cell_methods(variable) if one.is_over_time]


def summed_period(variable: RawVariable) -> str | None:
    """What each value is a total of: its own "step", or a usual "day"."""
    if variable.attrs.get("GRIB_stepType") == "avgad":  # a mean of daily totals
        return "day"
    methods = [one for one in time_methods(variable) if one != ("mean", "over years")]
    if methods == [("sum", "within days"), ("mean", "over days")]:
        return "day"
    return "step" if methods and methods[-1][0] == "sum" else None

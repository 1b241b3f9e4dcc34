"""What the lines above a table's header say of its place, its clock, its gaps and its units."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from strandline.catalog.io.tables.heading import WHITESPACE, cells_of
from strandline.catalog.io.tables.roles import NAMES, squeezed
from strandline.catalog.io.tables.table import Column

_KEY_END = r"""\s*(?P<remark>\([^()]*\)|\[[^][]*\])?["'\s:=,;]+"""
_DEGREES = re.compile(
    r"(?<![a-z])(?P<axis>lat|lon)(?:itude|g|gitude)?(?:[ _]decimal)?(?:[ _](?:degrees?|deg|dd))?"
    rf"{_KEY_END}(?P<number>[-+]?\d{{1,3}}\.\d+)(?!\d|\W{{0,3}}(?:to )?\d)"  # no range or minutes
    r"(?P<side>[\Wº]{0,3}(?:decimal )?(?:deg[a-z]*[ _.]*)?(?:north|south|east|west|[nsew])\b)?",
    re.IGNORECASE,
)
_SIDE = re.compile(r"north|south|west|east|(?<![a-z])[nswe]\b")
_SOUTH_OR_WEST = r"(?<![a-z])(south|west|[sw]\b)[a-z]*"
_SIGNED = re.compile(
    rf"(negative|minus)[a-z ]* {_SOUTH_OR_WEST}(?! (is )?positive)|(?<![\w])-{_SOUTH_OR_WEST}"
    rf"|(?<!positive ){_SOUTH_OR_WEST}( is| are| ?[=:])? ?(negative|minus|-(?!\w))"
)
_ZONE = re.compile(
    rf"\W*(?:time[ _]?zone(?: hours)?|tz|utc[ _]offset|time reference){_KEY_END}(?P<zone>[^,;\"]+)",
    re.IGNORECASE,
)
_LOCAL = re.compile(r"local (standard |solar )?time(?! ?zone)|\bin LST\b", re.IGNORECASE)
_GAP = re.compile(
    r"(?:no[ _]?data|null|missing(?:[ _]data)?|fill|fehlwerte?)(?:[ _]?values?)?(?: code)?"
    r"""(?: is)?["'\s:=,;]+(-\d+(?:\.\d+)?|99+(?:\.\d+)?)(?![\w.%])""",
    re.IGNORECASE,
)
_OF_VALUES = {
    "units": r"(?:ts_unitsymbol|units?)",
    "description": r"(?:parametertype_name|parameter|variable)",
}
_LONGEST_LINE = 2000


def statements(preamble: Sequence[str]) -> list[str]:
    """The lines, and "key: value" for a row of keys with a position among them over its values."""
    lines = [line[:_LONGEST_LINE] for line in preamble]
    for above, below in pairwise(lines.copy()):
        separator = next((mark for mark in ",;\t" if mark in above), WHITESPACE)
        keys = cells_of(above.lstrip("#@ "), separator)
        if {*map(squeezed, keys)} & {*NAMES["lat"]}:
            values = cells_of(below, separator)
            if len(keys) == len(values) and not any(re.fullmatch(r"[-+\d.]+", key) for key in keys):
                lines += [f"{key}: {value}" for key, value in zip(keys, values, strict=True)]
    return lines


def stated_position(lines: Sequence[str], *, counts_east: bool) -> dict[str, float]:
    """The one position that the lines give. `counts_east` says that longitudes are known to."""
    found: dict[str, set[float]] = {"lat": set(), "lon": set()}
    for match in (match for line in lines for match in _DEGREES.finditer(line)):
        said = f"{match['remark'] or ''} {match['side'] or ''}".lower()
        sides = {side[0] for side in _SIDE.findall(said)}
        number = float(match["number"])
        if _SIGNED.search(said):  # a remark such as "west is negative" names no hemisphere
            counts_east = True
        elif len(sides) > 1:
            return {}
        elif sides & {"s", "w"}:
            number = -abs(number)
        found[match["axis"].lower()].add(number)
        counts_east |= "e" in sides
    if not len(found["lat"]) == len(found["lon"]) == 1:
        return {}
    lat, lon = found["lat"].pop(), found["lon"].pop()
    # North American providers often leave out the sign, and a zero stands for what is unknown.
    may_be_west = lat > 10 and 50 < lon < 180 and not counts_east
    is_place = 0 < abs(lat) <= 90 and 0 < abs(lon) <= 360 and lon != -99
    return {"lat": lat, "lon": lon} if is_place and not may_be_west else {}


def stated_clock(lines: Sequence[str], *, counts_east: bool) -> str:
    """The words that name the zone of the times, "local" if it is not named, or ''."""
    zones = {match["zone"].strip() for line in lines if (match := _ZONE.match(line))}
    if len(zones) != 1:
        return "local" if zones or any(map(_LOCAL.search, lines)) else ""
    zone = zones.pop()
    if not re.fullmatch(r"[-+]?[\d.:]+", zone):
        return zone
    is_signed = zone[0] in "+-"
    is_sure = is_signed or counts_east or not zone.strip("0.:")
    return f"UTC{'' if is_signed else '+'}{zone}" if is_sure else "local"


def stated_gaps(lines: Sequence[str]) -> list[str]:
    return [gap for line in lines for gap in _GAP.findall(line)]


def with_legend(columns: list[Column], lines: Sequence[str]) -> list[Column]:
    """A line such as "T2M  Temperature at 2 m (C)" gives its column a unit and a description."""
    entries = (re.fullmatch(r"\W*(\w+)[\s:=-]+([^()]{3,100}?) *\(([^()]+)\)", one) for one in lines)
    legend = {entry[1]: {"description": entry[2], "units": entry[3]} for entry in entries if entry}
    return [
        replace(column, attrs=legend[column.name] | column.attrs)
        if column.name in legend and column.kind == "number"
        else column
        for column in columns
    ]


def about_values(lines: Sequence[str]) -> dict[str, str]:
    """For a table of one variable, which no heading names: "unit=m3/s; variable=flow"."""
    text = "\n".join(lines)
    about: dict[str, str] = {}
    for name, key in _OF_VALUES.items():
        said = set(re.findall(rf"(?i)(?<![\w]){key} *[:=,;] *([^,;\n]*[^,;\s])", text))
        about |= {name: said.pop()} if len(said) == 1 else {}
    return about

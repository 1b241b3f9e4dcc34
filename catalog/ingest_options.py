"""What a user can say of a dataset, declared once for the CLI, the entry and the Python API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from strandline.catalog.entries.files import absolute
from strandline.catalog.settings import SETTINGS
from strandline.common.errors import StrandlineError, unknown
from strandline.config.options import option

ROLES = ("model", "reference", "static")
RESETS = ("start", "year", "month", "day", "no")
_STEP = re.compile(r"(\d{0,5}) ?(min(?:ute)?|h|hr|hour|d(?:ay)?|month|year)s?")


@dataclass(frozen=True)
class IngestOptions:
    """All of it is optional: an error names the option that a dataset needs."""

    profile: str | None = option(None, "The model or product that wrote the files.", metavar="P")
    stations: str | None = option(
        None, "A table of station ids, positions and attributes.", metavar="TABLE"
    )
    variables: Mapping[str, str] = option(
        {}, "Read a variable from this name or formula.",
        flag="variable", metavar="ID=NATIVE_OR_FORMULA",
    )  # fmt: skip
    units: Mapping[str, str] = option(
        {}, "The unit that the files hold a variable in.", flag="unit", metavar="ID=UNIT"
    )
    time_label: str | None = option(
        None, "What a stamp marks, where there are no time bounds.",
        choices=("start", "middle", "end", "instant"),
    )  # fmt: skip
    time_step: str | None = option(
        None, "How long a step lasts, where there are no time bounds: 30min, day, 8day, month.",
        metavar="STEP",
    )  # fmt: skip
    dates_from_names: bool | None = option(
        None, "Files with no time stand for the year, month or day in their names.", type=bool
    )
    calendar: str | None = option(None, "The calendar, in place of the files' own.", metavar="NAME")
    time_origin: str | None = option(
        None, "The date from which the files count time, where they name none.", metavar="DATE"
    )
    year_offset: int | None = option(None, "Add this to every model year.", type=int, metavar="N")
    utc_offset: float | None = option(
        None, "Hours by which sub-daily stamps are ahead of UTC.", type=float, metavar="HOURS"
    )
    climatology: bool | None = option(None, "The steps are a typical year.", type=bool)
    accumulated: Mapping[str, str] = option(
        {}, "A running total, and when it starts again.", metavar="ID=" + "|".join(RESETS)
    )
    overlap: str | None = option(
        None, "Where two files differ at one time, take the one that begins later, or earlier.",
        choices=("later", "earlier"),
    )  # fmt: skip
    first_lead_day: int | None = option(
        None, "Days from a forecast's start date to the day that its first lead index stands for.",
        type=int, metavar="N",
    )  # fmt: skip
    forecast: bool | None = option(
        None,
        "Whether it is a forecast. Files that name no start begin at their first step.",
        type=bool,
    )
    crs: str | None = option(None, "The projection of x and y, such as EPSG:3035.", metavar="CRS")
    coordinates: str | None = option(
        None, "A file that holds the grid, such as geo_em or mesh_mask.nc.", metavar="FILE"
    )
    level_unit: str | None = option(
        None, "The unit of the depth coordinate and its bounds.", choices=("m", "cm", "mm")
    )
    level_edges: str | None = option(
        None, "The edges of the levels in metres, in the file's order.", metavar="0,0.1,0.4"
    )
    layers: Mapping[str, str] = option(
        {}, "Reduce a variable's levels to one layer.", flag="layer", metavar="ID=0-10cm"
    )
    tile_fraction: str | None = option(
        None, "The variable that holds each tile's share of its cell.", metavar="NATIVE"
    )
    settings: Mapping[str, str] = option(
        {}, "How to read a table, a tower or an observation file.", flag="set", metavar="KEY=VALUE"
    )

    def __post_init__(self) -> None:
        for declared in fields(self):
            value, choices = getattr(self, declared.name), declared.metadata.get("choices")
            if choices and value is not None and value not in choices:
                raise unknown(f"--{declared.name.replace('_', '-')} value", str(value), choices)
        for reset in set(self.accumulated.values()) - set(RESETS):
            raise unknown("--accumulated value", reset, RESETS)
        for key in self.settings.keys() - SETTINGS.keys():
            raise unknown("--set key", key, SETTINGS)
        if self.time_step:
            parse_step(self.time_step)
        for name in ("year_offset", "first_lead_day"):
            if abs(getattr(self, name) or 0) > 100_000:
                raise StrandlineError(f"--{name.replace('_', '-')} has a limit of 100,000.")
        if self.utc_offset is not None and not -12 <= self.utc_offset <= 14:
            raise StrandlineError("--utc-offset is in hours, from -12 to 14.")

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> "IngestOptions":
        known = [declared.name for declared in fields(cls)]
        for name in given.keys() - set(known):
            raise unknown("ingest option", name, known)
        values = {name: value for name, value in given.items() if value is not None}
        for name, value in values.items():
            is_mapping = isinstance(getattr(cls(), name), Mapping)
            convert = cls.__dataclass_fields__[name].metadata.get("type", str)
            if convert is bool and not isinstance(value, bool):
                raise StrandlineError(f"The ingest option {name} is True or False, not {value!r}.")
            try:
                texts = {str(k): str(v) for k, v in dict(value).items()} if is_mapping else None
                values[name] = texts if is_mapping else convert(value)
            except (TypeError, ValueError) as error:
                raise StrandlineError(f"The ingest option {name} cannot be {value!r}.") from error
        for name in values.keys() & {"stations", "coordinates"}:
            values[name] = absolute(values[name])
        return cls(**values)

    def given(self) -> dict[str, Any]:
        values = {declared.name: getattr(self, declared.name) for declared in fields(self)}
        return {
            name: dict(value) if isinstance(value, Mapping) else value
            for name, value in values.items()
            if value is not None and value != {}
        }


def parse_step(text: str) -> tuple[int, int]:
    """A step such as "8day" or "month", as (months, seconds). One of the two is 0."""
    match = _STEP.fullmatch(text.strip().lower())
    count = int(match[1] or 1) if match else 0
    if not match or not count:
        raise StrandlineError(
            f"--time-step cannot be {text!r}. Write it like 30min, 3hour, day, 8day, month or year."
        )
    lengths = {"mi": (0, 60), "h": (0, 3600), "d": (0, 86400), "mo": (1, 0), "y": (12, 0)}
    months, seconds = next(size for start, size in lengths.items() if match[2].startswith(start))
    return months * count, seconds * count

"""Grids in the text format of IRI's Climate Predictability Tool (version 10).

Each map has a line of tags, a line of longitudes and a row for each latitude. A tag holds until it
is given again. T is the period that the map stands for, and S the start of its forecast.
"""

import re
from pathlib import Path

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.io.base import damaged
from strandline.catalog.io.memory import Array, MemoryFile
from strandline.catalog.io.raw import DOUBTED_UNIT
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

_TAG = re.compile(r"cpt:(\w+)=([^,\s]+)")
_SECONDS = "seconds since 1970-01-01"
_WETTEST = 200  # mm a day, over a month or more


def is_cpt_grid(local: Path) -> bool:
    with local.open("rb") as file:
        return file.read(10) == b"xmlns:cpt=" and b"cpt:row=Y" in file.read(100_000)


def open_cpt(path: str, local: Path) -> MemoryFile:
    try:
        tags, maps = _maps(local.read_text("latin-1"))
        grids = np.stack(maps)
        bounds = np.array([_period(one["T"]) for one in tags])
        starts = np.array([_seconds(np.datetime64(one["S"])) for one in tags if "S" in one])
        gap = float(tags[0].get("missing", "nan"))
    except (ValueError, KeyError) as error:
        raise damaged(path, "it is not laid out as CPT's grids are") from error
    kinds = {tuple(one.get(key) for key in ("field", "units", "C", "M", "Z")) for one in tags}
    if len(kinds) > 1 or "C" in tags[0]:
        raise StrandlineError(
            f"{path} holds probabilities, or several fields, members or levels. Of CPT's text, "
            "only a file with one field is read."
        )
    values = np.where(grids == gap, np.nan, grids)[:, 1:, 1:]
    name, units = tags[0].get("field", "value"), tags[0].get("units", "")
    about = {"units": units, "cell_methods": "time: mean"}
    if units == "mm/day" and np.ptp(bounds[0]) > 27 * DAY and (values > _WETTEST).any():
        doubt = (
            f"is labelled mm/day, but reaches {np.nanmax(values):g}, as only a total in mm could"
        )
        about = {"cell_methods": "time: sum", DOUBTED_UNIT: doubt}
    elif units == "mm":
        about["cell_methods"] = "time: sum"
    arrays: dict[str, Array] = {
        "lat": (("lat",), grids[0, 1:, 0], {"units": "degrees_north"}),
        "lon": (("lon",), grids[0, 0, 1:], {"units": "degrees_east"}),
    }
    if not starts.size:
        arrays["time"] = (("time",), bounds[:, 0], {"units": _SECONDS, "bounds": "time_bnds"})
        arrays["time_bnds"] = (("time", "bnds"), bounds, {})
        return MemoryFile(path, {}, arrays | {name: (("time", "lat", "lon"), values, about)})
    arrays["init_time"] = (("init_time",), starts, {"units": _SECONDS})
    dims = ("init_time", "lead", "lat", "lon")
    return MemoryFile(
        path, {}, arrays | _lead(path, starts, bounds) | {name: (dims, values[:, None], about)}
    )


def _maps(text: str) -> tuple[list[dict[str, str]], list[Floats]]:
    """Each map's tags, and its values with the longitudes above and the latitudes beside them."""
    tags: list[dict[str, str]] = []
    maps, lines = [], iter(text.splitlines())
    for line in lines:
        if (own := dict(_TAG.findall(line))).keys() & {"T", "nrow"}:
            tags.append((tags[-1] if tags else {}) | own)
            rows = [next(lines, "").split() for _ in range(int(tags[-1]["nrow"]) + 1)]
            maps.append(np.array([["nan", *rows[0]], *rows[1:]], float))
    return tags, maps


def _period(said: str) -> tuple[int, int]:
    """The edges of 1980-06, of 1980-06/09 or of 1980-12/1981-02."""
    first, _, last = said.partition("/")
    start, end = np.datetime64(first), np.datetime64(first[: len(first) - len(last)] + last)
    if end < start:
        raise ValueError(said)
    unit, _ = np.datetime_data(end.dtype)
    return _seconds(start), _seconds(end + np.array(1, f"timedelta64[{unit}]"))


def _seconds(date: np.datetime64) -> int:
    return int(date.astype("M8[s]").astype(np.int64))


def _lead(path: str, starts: Floats, bounds: Floats) -> dict[str, Array]:
    """The one lead of all starts, in months where days would differ with the leap years."""
    times = np.column_stack([starts, bounds]).astype("M8[s]")
    in_months = (times == times.astype("M8[M]")).all()
    counts = times.astype("M8[M]" if in_months else "M8[s]").astype(np.int64)
    spans = np.unique(counts[:, 1:] - counts[:, :1], axis=0).astype(float)
    if len(spans) > 1:
        raise StrandlineError(f"{path} holds several leads. Write a file for each.")
    about = {"units": "months" if in_months else "seconds", "bounds": "lead_bnds"}
    return {"lead": (("lead",), spans[:, 0], about), "lead_bnds": (("lead", "bnds"), spans, {})}

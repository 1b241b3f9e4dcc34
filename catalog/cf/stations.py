"""The ids and attributes that a file gives its stations."""

import re
from typing import Any

import numpy as np

from strandline.catalog.cf.lookup import read_along, square_metres_in, text
from strandline.catalog.cf.sample_depths import is_depth
from strandline.catalog.io.raw import RawFile, RawVariable
from strandline.catalog.records import Places
from strandline.catalog.space import Floats

_STATION = (
    r"n?_?(station|site|gauge|(sub)?basin|catchment|[hg]ru|stn|tower|buoy|location|reach"
    r"|seg(ment)?|river|lake|outlet|data)s?"
)
_ID = re.compile(rf"{_STATION}_?(id|code|no|number)s?|id|rivid|feature_id|grdc_no")
_NAME = re.compile(rf"{_STATION}(_?names?)?")
_ID_ATTRIBUTES = ("site_code", "site_id", "station_id", "station_code", "sitename")
_FILE_ATTRIBUTES = ("igbp", "igbp_veg_short", "pft", "koppen", "utc_offset", "drainage_area")
_ALIASES = {
    "igbp_veg_short": "igbp", "area": "drainage_area", "catchment_area": "drainage_area",
    "uparea": "drainage_area", "basin_area": "drainage_area", "upstream_area": "drainage_area",
}  # fmt: skip


def attribute_name(name: str) -> str:
    return _ALIASES.get(name.lower(), name.lower())


def is_station_dim(raw: RawFile, dim: str) -> bool:
    named = bool(_NAME.fullmatch(dim.lower()) or _ID.fullmatch(dim.lower()))
    ids = _id_variable(raw, dim)
    return named or bool(ids and ("cf_role" in ids.attrs or ids.name != dim))


def _id_variable(raw: RawFile, dim: str | None) -> RawVariable | None:
    def rank(variable: RawVariable) -> tuple[bool, ...]:
        name, is_text = variable.name.lower(), variable.dtype == "str"
        return (
            text(variable, "cf_role") == "timeseries_id",
            bool(_ID.fullmatch(name)),
            is_text and name == dim,
            is_text and bool(_NAME.fullmatch(name)),
            name == dim and bool(_NAME.fullmatch(name)),
        )

    along = [v for v in raw.variables.values() if v.dims == ((dim,) if dim else ())]
    return max((variable for variable in along if any(rank(variable))), key=rank, default=None)


def stations_along(raw: RawFile, dim: str | None, lat: Floats | None, lon: Floats | None) -> Places:
    """The stations of a dimension, or the one station of a file that has no such dimension."""
    dims = [dim] if dim else []
    along = [variable for variable in raw.variables.values() if dim and dim in variable.dims]
    count = along[0].shape[along[0].dims.index(dim)] if dim else 1
    by_lower_case = {name.lower(): value for name, value in raw.attrs.items()}
    attributes: dict[str, list[Any]] = {
        attribute_name(name): [by_lower_case[name]] * count
        for name in _FILE_ATTRIBUTES
        if name in by_lower_case
    }
    id_variable = _id_variable(raw, dim) or (_id_variable(raw, None) if count == 1 else None)
    for variable in raw.variables.values():
        is_attribute = variable.dims == (dim,) or (
            count == 1 and variable.name.lower() in _FILE_ATTRIBUTES and set(variable.shape) <= {1}
        )
        name = attribute_name(variable.name)
        if is_attribute and variable is not id_variable and name not in ("lat", "lon"):
            values = read_along(raw, variable, dims).ravel()
            if name == "drainage_area" and variable.dtype != "str":
                size = square_metres_in(text(variable, "units") or "km2")
                values = values * ((size or np.nan) / 1e6)
            if name == "depth" and variable.dtype != "str" and not is_depth(variable):
                name = "water_depth"  # "depth" is that of the sensor
            attributes[name] = values.tolist()
    if lat is not None and lon is not None:
        attributes |= {"lat": lat.tolist(), "lon": lon.tolist()}
    ids = None
    if id_variable:
        ids = [as_id(value) for value in raw.read(id_variable.name).ravel().tolist()]
    elif count == 1:
        named = [by_lower_case[name] for name in _ID_ATTRIBUTES if name in by_lower_case]
        # ARM's site_id is a whole region, in which each station is a facility: sgp and E13.
        facility = str(by_lower_case.get("facility_id", "")).partition(":")[0].strip()
        ids = [as_id(named[0]) + facility] if named else None
    return Places("stations", dims, [count] * len(dims), ids=ids, attributes=attributes)


def as_id(value: object) -> str:
    is_whole = isinstance(value, float) and np.isfinite(value) and value.is_integer()
    return f"{value:.0f}" if is_whole else str(value).strip()

"""Samples that each have a time and a place, in any of CF's layouts for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.cf.lookup import metres_in, text
from strandline.catalog.cf.time_units import calendar_named, decode_times
from strandline.catalog.io.raw import MOVING_FEATURES, RawFile, RawVariable
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

_NAMES = {
    "time": ("time", "juld", "datetime", "date"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon"),
    "depth": ("depth", "deph", "z"),
    "sea_water_pressure": ("pres",),
}
PUBLISHED_MARK = "obs_basis_version"  # an attribute of OceanBench's daily stores
_DECIBARS = ("dbar", "decibar", "decibars")
_BLOCK_SAMPLES = 500_000

Block = tuple[int, int]  # its first row, and the one after its last


class Coordinates(NamedTuple):
    """Of each sample. Any may be NaN."""

    time: Floats
    lat: Floats
    lon: Floats
    depth: Floats


@dataclass(frozen=True, eq=False)
class Points:
    """A file's samples, flattened, and read in blocks along the first of `dims`."""

    raw: RawFile
    time: RawVariable
    lat: RawVariable
    lon: RawVariable
    vertical: RawVariable | None
    dims: tuple[str, ...]

    @cached_property
    def sizes(self) -> dict[str, int]:
        variables = self.raw.variables.values()
        return {dim: size for v in variables for dim, size in zip(v.dims, v.shape, strict=True)}

    @property
    def measured(self) -> dict[str, RawVariable]:
        placing = [v.name for v in (self.time, self.lat, self.lon, self.vertical) if v]
        return {
            name: variable
            for name, variable in self.raw.variables.items()
            if variable.dims == self.dims
            and name not in placing
            and variable.dtype != "str"
            and name not in self.dims
            and not variable.attrs.keys() & {"cf_role", "instance_dimension"}
        }

    def blocks(self) -> list[Block]:
        first, *others = (self.sizes[dim] for dim in self.dims)
        step = max(1, _BLOCK_SAMPLES // max(1, int(np.prod(others))))
        edges = np.unique(
            [*np.ravel(self.raw.attrs.get("block_starts", np.r_[:first:step])), first]
        )
        return list(zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True))

    def shape(self, block: Block) -> tuple[int, ...]:
        return (block[1] - block[0], *(self.sizes[dim] for dim in self.dims[1:]))

    def coordinates(self, block: Block) -> Coordinates:
        time = self.spread(self.time, block, seconds_of)
        lat, lon = (self.spread(axis, block) for axis in (self.lat, self.lon))
        if self.vertical is None:
            return Coordinates(time, lat, lon, np.broadcast_to(0.0, time.shape))
        return Coordinates(time, lat, lon, self._depths(self.vertical, block, lat))

    def values(self, name: str, block: Block) -> Floats:
        return self.spread(self.raw.variables[name], block)

    def _depths(self, vertical: RawVariable, block: Block, lat: Floats) -> Floats:
        values = self.spread(vertical, block)
        units = str(vertical.attrs.get("units", "")).lower()
        if units in _DECIBARS:
            return depth_at(values, lat)
        metres = metres_in(units)
        if not metres:
            raise StrandlineError(
                f"{self.raw.path}: {vertical.name} has the units {units!r}. Give it m or dbar."
            )
        factor = metres * (-1 if text(vertical, "positive").lower() == "up" else 1)
        return values if factor == 1 else values * factor

    def spread(self, variable: RawVariable, block: Block, decode: Any = None) -> Floats:
        """A variable's value at each sample of a block."""
        rows = slice(*block)
        index = tuple(rows if dim == self.dims[0] else slice(None) for dim in variable.dims)
        values = self.raw.read(variable.name, index)
        values = decode(self.raw.path, variable, values) if decode else values
        if not set(variable.dims) <= set(self.dims):
            values, dims = values[owners(self.raw, variable.dims[0])[rows]], self.dims[:1]
        else:
            dims = variable.dims
        order = sorted(range(len(dims)), key=lambda axis: self.dims.index(dims[axis]))
        picks = tuple(slice(None) if dim in dims else None for dim in self.dims)
        spread = np.broadcast_to(values.transpose(order)[picks], self.shape(block))
        return spread.ravel().astype(np.float64, copy=False)


def find_points(raw: RawFile) -> Points | None:
    """None for a grid or for stations."""
    feature = str(raw.attrs.get("featureType", "")).lower()
    time, lat, lon = (_named(raw, name) for name in ("time", "latitude", "longitude"))
    if not (time and lat and lon) or lat.dims != lon.dims or feature.startswith("timeseries"):
        return None
    is_declared = feature in MOVING_FEATURES or PUBLISHED_MARK in raw.attrs
    if not is_declared and (not lat.dims or time.dims != lat.dims):
        return None
    dims = tuple(dict.fromkeys(lat.dims + time.dims))
    if len(dims) == 1 and (link := ragged_link(raw, dims[0])):
        dims = (link.attrs.get("sample_dimension", link.dims[0]),)
    vertical = _named(raw, "depth") or _named(raw, "sea_water_pressure")
    if vertical:
        dims = tuple(dict.fromkeys(dims + vertical.dims))
    # The data may order the dimensions in another way than their coordinates do.
    placing = (time, lat, lon, vertical)
    like = (v.dims for v in raw.variables.values() if v not in placing and set(v.dims) == set(dims))
    dims = next(like, dims)
    along = [v for v in (lat, lon, vertical) if v and v.dims == lat.dims]
    if not dims or not (is_declared or any(_varies(raw, variable) for variable in along)):
        return None
    return Points(raw, time, lat, lon, vertical, dims)


def depth_at(pressure: Floats, lat: Floats) -> Floats:
    import gsw

    return -gsw.z_from_p(pressure, lat)


def seconds_of(path: str, variable: RawVariable, values: NDArray[Any]) -> Floats:
    """UTC seconds since 1970, with NaN where there is no time."""
    calendar = str(variable.attrs.get("calendar", "standard"))
    is_text = values.dtype.kind == "U"
    is_given = (values != "") & (values != "NaT") if is_text else np.isfinite(values)
    seconds = np.full(values.shape, np.nan)
    given = values if is_given.all() else values[is_given]
    try:
        if calendar_named(calendar) != "standard":
            raise StrandlineError(f"observations need real dates, not the calendar {calendar}.")
        if is_text and not _has_offsets(given):
            times = np.strings.rstrip(given, "Z").astype("datetime64[s]").astype(np.int64)
        else:
            times = decode_times(given, str(variable.attrs.get("units", "")), calendar)
    except (StrandlineError, ValueError) as error:
        raise StrandlineError(f"{path}, {variable.name}: {error}") from error
    seconds[is_given] = times.ravel()
    return seconds


def _has_offsets(texts: NDArray[np.str_]) -> bool:
    return any((np.strings.find(texts, sign, 10) >= 0).any() for sign in "+-")


def _named(raw: RawFile, standard_name: str) -> RawVariable | None:
    def rank(variable: RawVariable) -> tuple[bool, ...]:
        is_standard = variable.attrs.get("standard_name") == standard_name
        return is_standard, *(variable.name.lower() == name for name in _NAMES[standard_name])

    return max((v for v in raw.variables.values() if any(rank(v))), key=rank, default=None)


def _varies(raw: RawFile, variable: RawVariable) -> bool:
    values = raw.read(variable.name)
    return bool((values > np.fmin.reduce(values, None, initial=np.inf)).any())


def ragged_link(raw: RawFile, dim: str) -> RawVariable | None:
    """The variable that ties samples to the profiles or trajectories along a dimension."""
    for variable in raw.variables.values():
        is_count = variable.dims == (dim,) and "sample_dimension" in variable.attrs
        if is_count or variable.attrs.get("instance_dimension") == dim:
            return variable
    return None


def owners(raw: RawFile, dim: str) -> NDArray[np.int64]:
    """In a ragged array, the profile or trajectory of each sample."""
    link = ragged_link(raw, dim)
    numbers = raw.read(link.name) if link else np.array([np.nan])
    if link and "sample_dimension" in link.attrs:
        return np.repeat(np.arange(len(numbers)), np.nan_to_num(numbers).astype(np.int64))
    if not (numbers >= 0).all():
        raise StrandlineError(f"{raw.path} does not say which {dim} each sample belongs to.")
    return numbers.astype(np.int64)

"""A dataset as lazy xarray data."""

from collections.abc import Sequence
from typing import Any

import cftime
import dask
import dask.array as da
import numpy as np
import xarray as xr

from strandline.catalog.calendars import Ints
from strandline.catalog.dataset import Dataset
from strandline.catalog.field import Field, Observations, Part
from strandline.catalog.space import Floats, Grid, Space, Stations

_VALUES_IN_A_BLOCK = 16_000_000


def to_xarray(dataset: Dataset) -> xr.Dataset:
    """The finest stream of each variable. One whose axes differ from the first's gets its own."""
    if dataset.kind == "observations":
        tables = [_rows(dataset.observations(id_)) for id_ in dataset.variables]
        return xr.concat(tables, "obs", data_vars="all")
    merged = xr.Dataset(attrs={"title": dataset.label})
    for id_ in dataset.variables:
        array = _array(dataset.fields(id_)[0])
        own = {
            dim
            for name, coordinate in array.coords.items()
            if name in merged.coords and not coordinate.variable.equals(merged[name].variable)
            for dim in coordinate.dims
        }
        moved = own | {name for name, c in array.coords.items() if own & set(c.dims)}
        merged[id_] = array.rename({name: f"{name}_{id_}" for name in moved})
    return merged


def place_shape(space: Space) -> tuple[int, ...]:
    return (None if isinstance(space, Stations) else space.shape) or (space.size,)


def place_coordinates(space: Space) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The dimensions of `place_shape`, and their CF coordinates."""
    north = {"standard_name": "latitude", "units": "degrees_north"}
    east = {"standard_name": "longitude", "units": "degrees_east"}
    if isinstance(space, Grid):
        return ("lat", "lon"), {"lat": ("lat", space.lat, north), "lon": ("lon", space.lon, east)}
    shape, coords = place_shape(space), dict[str, Any]()
    dims: tuple[str, ...] = ("y", "x") if shape[1:] else ("cell",)
    if isinstance(space, Stations):
        dims = ("station",)
        coords["station"] = dims, list(space.ids), {"cf_role": "timeseries_id"}
    coords["lat"] = dims, space.lat.reshape(shape), north
    coords["lon"] = dims, space.lon.reshape(shape), east
    return dims, coords


def _dates(times: Ints, calendar: str) -> Any:
    if calendar == "standard":
        return times.astype("datetime64[s]")
    return cftime.num2date(times, "seconds since 1970-01-01", calendar)


def _attributes(source: Field | Observations) -> dict[str, str]:
    return {"long_name": source.variable.title, "units": source.variable.unit}


def _rows(source: Observations) -> xr.Dataset:
    rows = source.read(source.start, source.end)
    coords = {"time": _dates(rows.time, "standard"), "lat": rows.lat, "lon": rows.lon}
    return xr.Dataset(
        {source.variable.id: ("obs", rows.value, _attributes(source))},
        {name: ("obs", values) for name, values in (coords | {"depth": rows.depth}).items()},
    )


def _array(field: Field) -> xr.DataArray:
    calendar, starts = field.parts[0].time.calendar, sorted({p.issued or 0 for p in field.parts})
    axes = {(part.time, part.issued or 0) for part in field.parts}
    times = np.unique(np.concatenate([time.start - issued for time, issued in axes]))
    data = da.stack(
        [
            da.stack([_of_start(field, issued, times, member) for member in range(field.members)])
            for issued in starts
        ]
    )
    space = field.space
    coords: dict[str, Any] = {"start": _dates(np.array(starts), calendar)}
    step = "lead" if field.is_forecast else "time"
    coords[step] = times.astype("timedelta64[s]") if field.is_forecast else _dates(times, calendar)
    if field.depths is not None and not field.local_depths:
        coords["depth"] = "depth", field.depths, {"units": "m", "positive": "down"}
    place, positions = place_coordinates(space)
    coords |= positions
    data = data.reshape(*data.shape[:-1], *place_shape(space))
    dims = "start", "member", step, "depth", *place
    absent = {
        "start": not field.is_forecast,
        "member": field.members == 1,
        "time": field.parts[0].time.kind == "constant",
        "depth": field.depths is None,
    }
    array = xr.DataArray(data, coords, dims, attrs=_attributes(field))
    array = array.isel({dim: 0 for dim, is_absent in absent.items() if is_absent}, drop=True)
    if field.local_depths:
        array = array.rename(depth="level")
        down = {"units": "m", "positive": "down"}
        array.coords[f"depth_{field.variable.id}"] = (
            array.dims,
            _array(field.local_depths).data,
            down,
        )
    return array


def _of_start(field: Field, issued: int, times: Ints, member: int) -> da.Array:
    parts = [part for part in field.parts if (part.issued or 0) == issued]
    levels = 1 if field.depths is None else field.depths.size
    stride = max(1, _VALUES_IN_A_BLOCK // (levels * field.space.size))
    blocks = []
    for first in range(0, times.size, stride):
        wanted = times[first : first + stride] + issued
        shape = wanted.size, levels, field.space.size
        block = dask.delayed(_Block(parts, wanted, shape, member), pure=False)()
        blocks.append(da.from_delayed(block, shape, np.float64))
    return da.concatenate(blocks)


class _Block:
    """A callable, since Dask would take the parts apart if they were arguments."""

    def __init__(self, parts: Sequence[Part], times: Ints, shape: tuple[int, ...], member: int):
        self.parts, self.times, self.shape, self.member = parts, times, shape, member

    def __call__(self) -> Floats:
        values = np.full(self.shape, np.nan)
        for part in self.parts:
            steps = np.arange(
                *np.searchsorted(part.time.start, [self.times[0], self.times[-1] + 1])
            )
            if steps.size:
                points = np.arange(self.shape[2]) if part.points is None else part.points
                rows = np.searchsorted(self.times, part.time.start[steps])
                target = np.ix_(rows, np.arange(self.shape[1]), points)
                values[target] = part.read(steps, member=self.member).converted()
        return values

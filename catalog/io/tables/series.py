"""A long or wide table of stations, as CF time series: [time, station]."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.io.base import select
from strandline.catalog.io.memory import Array, Deferred, MemoryFile
from strandline.catalog.io.tables.places import (
    POSITIONS,
    attribute_columns,
    attribute_in,
    degrees_in,
    ids_in,
)
from strandline.catalog.io.tables.roles import find, split_heading
from strandline.catalog.io.tables.table import Column, Table, distinct
from strandline.catalog.io.tables.times import RowTimes
from strandline.catalog.sources.networks import Network, tower_attributes
from strandline.catalog.space import Floats, wrap_longitude
from strandline.common.errors import StrandlineError

MAX_CELLS = 100_000_000  # times by stations, in one table


@dataclass
class Series:
    """Gathers the arrays of a table's file."""

    table: Table
    times: RowTimes
    network: Network
    arrays: dict[str, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        start, end = self.times.start, self.times.end
        starts, first, self.step_of_row = np.unique(start, return_index=True, return_inverse=True)
        self.steps = len(starts)
        about = {
            "standard_name": "time",
            "units": self.times.units,
            "calendar": "proleptic_gregorian",
        }
        if end is not None:
            if (differs := end != end[first][self.step_of_row]).any():
                cause = "its step is not as long as another that starts then. Split the table."
                raise self.table.fault(np.argmax(differs), cause)
            self.arrays["time_bnds"] = (("time", "bnds"), np.column_stack([starts, end[first]]), {})
            about["bounds"] = "time_bnds"
        self.arrays["time"] = (("time",), starts, about)
        lengths = np.diff(starts) if end is None else end - start
        self._step = int(np.median(lengths)) if lengths.size else 0

    def describe_stations(self, name: str, values: NDArray[Any]) -> None:
        about = {"id": {"cf_role": "timeseries_id"}, "drainage_area": {"units": "km2"}, **POSITIONS}
        key = "station_id" if name == "id" else name
        self.arrays[key] = (("station",), values, about.get(name, {}))

    def add_variable(
        self,
        name: str,
        attrs: Mapping[str, Any],
        sizes: Mapping[str, int],
        load: Callable[[], Floats],
    ) -> None:
        shape = (self.steps, *sizes.values())
        if np.prod(shape, dtype=float) > MAX_CELLS:
            raise StrandlineError(
                f"{self.table.path} has {self.steps:,} times at {sizes['station']:,} stations, "
                f"over {MAX_CELLS:,} cells. Split it by station, or give --set layout=moving."
            )
        loaded = cache(load)
        values = Deferred(shape, lambda index: select(loaded().reshape(shape), index).copy())
        known = tower_attributes(name, self._step) if self.network.is_tower else {}
        about = {**known, **attrs} | ({"coordinates": "depth"} if "depth" in self.arrays else {})
        self.arrays.setdefault(name, (("time", *sizes), values, about))

    def file(self) -> MemoryFile:
        if "station_id" not in self.arrays:
            for name, value in self.network.station.items():
                self.describe_stations(name, np.array([value]))
        attrs = {**self.table.attrs, **self.network.attrs, "featureType": "timeSeries"}
        is_local = self.network.is_tower or self.times.is_local
        if is_local and self.times.is_subdaily and not self.times.has_zone:
            attrs["local_time"] = 1
        return MemoryFile(self.table.path, attrs, self.arrays)


def wide_series(series: Series, columns: list[Column]) -> MemoryFile:
    table, columns = series.table, [column for column in columns if column.kind == "number"]
    units = {column.attrs.get("units", "") for column in columns}
    if len(units) != 1:
        raise StrandlineError(
            f"{table.path}: a wide table needs a column of numbers per station, all in one unit."
        )

    def load() -> Floats:
        table.prefetch(columns)
        place = partial(_placed, series, series.step_of_row, series.steps, None)
        return np.column_stack([place(column) for column in columns])

    series.describe_stations("id", np.array([column.name for column in columns]))
    series.add_variable("value", columns[0].attrs, {"station": len(columns)}, load)
    return series.file()


def long_series(series: Series, roles: dict[str, Column], others: list[Column]) -> MemoryFile:
    table = series.table
    station_of_row = _identify_stations(series, roles)
    stations = int(station_of_row.max()) + 1
    for role, column in attribute_columns(table).items():
        if column not in others:  # a zone that has been applied
            continue
        values = _per_station(attribute_in(table, role, column), station_of_row)
        if isinstance(values, np.ndarray):
            series.describe_stations(role, values)
            others = [other for other in others if other != column]
        elif role == "utc_offset":
            raise table.fault(values, f"{column.name} changes. Write standard time, or UTC.")
        elif role == "igbp":
            raise table.fault(values, f"the station's {column.name} changes. Give it one class.")

    names, value, unit, depth = (
        find(table, role) for role in ("variable", "value", "unit", "depth")
    )
    sizes, cell_of_row = {"station": stations}, series.step_of_row * stations + station_of_row
    has_repeats = len(np.unique(cell_of_row)) < len(table)
    if depth and has_repeats and np.isfinite(depths := table.numbers(depth)).all():
        levels, level_of_row = np.unique(depths, return_inverse=True)
        series.arrays["depth"] = (("depth",), levels, {**depth.attrs, "standard_name": "depth"})
        sizes = {"depth": len(levels), "station": stations}
        cell_of_row = (series.step_of_row * len(levels) + level_of_row) * stations + station_of_row
    elif depth and depth.kind == "number":
        sensors = _per_station(table.numbers(depth), station_of_row)
        if isinstance(sensors, np.ndarray):
            series.arrays["depth"] = (("station",), sensors, depth.attrs)
            others = [other for other in others if other != depth]
    place = partial(_placed, series, cell_of_row, series.steps * int(np.prod(list(sizes.values()))))

    if value and (names or unit):  # a row per value
        labels, label_of_row = distinct(table.texts(names)) if names else ([value.name], 0)
        for code, label in enumerate(labels):
            rows = np.flatnonzero(np.broadcast_to(label_of_row, len(table)) == code)
            name, given = split_heading(label)
            units = set(table.texts(unit)[rows].tolist()) - {""} if unit else {given} - {""}
            if len(units) > 1:
                raise StrandlineError(
                    f"{table.path} gives {name} in {sorted(units)}. Use one unit."
                )
            attrs = {"units": units.pop()} if units else value.attrs
            series.add_variable(name, attrs, sizes, partial(place, rows, value))
    else:
        for column in others:
            if column.kind == "number":
                series.add_variable(column.name, column.attrs, sizes, partial(place, None, column))
    return series.file()


def _identify_stations(series: Series, roles: dict[str, Column]) -> Ints:
    """Each row's station. Without ids, each position is one."""
    table = series.table
    degrees = {role: degrees_in(table, roles[role], role) for role in POSITIONS if role in roles}
    if degrees:
        degrees["lon"] = wrap_longitude(degrees["lon"]).round(10)
    station_of_row = np.zeros(len(table), np.int64)
    if "station" in roles:
        ids, station_of_row = ids_in(table, roles["station"])
        series.describe_stations("id", np.array(ids))
    elif degrees:
        positions = degrees["lat"] + 1j * degrees["lon"]
        places, codes = np.unique(positions, return_inverse=True)
        if np.isfinite(places).sum() > 1:
            if (is_blank := np.isnan(positions)).any():
                raise table.fault(np.argmax(is_blank), "the row has no position or station id.")
            station_of_row = codes
            series.describe_stations("id", np.array([f"{p.real:.8g},{p.imag:.8g}" for p in places]))
    for role, column in degrees.items():
        values = _per_station(column, station_of_row)
        if not isinstance(values, np.ndarray):
            raise table.fault(
                values,
                f"the station's {roles[role].name} changes. Give it one position, or if it "
                "travels, --set layout=moving.",
            )
        series.describe_stations(role, values)
    return station_of_row


def _per_station(values: NDArray[Any], station_of_row: Ints) -> NDArray[Any] | int:
    """Each station's one value, or else the first row that contradicts another."""
    is_text = values.dtype.kind == "U"
    rows = np.flatnonzero(values != "" if is_text else ~np.isnan(values))
    result = np.full(station_of_row.max() + 1, "" if is_text else np.nan, values.dtype)
    result[station_of_row[rows[::-1]]] = values[rows[::-1]]
    differs = result[station_of_row[rows]] != values[rows]
    return int(rows[np.argmax(differs)]) if differs.any() else result


def _placed(
    series: Series, cell_of_row: Ints, cells: int, rows: Ints | None, column: Column
) -> Floats:
    """A column's values in their cells. A cell may be repeated, but not contradicted."""
    table, derive = series.table, series.network.derived.get(column.name)
    values = derive() if derive else table.numbers(column)
    rows = np.flatnonzero(~np.isnan(values)) if rows is None else rows[~np.isnan(values[rows])]
    result = np.full(cells, np.nan)
    result[cell_of_row[rows]] = values[rows]
    if (differs := result[cell_of_row[rows]] != values[rows]).any():
        row = rows[np.argmax(differs)]
        other = rows[cell_of_row[rows] == cell_of_row[row]][-1]
        raise table.fault(
            row,
            f"{column.name} is {values[row]:g}, but {values[other]:g} for the same station and "
            f"time on {table.where(other)}. Remove one, or give --set station_column=NAME.",
        )
    return result

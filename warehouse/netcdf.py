"""Write one run's metrics by cell or station as CF NetCDF."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import netCDF4
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.common.version import VERSION
from strandline.warehouse.aggregate import metric_columns, metrics_of
from strandline.warehouse.storage.store import Warehouse
from strandline.warehouse.tabular import as_frame

AXES = {
    "lat": ("height", {"standard_name": "latitude", "units": "degrees_north"}),
    "lon": ("width", {"standard_name": "longitude", "units": "degrees_east"}),
}
RECORDED = (
    "run_id", "model", "version", "reference", "reference_version", "variable", "protocol",
    "period_start", "period_end", "step", "grid", "region", "weights",
)  # fmt: skip
SLACK = 1e-2  # of a cell; coordinates may have been single precision


class Axis(NamedTuple):
    centres: NDArray[Any]
    extents: NDArray[Any]
    of_row: NDArray[Any]


def write_netcdf(warehouse: Warehouse, run: Mapping[str, Any], path: Path) -> None:
    metrics = metrics_of("points")
    rows = as_frame(
        warehouse.query(f"""
            SELECT layer, depth, lead_day, station, lat, lon, height, width, area,
                {metric_columns(metrics)}
            FROM ({warehouse.source("points", [run["run_id"]])}) ORDER BY depth, layer, lead_day""")
    )
    if rows.empty:
        raise StrandlineError(
            f"Run {run['run_id']} holds no cells or stations. If it was pruned, "
            "`strandline evaluate --force` brings them back."
        )
    units = {"variable": run["unit"], "squared": f"({run['unit']})2", "percent": "percent"}
    with staged(path) as draft, netCDF4.Dataset(draft, "w") as file:
        file.setncatts(
            {name: str(run[name]) for name in RECORDED if run[name]}
            | {
                "Conventions": "CF-1.11",
                "title": f"{run['title']}: {run['model']} against {run['reference']}",
                "source": f"Strandline {VERSION}",
                "history": f"{run['created_at']:%Y-%m-%dT%H:%M:%SZ} {run['command']}",
            }
        )
        levels, level_names = _write_levels(file, rows)
        places, place_names = _write_places(file, rows)
        shared = {"coordinates": names} if (names := " ".join(level_names + place_names)) else {}
        if rows["area"].notna().any():
            _write_field(file, "area", rows["area"], places, standard_name="cell_area", units="m2")
            shared["cell_measures"] = "area: area"
        for metric in metrics:
            if rows[metric.id].notna().any():
                _write_field(
                    file, metric.id, rows[metric.id], levels | places, long_name=metric.title,
                    units=units.get(metric.unit, "1"), comment=metric.formula, **shared,
                )  # fmt: skip


def _write_levels(file: Any, rows: pd.DataFrame) -> tuple[dict[str, NDArray[Any]], list[str]]:
    """Each row's index along each dimension, and the names of auxiliary coordinates."""
    indexes, names = {}, []
    if rows["lead_day"].notna().any():
        indexes["lead_day"], days = pd.factorize(rows["lead_day"], sort=True)
        _coordinate(file, "lead_day", "lead_day", days.to_numpy("i4"), long_name="Forecast day")
    if rows["layer"].notna().any():
        indexes["layer"], layers = pd.factorize(rows["layer"])
        _coordinate(file, "layer_name", "layer", layers.to_numpy(object), long_name="Layer")
        names.append("layer_name")
        depths = rows.groupby("layer", sort=False)["depth"].median().to_numpy(float)
        if np.isfinite(depths).all():
            _coordinate(
                file, "depth", "layer", depths, standard_name="depth", units="m", positive="down"
            )
            names.append("depth")
    return indexes, names


def _write_places(file: Any, rows: pd.DataFrame) -> tuple[dict[str, NDArray[Any]], list[str]]:
    """A latitude-longitude grid where the cells form one, else a list of places."""
    axes = {
        name: _axis(rows[name].to_numpy(float), rows[extent].to_numpy(float))
        for name, (extent, _) in AXES.items()
    }
    lattice = {name: axis for name, axis in axes.items() if axis}
    if len(lattice) == len(AXES) and rows["station"].isna().all():
        file.createDimension("bounds", 2)
        for name, axis in lattice.items():
            _coordinate(file, name, name, axis.centres, bounds=f"{name}_bounds", **AXES[name][1])
            edges = axis.centres[:, None] + axis.extents[:, None] * [-0.5, 0.5]
            edges = edges.clip(-90, 90) if name == "lat" else edges
            file.createVariable(f"{name}_bounds", "f8", (name, "bounds"))[:] = edges
        return {name: axis.of_row for name, axis in lattice.items()}, []
    keys = ["station", "lat", "lon"]
    index = rows.groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
    places = rows.iloc[np.unique(index, return_index=True)[1]]
    dimension, names = ("station" if places["station"].notna().any() else "cell"), list(AXES)
    for name, (_, attributes) in AXES.items():
        _coordinate(file, name, dimension, places[name].to_numpy(float), **attributes)
    if dimension == "station":
        ids = places["station"].to_numpy(object)
        _coordinate(file, "station_id", dimension, ids, standard_name="platform_id")
        names.append("station_id")
    return {dimension: index}, names


def _axis(positions: NDArray[Any], extents: NDArray[Any]) -> Axis | None:
    """The axis of cells that do not overlap. An even one gets back its rows that held no pairs."""
    centres, first, index = np.unique(positions, return_index=True, return_inverse=True)
    extents = extents[first]
    room = np.diff(centres) >= np.minimum(extents[1:], extents[:-1]) * (1 - SLACK)
    if not (extents > 0).all() or not room.all():
        return None
    slots = (
        np.rint(np.concatenate([[0], np.diff(centres)]) / np.median(extents)).astype(int).cumsum()
    )
    even = np.linspace(centres[0], centres[-1], slots[-1] + 1)
    if np.abs(even[slots] - centres).max() > SLACK * extents.min():
        return Axis(centres, extents, index)
    widths = np.full(even.size, np.median(extents))
    even[slots], widths[slots] = centres, extents
    return Axis(even, widths, slots[index])


def _coordinate(
    file: Any, name: str, dimension: str, values: NDArray[Any], **attributes: str
) -> None:
    if dimension not in file.dimensions:
        file.createDimension(dimension, len(values))
    variable = file.createVariable(name, str if values.dtype == object else values.dtype, dimension)
    variable.setncatts(attributes)
    variable[:] = values


def _write_field(
    file: Any, name: str, column: pd.Series, indexes: Mapping[str, NDArray[Any]], **attributes: str
) -> None:
    values = np.full([len(file.dimensions[dimension]) for dimension in indexes], np.nan)
    values[tuple(indexes.values())] = column.to_numpy(float)
    variable = file.createVariable(
        name, "f8", tuple(indexes), zlib=True, complevel=1, fill_value=np.nan
    )
    variable.setncatts(attributes)
    variable[:] = values

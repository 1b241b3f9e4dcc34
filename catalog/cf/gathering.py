"""CF's compression by gathering: a vector of indexes into a grid."""

import numpy as np

from strandline.catalog.cf.grids import cell_weights, grid_axes, mesh_cells
from strandline.catalog.cf.lookup import Unusable, read_bounds, read_floats, text
from strandline.catalog.cf.positions import is_axis
from strandline.catalog.io.raw import RawFile, RawVariable
from strandline.catalog.space import Floats

Axes = tuple[RawVariable, RawVariable]


def gathered_axes(raw: RawFile, index: RawVariable) -> Axes | None:
    """The latitude and longitude, if the index counts through just those."""
    names = text(index, "compress").split()
    axes = [axis for axis in map(raw.variables.get, names) if axis and axis.dims == (axis.name,)]
    lat, lon = ([a for a in axes if is_axis(a, name)] for name in ("latitude", "longitude"))
    return (lat[0], lon[0]) if lat and lon and len(names) == 2 else None


def gathered_cells(
    raw: RawFile, index: RawVariable, axes: Axes, measures: str
) -> dict[str, Floats]:
    """The listed cells, with the bounds and weights that they have in the whole grid."""
    names = text(index, "compress").split()
    lat, lon = (read_floats(raw, axis, axis.dims) for axis in axes)
    listed = raw.read(index.name)
    if not ((listed >= 0) & (listed < lat.size * lon.size)).all():
        raise Unusable(f"its {index.name} points outside the grid: it must count from 0.")
    taken = np.divmod(listed.astype(np.int64), raw.variables[names[1]].shape[0])
    row, column = (taken[names.index(axis.name)] for axis in axes)
    grid, rows, columns = grid_axes(lat, lon, *(read_bounds(raw, axis, axis.dims) for axis in axes))
    lat_bounds = np.empty((lat.size, 2))
    lat_bounds[rows] = grid["lat_bounds"]
    lon_bounds = np.empty((lon.size, 2))
    lon_bounds[:] = grid["lon_bounds"][lon[columns].argmin()]  # for a column that repeats it
    lon_bounds[columns] = grid["lon_bounds"]
    cells = mesh_cells(lat[row], lon[column], lat_bounds[row], lon_bounds[column])
    weights = cell_weights(raw, [axis.name for axis in axes], measures)
    return cells | {name: values[row, column] for name, values in weights.items()}

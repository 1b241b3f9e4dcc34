"""The static datasets of ocean scoring: the mask, its coasts, and the sea level's datum."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid, Space, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.forecast.grids import spacing
from strandline.evaluator.forecast.planning import HEIGHT, TOPOGRAPHY
from strandline.evaluator.matching.space import containing_cells, space_map
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.ocean.lattice import locate_all

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset

Flags = NDArray[np.bool_]
_FIRST = np.zeros(1, np.int64)
_EDGE_DECIMALS = 4  # so that an observation at 10.25 is on the edge stored as 10.250001


def static_field(dataset: Dataset, *variables: str) -> Field:
    """The first of these variables that a static dataset has, or else its only one."""
    held = [name for name in variables if name in dataset.variables] or list(dataset.variables)
    field = dataset.fields(held[0])[0]
    is_fixed = len(field.parts) == 1 == len(field.parts[0].time)
    if (held[0] not in variables and len(held) > 1) or not is_fixed:
        raise StrandlineError(
            f"{field.dataset} must hold one fixed map of {variables[0]}. Ingest it again with "
            f"--role static --variable {variables[0]}=NAME."
        )
    return field


def topography_on(dataset: Dataset, space: Space) -> Floats:
    """The mean dynamic topography at a model's points: bilinear if its grid is another."""
    field = static_field(dataset, TOPOGRAPHY, HEIGHT)
    if isinstance(space, Stations) or isinstance(field.space, Stations):
        raise StrandlineError(f"The topography {field.dataset} and the model must be on grids.")
    method = "bilinear" if isinstance(field.space, Grid) else "nearest"
    values = field.parts[0].read(_FIRST).converted()[0]
    return space_map(field.space, space, method, 1).apply(values)[0]


@dataclass(frozen=True, eq=False)
class Mask:
    """Where the ocean is, at one depth or several."""

    grid: Grid
    depths: Floats
    wet: Flags  # [level, row, column]

    @classmethod
    def read(cls, dataset: Dataset) -> Mask:
        field = static_field(dataset, "ocean_mask")
        if not isinstance(field.space, Grid):
            raise StrandlineError(f"The mask {field.dataset} needs rows and columns of degrees.")
        depths = np.zeros(1) if field.depths is None else field.depths
        wet = np.empty((depths.size, *field.space.shape), bool)
        for level in range(depths.size):
            slab = field.parts[0].read(_FIRST, None if field.depths is None else _FIRST + level)
            np.greater(slab.values.reshape(field.space.shape), 0, out=wet[level])
        return cls(field.space, depths, wet)

    def level_near(self, depth: float | None) -> int:
        return int(np.abs(self.depths - (depth or 0)).argmin())

    def at(self, space: Space, level: int) -> Flags:
        """The nearest cell's value for each point. What the mask does not cover is not ocean."""
        is_grid = isinstance(space, Grid)
        lat, lon = (space.lat[:, None], space.lon) if is_grid else positions(space)
        cells = containing_cells(self.grid, lat, lon).ravel()
        return self.wet[level].ravel()[cells] & (cells >= 0)

    def offshore(self, degrees: float) -> Offshore:
        """A square of this size is offshore if the four such cells around it are all ocean."""
        grid, (height, width) = self.grid, spacing(self.grid)
        rows, columns = (max(round(degrees / step), 1) for step in (height, width))
        clear = _all_around(self.wet, 1, rows, wraps=False)
        clear = _all_around(clear, 2, columns, wraps=grid.is_global)
        lat = np.append(grid.lat[::rows], grid.lat[-1] + height).round(_EDGE_DECIMALS)
        lon = np.append(grid.lon[::columns], grid.lon[-1] + width).round(_EDGE_DECIMALS)
        lat[0] -= rows * height
        return Offshore(np.ascontiguousarray(clear), self.depths, lat, lon)


def _all_around(wet: Flags, axis: int, cells: int, *, wraps: bool) -> Flags:
    first = np.arange(0, wet.shape[axis], cells)
    clear = wet.take(first, axis)
    for offset in range(-(cells // 2), cells + cells // 2 + 1):
        clear &= wet.take(first + offset, axis, mode="wrap" if wraps else "clip")
    return clear


@dataclass(frozen=True, eq=False)
class Offshore:
    """The coastal filter of observations."""

    clear: Flags  # [level, row, column]
    depths: Floats
    lat: Floats  # the edges of the squares
    lon: Floats

    def holds(self, lat: Floats, lon: Floats, depth: Floats) -> Flags:
        """By the shallowest level that is at least as deep."""
        level = np.searchsorted(self.depths[:-1], depth)
        row, column = locate_all(self.lat, lat, False)[0], locate_all(self.lon, lon, True)[0]
        return self.clear[level, row, column] & (row >= 0) & (column >= 0)

"""A static dataset that says where to score, and the coasts that follow from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid, Mesh, Space, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space import containing_cells
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.space.regular import spacing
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


@dataclass(frozen=True, eq=False)
class Mask:
    """Where a static dataset is above 0, such as over the ocean, at one depth or several."""

    grid: Grid | Mesh
    depths: Floats
    wet: Flags  # [level, point]

    @classmethod
    def read(cls, dataset: Dataset) -> Mask:
        field = static_field(dataset, "ocean_mask")
        if isinstance(field.space, Stations):
            raise StrandlineError(
                f"The mask {field.dataset} must be a map, not a list of stations."
            )
        depths = np.zeros(1) if field.depths is None else field.depths
        wet = np.empty((depths.size, field.space.size), bool)
        for level in range(depths.size):
            slab = field.parts[0].read(_FIRST, None if field.depths is None else _FIRST + level)
            np.greater(slab.values[0, 0], 0, out=wet[level])
        return cls(field.space, depths, wet)

    def near(self, depth: float | None) -> MaskLevel:
        return MaskLevel(self, int(np.abs(self.depths - (depth or 0)).argmin()))

    def holds(self, lat: Floats, lon: Floats, depth: Floats) -> Flags:
        """For observations: their own cells, at the shallowest level that is at least as deep."""
        cells = containing_cells(self.grid, lat, lon)
        return self.wet[np.searchsorted(self.depths[:-1], depth), cells] & (cells >= 0)

    def offshore(self, degrees: float) -> Offshore | Mask:
        """A square of this size is offshore if the four such cells around it are all ocean."""
        if not isinstance(self.grid, Grid):
            if degrees:
                raise StrandlineError("coastal_cell needs a mask with rows and columns of degrees.")
            return self
        grid, (height, width) = self.grid, spacing(self.grid)
        rows, columns = (max(round(degrees / step), 1) for step in (height, width))
        clear = _all_around(self.wet.reshape(-1, *grid.shape), 1, rows, wraps=False)
        clear = _all_around(clear, 2, columns, wraps=grid.is_global)
        lat = np.append(grid.lat[::rows], grid.lat[-1] + height).round(_EDGE_DECIMALS)
        lon = np.append(grid.lon[::columns], grid.lon[-1] + width).round(_EDGE_DECIMALS)
        lat[0] -= rows * height
        return Offshore(np.ascontiguousarray(clear), self.depths, lat, lon)


class MaskLevel(NamedTuple):
    mask: Mask
    level: int

    def at(self, space: Space) -> Flags:
        """The value of the cell around each point. What the mask does not cover is left out."""
        grid = self.mask.grid
        if isinstance(space, Grid) and isinstance(grid, Grid):
            rows = containing_cells(grid, space.lat, grid.lon[:1]) // grid.lon.size
            columns = containing_cells(grid, grid.lat[:1], space.lon)
            wet = self.mask.wet[self.level].reshape(grid.shape).take(rows, 0).take(columns, 1)
            return (wet & (rows >= 0)[:, None] & (columns >= 0)).ravel()
        cells = containing_cells(grid, *positions(space))
        return self.mask.wet[self.level, cells] & (cells >= 0)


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

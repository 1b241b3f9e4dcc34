"""Overlaps, containing cells and interpolation on a grid of rows and columns."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Space, wrap_longitude
from strandline.evaluator.matching.space.geometry import SAME_DEGREES
from strandline.evaluator.matching.space.maps import SHARE_SLACK, SpaceMap, ranges

_PAIRED_DEGREES = 1e-4
_LEAST_PAIRED = 0.999


class Overlaps(NamedTuple):
    """Along one axis: which source cell covers what share of which target cell."""

    target: Ints
    source: Ints
    share: Floats

    def only_sources(self, targets: int) -> Ints | None:
        """Each target's source (-1: none), if every target lies within one or outside all."""
        if (self.share < 1 - SHARE_SLACK).any():
            return None
        sources = np.full(targets, -1)
        sources[self.target] = self.source
        return sources


def same_lattice(source: Space, target: Space) -> SpaceMap | None:
    """Each target cell's twin, if the source has the same spacing and nearly all of them."""
    if not (isinstance(source, Grid) and isinstance(target, Grid)):
        return None
    rows = _twins(source.lat, target.lat)
    columns = _twins(wrap_longitude(source.lon), wrap_longitude(target.lon))
    alike = np.allclose(spacing(source), spacing(target), rtol=0.01)
    if not alike or (rows >= 0).mean() * (columns >= 0).mean() < _LEAST_PAIRED:
        return None
    return picking(source, rows, columns)


def picking(source: Grid, rows: Ints, columns: Ints) -> SpaceMap:
    """Onto the grid of these rows and columns; -1 is none."""
    return replace(
        SpaceMap.picking(_cell(source, rows[:, None], columns).ravel()), keeps_cells=True
    )


def spacing(grid: Grid) -> tuple[float, float]:
    """A typical cell's height and width, in degrees."""
    return float(np.median(np.diff(grid.lat_bounds))), float(np.median(np.diff(grid.lon_bounds)))


def _twins(source: Floats, target: Floats) -> Ints:
    order = np.argsort(source)
    nearest = order[
        np.searchsorted(source[order], target - _PAIRED_DEGREES).clip(max=order.size - 1)
    ]
    return np.where(np.abs(source[nearest] - target) <= _PAIRED_DEGREES, nearest, -1)


def conservative(source: Grid, target: Grid, min_area: float) -> SpaceMap:
    rows = _overlaps(source.lat_bounds, target.lat_bounds, is_latitude=True)
    around = np.concatenate([source.lon_bounds + turn for turn in (-360, 0, 360)])
    columns = _overlaps(around, target.lon_bounds, is_latitude=False)
    columns = columns._replace(source=columns.source % source.lon.size)

    row, column = rows.only_sources(target.lat.size), columns.only_sources(target.lon.size)
    if row is not None and column is not None:
        return SpaceMap.picking(_cell(source, row[:, None], column).ravel())

    from scipy import sparse

    by_axis = [
        sparse.csr_array((along.share, (along.target, along.source)), shape=shape)
        for along, *shape in zip((rows, columns), target.shape, source.shape, strict=True)
    ]
    return SpaceMap.blending(sparse.kron(*by_axis, format="coo"), min_area, source.land_fraction)


def containing_cells(grid: Grid, lat: Floats, lon: Floats) -> Ints:
    """The cell around each position; -1 outside. An edge belongs to the cell north or east."""
    west = grid.lon_bounds[0, 0] - SAME_DEGREES
    column = _containing(grid.lon_bounds, west + (lon - west) % 360)
    return _cell(grid, _containing(grid.lat_bounds, lat), column)


def bilinear(grid: Grid, lat: Floats, lon: Floats) -> SpaceMap:
    """Missing where a neighbour that has weight is, and outside the outermost centres."""
    from scipy import sparse

    west = grid.lon[0] - SAME_DEGREES
    centres = np.append(grid.lon, grid.lon[0] + 360) if grid.is_global else grid.lon
    row, north = _between(grid.lat, lat)
    column, east = _between(centres, west + (lon - west) % 360)
    inside = np.flatnonzero((row >= 0) & (column >= 0))
    row, north, column, east = row[inside], north[inside], column[inside], east[inside]
    corners = [(dy, dx) for dy in (0, 1) for dx in (0, 1)]
    sources = [
        _cell(grid, (row + dy) % grid.lat.size, (column + dx) % grid.lon.size) for dy, dx in corners
    ]
    shares = [(north if dy else 1 - north) * (east if dx else 1 - east) for dy, dx in corners]
    entries = (np.concatenate(shares), (np.tile(inside, 4), np.concatenate(sources)))
    return SpaceMap.blending(sparse.coo_array(entries, shape=(lat.size, grid.size)), 1.0, None)


def _cell(grid: Grid, row: Ints, column: Ints) -> Ints:
    return np.where((row >= 0) & (column >= 0), row * grid.lon.size + column, -1)


def _snapped(values: Floats, marks: Floats) -> Floats:
    """Move each value that only rounding keeps off an ascending mark onto it."""
    mark = marks[np.searchsorted(marks, values - SAME_DEGREES).clip(max=marks.size - 1)]
    return np.where(np.abs(mark - values) <= SAME_DEGREES, mark, values)


def _overlaps(source: Floats, target: Floats, *, is_latitude: bool) -> Overlaps:
    source = _snapped(source, np.sort(target, axis=None))
    first = np.searchsorted(source[:, 1], target[:, 0], side="right")
    starts, sources = ranges(first, np.searchsorted(source[:, 0], target[:, 1]))
    targets = np.repeat(np.arange(len(target)), np.diff(starts))
    if is_latitude:
        source, target = np.sin(np.radians(source)), np.sin(np.radians(target))
    low = np.maximum(source[sources, 0], target[targets, 0])
    high = np.minimum(source[sources, 1], target[targets, 1])
    return Overlaps(targets, sources, (high - low) / np.diff(target)[targets, 0])


def _containing(bounds: Floats, values: Floats) -> Ints:
    values = _snapped(values, np.sort(bounds, axis=None))
    cell = np.searchsorted(bounds[:, 0], values, side="right") - 1
    return np.where((cell >= 0) & (values <= bounds[cell, 1]), cell, -1)


def _between(centres: Floats, values: Floats) -> tuple[Ints, Floats]:
    """The centre at or before each value (-1 outside), and how far on the value lies."""
    position = np.interp(_snapped(values, centres), centres, np.arange(centres.size), -1, -1)
    before = np.floor(np.nan_to_num(position, nan=-1)).astype(np.int64)
    return before, position - before

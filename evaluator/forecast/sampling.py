"""A gridded field at observations: bilinear in space, and linear in depth and between snapshots."""

from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints, relabel
from strandline.catalog.field import ObservationRows, Part
from strandline.catalog.space import Floats, Grid, Mesh
from strandline.catalog.time_axis import TimeAxis
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.compiled import inlined, kernel
from strandline.evaluator.forecast.shelf import Shelf, Values
from strandline.evaluator.forecast.sources import Source
from strandline.evaluator.matching.space import containing_cells
from strandline.evaluator.matching.time.time_map import joined
from strandline.evaluator.ocean.lattice import axes_of, locate_all

_SAME_DEPTH = 1e-6  # relative: what single precision loses
_SKIN = 1.0  # metres that a field without depths speaks for


class Between(NamedTuple):
    """Along one axis: the index at or before each row (-1: none), and the next one's share."""

    before: Ints
    share: Floats

    def used(self) -> range:
        last = int(self.before.max())
        first = int(self.before.min(where=self.before >= 0, initial=last))
        goes_on = bool(((self.before == last) & (self.share > 0)).any())
        return range(max(first, 0), last + 1 + goes_on)


def sample(
    source: Source, shelf: Shelf, part: Part, rows: ObservationRows, *, end_levels: bool
) -> Floats:
    """NaN where any value that is drawn on is blank, off the grid, and across a gap in time."""
    field = source.field
    assert isinstance(field.space, Grid | Mesh)
    steps, levels = _steps(part.time, rows.time), _levels(field.depths, rows.depth, end_levels)
    row, column, shape = _cells(field.space, rows.lat, rows.lon)
    found = (steps.before >= 0) & (levels.before >= 0) & (row.before >= 0) & (column.before >= 0)
    values, needed = np.where(found, 0.0, np.nan), levels.used()
    bilinear = isinstance(field.space, Grid)
    for step in steps.used():
        for level in needed:
            plane = source.read(shelf, part, range(step, step + 1), level)[0].reshape(shape)
            _add(plane, bilinear, step, level, *steps, *levels, *row, *column, values)
    return values


def _steps(axis: TimeAxis, real: Ints) -> Between:
    times = relabel(real, "standard", axis.calendar)
    index = np.searchsorted(axis.start, times, side="right") - 1
    if axis.kind == "snapshot":
        since = times - axis.start[index]
        spacing = np.diff(axis.start, append=2**62)[index]
        covered, share = (since == 0) | np.append(joined(axis), False)[index], since / spacing
    else:
        covered, share = times < axis.end[index], np.zeros(times.size)
    if axis.calendar != "standard":
        covered &= relabel(times, axis.calendar, "standard") == real
    return Between(np.where(covered, index, -1), share * (covered & (index >= 0)))


def _levels(depths: Floats | None, depth: Floats, end_levels: bool) -> Between:
    if depths is None:
        return Between(np.where(depth <= _SKIN, 0, -1), np.zeros(depth.size))
    top = -np.inf if end_levels or depths[0] <= SURFACE_REACH else depths[0] * (1 - _SAME_DEPTH)
    bottom = np.inf if end_levels else depths[-1] * (1 + _SAME_DEPTH)
    position = np.interp(depth, depths, np.arange(depths.size))
    position[~((depth >= top) & (depth <= bottom))] = -1
    index = position.astype(np.int64)
    return Between(index, position - index)


def _cells(
    space: Grid | Mesh, lat: Floats, lon: Floats
) -> tuple[Between, Between, tuple[int, int]]:
    if isinstance(space, Mesh):
        cells, none = containing_cells(space, lat, lon), np.zeros(lat.size)
        return Between(np.zeros_like(cells), none), Between(cells, none), (1, space.size)
    rows, around = axes_of(space)
    row, column = locate_all(rows, lat, False), locate_all(around, lon, True)
    return Between(*row), Between(*column), space.shape


@inlined
def _share_of(wanted: int, index: int, following: float) -> float:
    return 1 - following if index == wanted else following if index + 1 == wanted else 0.0


@kernel
def _add(
    plane: Values, bilinear: bool, step: int, level: int,
    steps: Ints, later: Floats, levels: Ints, deeper: Floats,
    rows: Ints, north: Floats, columns: Ints, east: Floats, out: Floats,
) -> None:  # fmt: skip
    for i in range(out.size):
        share = _share_of(level, levels[i], deeper[i]) * _share_of(step, steps[i], later[i])
        if share == 0 or out[i] != out[i]:
            continue
        j, k = rows[i], columns[i]
        if not bilinear:
            out[i] += share * plane[j, k]
            continue
        above, right = min(j + 1, plane.shape[0] - 1), k + 1 if k + 1 < plane.shape[1] else 0
        lower = (1 - east[i]) * plane[j, k] + east[i] * plane[j, right]
        upper = (1 - east[i]) * plane[above, k] + east[i] * plane[above, right]
        out[i] += share * ((1 - north[i]) * lower + north[i] * upper)

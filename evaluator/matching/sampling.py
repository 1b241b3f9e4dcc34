"""A gridded field at observations: bilinear in space, and linear in depth and between snapshots."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import ENDLESS, Ints, relabel
from strandline.catalog.field import Field, ObservationRows, Part
from strandline.catalog.space import Floats, Grid, Mesh
from strandline.catalog.time_axis import TimeAxis
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.compiled import inlined, kernel
from strandline.config.options import Options
from strandline.evaluator.matching.depth_bins import Bin
from strandline.evaluator.matching.space import containing_cells
from strandline.evaluator.matching.time.time_map import joined
from strandline.evaluator.ocean.lattice import axes_of, locate_all
from strandline.evaluator.pairs import Values
from strandline.evaluator.transforms.chunk_cache import expect_levels, uncached
from strandline.evaluator.transforms.depths import read_columns, within_columns

_SAME_DEPTH = 1e-6  # relative: what single precision loses
_SKIN = 1.0  # metres that a field without depths speaks for


class Between(NamedTuple):
    """Along one axis: the index at or before each row (-1: none), and the next one's share."""

    before: Ints
    share: Floats

    def share_of(self, index: Ints | int) -> Floats:
        return (index == self.before) * (1 - self.share) + (index == self.before + 1) * self.share

    def used(self) -> range:
        last = int(self.before.max())
        first = int(self.before.min(where=self.before >= 0, initial=last))
        goes_on = bool(((self.before == last) & (self.share > 0)).any())
        return range(max(first, 0), last + 1 + goes_on)


class Sampler:
    """Reads one field at the observations of some depth bins."""

    def __init__(self, field: Field, bins: Sequence[Bin], options: Options) -> None:
        assert isinstance(field.space, Grid | Mesh)
        self.field, self._space = field, field.space
        self._end_levels = options.rules.beyond_levels == "end_level"
        self._is_bilinear = isinstance(field.space, Grid) and options.regrid != "nearest"
        local, depths = field.local_depths, field.depths
        self._depths_of = dict(zip(field.parts, local.parts, strict=True)) if local else {}
        if depths is not None and not local:
            top = min((one.top for one in bins), default=0)
            bottom = max((one.bottom for one in bins), default=0)
            first = max(int(np.searchsorted(depths, top, side="right")) - 1, 0)
            stop = min(int(np.searchsorted(depths, bottom)) + 1, depths.size)
            expect_levels(field, range(first, stop))

    def at(self, part: Part, rows: ObservationRows) -> Floats:
        """[member, row]: NaN where any value drawn on is blank, off the grid, and across a gap."""
        steps = _steps(part.time, rows.time)
        row, column, shape = _cells(self._space, rows.lat, rows.lon, self._is_bilinear)
        found = (steps.before >= 0) & (row.before >= 0) & (column.before >= 0)
        values = np.tile(np.where(found, 0.0, np.nan), (self.field.members, 1))
        add = self._add_columns if self._depths_of else self._add_planes
        for member, own in enumerate(values):
            add(part, member, rows.depth, steps, row, column, shape, own)
        return values

    def _add_planes(
        self, part: Part, member: int, depth: Floats, steps: Between, row: Between,
        column: Between, shape: tuple[int, int], out: Floats,
    ) -> None:  # fmt: skip
        levels = _levels(self.field.depths, depth, self._end_levels)
        out[levels.before < 0] = np.nan
        for step, level in product(steps.used(), levels.used()):
            chosen = None if self.field.depths is None else np.array([level])
            values, (scale,), offset = part.read(np.array([step]), chosen, None, member)
            _add(
                values[0, 0].reshape(shape), float(scale), float(offset), self._is_bilinear,
                step, level, *steps, *levels, *row, *column, out,
            )  # fmt: skip
            del values  # before the next plane is read

    def _add_columns(
        self, part: Part, member: int, depth: Floats, steps: Between, row: Between,
        column: Between, shape: tuple[int, int], out: Floats,
    ) -> None:  # fmt: skip
        """Where levels vary by place, each corner's column is first read at the row's depth."""
        corners = list(product((0, 1), (0, 1))) if self._is_bilinear else [(0, 0)]
        shares = [
            row.share_of(row.before + north) * column.share_of(column.before + east)
            for north, east in corners
        ]
        for step in steps.used():
            share = np.array(shares) * steps.share_of(step) * np.isfinite(out)
            corner, used = np.nonzero(share > 0)
            if used.size:
                north, east = np.array(corners)[corner].T
                cells = (row.before[used] + north) * shape[1]
                cells += (column.before[used] + east) % shape[1]
                points, which = np.unique(cells, return_inverse=True)
                sources = part, self._depths_of[part]
                with uncached():
                    held = read_columns(self.field, sources, np.array([step]), points, member)
                columns, at = (held[0][:, which], held[1][:, which]), depth[used].clip(min=0)
                found = within_columns(self.field, columns, cells, at, at)
                np.add.at(out, used, share[corner, used] * found)


def _steps(axis: TimeAxis, real: Ints) -> Between:
    times = relabel(real, "standard", axis.calendar)
    index = np.searchsorted(axis.start, times, side="right") - 1
    if axis.kind == "snapshot":
        since = times - axis.start[index]
        spacing = np.diff(axis.start, append=ENDLESS)[index]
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
    space: Grid | Mesh, lat: Floats, lon: Floats, is_bilinear: bool
) -> tuple[Between, Between, tuple[int, int]]:
    if isinstance(space, Mesh) or not is_bilinear:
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
    plane: Values, scale: float, offset: float, bilinear: bool, step: int, level: int,
    steps: Ints, later: Floats, levels: Ints, deeper: Floats,
    rows: Ints, north: Floats, columns: Ints, east: Floats, out: Floats,
) -> None:  # fmt: skip
    """The plane is in its file's unit, so that only the values that are drawn on are converted."""
    for i in range(out.size):
        share = _share_of(level, levels[i], deeper[i]) * _share_of(step, steps[i], later[i])
        if share == 0 or out[i] != out[i]:
            continue
        j, k = rows[i], columns[i]
        if not bilinear:
            out[i] += share * (plane[j, k] * scale + offset)
            continue
        above, right = min(j + 1, plane.shape[0] - 1), k + 1 if k + 1 < plane.shape[1] else 0
        lower = (1 - east[i]) * plane[j, k] + east[i] * plane[j, right]
        upper = (1 - east[i]) * plane[above, k] + east[i] * plane[above, right]
        out[i] += share * (((1 - north[i]) * lower + north[i] * upper) * scale + offset)

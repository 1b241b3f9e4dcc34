"""A field at a depth, or over a layer, where its levels or that depth vary by place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.compiled import inlined, kernel
from strandline.evaluator.transforms.chunk_cache import cached, expect_levels
from strandline.evaluator.transforms.readers import DerivedReader

_SAME_DEPTH = 1e-6  # relative: what single precision loses
_MOST_COLUMNS = 2000
# Metres: a model whose levels move is brought to these before its mixed layer is found.
STANDARD_LEVELS = np.concatenate(
    [np.arange(0, 100, 5.0), np.arange(100, 500, 25.0), np.arange(500, 2001, 100.0)]
)


def between_depths(field: Field, top: Any, bottom: Any) -> Field:
    """With no levels: the mean from `top` to `bottom`, or where these are equal, the value there.

    Each is in metres, for all points or for each point.
    """
    size = field.space.size
    return _at(field, *(np.broadcast_to(np.float64(end), (1, size)) for end in (top, bottom)))


def on_fixed_levels(field: Field) -> Field:
    """A field whose levels move, interpolated to `STANDARD_LEVELS`. Any other as it is."""
    if not field.local_depths:
        return field
    depths = np.broadcast_to(STANDARD_LEVELS[:, None], (STANDARD_LEVELS.size, field.space.size))
    return cached(replace(_at(field, depths, depths), depths=STANDARD_LEVELS))


def _at(field: Field, tops: Floats, bottoms: Floats) -> Field:
    assert field.depths is not None
    inputs = [field, *filter(None, [field.local_depths])]
    for one in inputs:
        expect_levels(one, range(field.depths.size))
    compute = partial(_read, field, tops, bottoms)
    beside = zip(*(one.parts for one in inputs), strict=True)
    parts = tuple(DerivedReader(own, compute, keeps_levels=False).as_part() for own in beside)
    return replace(field, parts=parts, depths=None, depth_bounds=None, local_depths=None)


def _read(
    field: Field, tops: Floats, bottoms: Floats, sources: Sequence[Part],
    steps: Ints, levels: Ints | None, points: Ints | None, member: int,
) -> Slab:  # fmt: skip
    held = np.arange(field.space.size) if sources[0].points is None else sources[0].points
    held = held if points is None else held[points]
    wanted = np.arange(len(tops)) if levels is None else levels
    out = np.empty((steps.size, wanted.size, held.size))
    batch = max(_MOST_COLUMNS // held.size, 1)  # a few sensors are read for many steps at once
    for first in range(0, steps.size, batch):
        some = steps[first : first + batch]
        columns, at = read_columns(field, sources, some, points, member), np.tile(held, some.size)
        for k, level in enumerate(wanted):
            values = within_columns(field, columns, at, tops[level, at], bottoms[level, at])
            out[first : first + batch, k] = values.reshape(some.size, -1)
    return Slab(out, np.ones(steps.size))


def read_columns(
    field: Field, sources: Sequence[Part], steps: Ints, points: Ints | None, member: int
) -> tuple[Floats, Floats]:
    """Values and their depths, both [level, point], step after step. `sources` read the two."""
    slabs = (source.read(steps, None, points, member).converted() for source in sources)
    values, *depths = (slab.swapaxes(0, 1).reshape(slab.shape[1], -1) for slab in slabs)
    assert field.depths is not None
    return values, depths[0] if depths else field.depths[:, None].repeat(values.shape[1], 1)


def within_columns(
    field: Field, columns: tuple[Floats, Floats], points: Ints, top: Floats, bottom: Floats
) -> Floats:
    """Each column's value from `top` to `bottom`. `points` say where the columns are.

    A top level near the surface stands for the water above it. Where levels move, the top and the
    lowest also reach towards the surface and a known floor, but by no more than the spacing of the
    levels there: a file may hold only some of them.
    """
    follows = field.local_depths is not None
    known = field.floor if follows else None
    floor = np.zeros(points.size) if known is None else np.nan_to_num(known[points])
    return _within(*columns, top, bottom, floor, follows)


@kernel
def _within(
    values: Floats, depths: Floats, top: Floats, bottom: Floats, floor: Floats, follows: bool
) -> Floats:
    out, z, v = np.full(top.size, np.nan), np.empty(len(values)), np.empty(len(values))
    for i in range(top.size):
        count = 0
        for level in range(len(values)):
            if depths[level, i] == depths[level, i]:
                z[count], v[count] = depths[level, i], values[level, i]
                count += 1
        if not count:
            continue
        last = z[count - 1]
        deepest = max(last, min(floor[i], 2 * last - z[max(count - 2, 0)]))
        reach = max(SURFACE_REACH, z[min(1, count - 1)] - z[0]) if follows else SURFACE_REACH
        is_below_top = z[0] <= reach or top[i] >= z[0] * (1 - _SAME_DEPTH)
        if is_below_top and bottom[i] <= deepest * (1 + _SAME_DEPTH):
            if top[i] == bottom[i]:
                out[i] = _interpolated(z[:count], v[:count], top[i])
            else:
                out[i] = _layer_mean(z[:count], v[:count], top[i], bottom[i])
    return out


@inlined
def _interpolated(z: Floats, v: Floats, depth: float) -> float:
    below = np.searchsorted(z, depth * (1 - _SAME_DEPTH))
    if below == z.size:
        return v[-1]
    if below == 0 or z[below] <= depth * (1 + _SAME_DEPTH):
        return v[below]
    share = (depth - z[below - 1]) / (z[below] - z[below - 1])
    return (1 - share) * v[below - 1] + share * v[below]


@inlined
def _layer_mean(z: Floats, v: Floats, top: float, bottom: float) -> float:
    """Each level stands for the water halfway to its neighbours."""
    total = 0.0
    for level in range(z.size):
        upper = max(top, (z[level - 1] + z[level]) / 2) if level else top
        lower = min(bottom, (z[level] + z[level + 1]) / 2) if level + 1 < z.size else bottom
        if lower > upper:
            total += v[level] * (lower - upper)
    return total / (bottom - top)

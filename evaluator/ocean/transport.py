"""Integrate currents along a line and down to the sea floor, on any grid or mesh.

The line is cut where it passes from one cell to the next, and each stretch takes its cell's
current. Flow counts as positive towards the line's left: northward, for a line from west to east.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.layers import bounds_of_levels
from strandline.catalog.space import EARTH_RADIUS, Floats, Grid, Mesh, Stations, wrap_longitude
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.config.transects import parse_section
from strandline.evaluator.matching.space import containing_cells
from strandline.evaluator.transforms import Context, OutOfReach
from strandline.evaluator.transforms.chunk_cache import cached, uncached
from strandline.evaluator.transforms.readers import derived, require_surface

SVERDRUP = 1e6  # m3 s-1
_PIECES = 1000  # of each leg of a line, at first
_FINER = 100  # pieces into which one is cut again, if its ends lie in different cells
_FULL_DEPTH = 4500  # metres; levels that reach this far are taken to be all that a model has
_MOST_CUT_OFF = 0.25  # of a section's wet length, for which the water may go on below the levels
_VALUES_AT_ONCE = 20_000_000  # of the whole grid, in the steps of one read

# From depths and the flow between the surface and each, to one number for a range of depths.
Measure = Callable[..., float]


def net_flow(depths: Floats, above: Floats, top: float, bottom: float) -> float:
    return float(np.diff(np.interp([top, bottom], depths, above))[0])


def overturning(depths: Floats, above: Floats, top: float, bottom: float) -> float:
    """The maximum of the streamfunction, which is linear between `depths`."""
    return float(np.interp(depths.clip(top, bottom), depths, above).max())


class Crossing(NamedTuple):
    """The cells that a line passes through, and how many metres it goes east and north in each."""

    cells: Ints
    east: Floats
    north: Floats
    share: float  # of its length that lies in any cell

    @classmethod
    def of(cls, space: Grid | Mesh, points: Sequence[tuple[float, float]]) -> "Crossing":
        legs = [_pieces(space, np.array(start), np.array(end)) for start, end in pairwise(points)]
        cell, east, north = map(np.concatenate, zip(*legs, strict=True))
        inside, length = cell >= 0, np.hypot(east, north)
        cells, which = np.unique(cell[inside], return_inverse=True)
        east, north = (np.bincount(which, own[inside]).astype(float) for own in (east, north))
        return cls(cells, east, north, length[inside].sum() / length.sum())


def _pieces(space: Grid | Mesh, start: Floats, end: Floats) -> tuple[Ints, Floats, Floats]:
    """Of a leg that is straight in longitude and latitude: each piece's cell, and its extent."""

    def cells_at(shares: Floats) -> Ints:
        lon, lat = (start + shares[:, None] * (end - start)).T
        return containing_cells(space, np.ascontiguousarray(lat), wrap_longitude(lon))

    cuts = np.linspace(0, 1, _PIECES + 1)
    changes = cuts[:-1][np.diff(cells_at(cuts)) != 0]
    cuts = np.union1d(cuts, np.add.outer(changes, np.arange(1, _FINER) / _FINER / _PIECES))
    middle = (cuts[:-1] + cuts[1:]) / 2
    east, north = np.outer(np.radians(end - start) * EARTH_RADIUS, np.diff(cuts))
    lat = start[1] + middle * (end[1] - start[1])
    return cells_at(middle), east * np.cos(np.radians(lat)), north


def at_sections(currents: Sequence[Field], context: Context, measure: Measure) -> Field:
    """In sverdrups, with a station for each section. The stations pair by name alone."""
    east, space, options = currents[0], currents[0].space, context.options
    if not options.sections:
        raise StrandlineError("it needs a line. Give one with --section NAME=LON,LAT,LON,LAT.")
    if isinstance(space, Stations) or east.depths is None or east.depths.size < 2:
        raise StrandlineError("it needs currents on a grid, on two levels or more.")
    require_surface(east)
    top, bottom = context.depth_range() or (0.0, np.inf)
    details = {}
    if not east.local_depths:
        deepest = float(bounds_of_levels(east)[-1, 1])
        details[f"levels of {east.dataset}"] = f"down to {deepest:g} m"
        floor = np.inf if east.floor is None else np.nanmax(east.floor)
        if options.depths and deepest < min(bottom, floor) * (1 - 1e-4):
            raise OutOfReach(f"its levels do not cover {options.depths[0]}.")
    names = sorted(options.sections)
    crossings = [Crossing.of(space, parse_section(options.sections[name])) for name in names]
    for name, crossing in zip(names, crossings, strict=True):
        if not crossing.cells.size:
            raise StrandlineError(f"the section {name} lies outside its grid. Write LON,LAT.")
        if crossing.share < 0.99:
            note(f"{crossing.share:.0%} of the section {name} lies in the cells of {east.dataset}.")
    needs_floor = not (options.depths or east.local_depths)
    measure = partial(measure, top=top, bottom=bottom)
    compute = partial(_read, east, crossings, measure, needs_floor)
    field = derived([*currents, *filter(None, [east.local_depths])], compute, keeps_levels=False)
    stations = Stations(tuple(names), *np.full((2, len(names)), np.nan))
    details = {**field.details, **details}
    field = replace(field, space=stations, floor=None, details=details)
    return cached(field, is_derived=True)


def _read(
    field: Field, crossings: Sequence[Crossing], measure: Callable[[Floats, Floats], float],
    needs_floor: bool, sources: Sequence[Part], steps: Ints, levels: Ints | None,
    points: Ints | None, member: int,
) -> Slab:  # fmt: skip
    assert field.depths is not None
    wanted = crossings if points is None else [crossings[point] for point in points]
    cells = np.unique(np.concatenate([one.cells for one in wanted]))
    out = np.full((steps.size, 1, len(wanted)), np.nan)
    batch = max(_VALUES_AT_ONCE // (field.space.size * field.depths.size), 1)
    for first in range(0, steps.size, batch):
        with uncached():
            some = steps[first : first + batch]
            held = np.stack([one.read(some, None, cells, member).converted() for one in sources], 1)
        for number, crossing in enumerate(wanted):
            own = held[..., cells.searchsorted(crossing.cells)]
            if needs_floor:
                is_wet = np.asarray(~np.isnan(own[:, 0]).all(axis=0))
                _require_whole_column(field, crossing, is_wet)
            for row, (u, v, *depths) in enumerate(own, first):
                flow = (v * crossing.east - u * crossing.north) / SVERDRUP
                edges = _edges(field, crossing.cells, *depths)
                if (is_wet := ~np.isnan(flow + edges[0] + edges[1])).any():
                    upper, lower = (edge[is_wet] for edge in edges)
                    out[row, 0, number] = measure(*_from_the_top(flow[is_wet], upper, lower))
    return Slab(out, np.ones(steps.size))


def _require_whole_column(field: Field, crossing: Crossing, is_wet: NDArray[np.bool_]) -> None:
    """A download of the upper levels would give their flow for that of the whole section.

    Its sign is a last level that still has water along much of the line. `is_wet` is [level, cell].
    """
    deepest = float(bounds_of_levels(field)[-1, 1])
    floor = np.inf if field.floor is None else field.floor[crossing.cells]
    is_cut_off = is_wet[-1] & np.logical_not(floor <= 1.1 * deepest)
    length = np.hypot(crossing.east, crossing.north)
    if deepest < _FULL_DEPTH and length @ is_cut_off > _MOST_CUT_OFF * length @ is_wet.any(axis=0):
        raise StrandlineError(
            f"The levels of {field.dataset} end at {deepest:g} m, where much of the section still "
            "has water. Ingest files that hold the whole column. If that is the sea floor, or "
            f"the upper flow is all that you want, give --depth 0-{int(deepest)}m."
        )


def _edges(field: Field, cells: Ints, depths: Floats | None = None) -> tuple[Floats, Floats]:
    """The top and bottom [level, cell] of the water that each level stands for.

    Levels that move meet halfway. The lowest reaches a known floor, unless that is so far below
    it that the file must lack some levels.
    """
    floor = np.full(cells.size, np.nan) if field.floor is None else field.floor[cells]
    if depths is None:
        upper, lower = bounds_of_levels(field).T[:, :, None]
        return np.fmin(upper, floor), np.fmin(lower, floor)
    between = (depths[:-1] + depths[1:]) / 2
    upper = np.vstack([np.zeros(cells.size), between])
    lower = np.vstack([between, np.full(cells.size, np.nan)])
    half = depths - upper
    if (np.isnan(lower) & (floor - depths > 4 * half + 0.1 * floor)).any():
        raise StrandlineError(
            f"The levels of {field.dataset} end far above its sea floor, so it has no transport. "
            "Ingest files that hold the whole column."
        )
    last = np.where(floor > depths, floor, depths + half)
    return upper, np.where(np.isnan(lower), last, lower)


def _from_the_top(flow: Floats, upper: Floats, lower: Floats) -> tuple[Floats, Floats]:
    """Ascending depths, and all that flows above each. `flow` is for each metre of a layer."""
    depths, which = np.unique(np.concatenate([upper, lower]), return_inverse=True)
    per_metre = np.bincount(which, np.concatenate([flow, -flow])).cumsum()
    return depths, np.append(0, np.cumsum(per_metre[:-1] * np.diff(depths)))

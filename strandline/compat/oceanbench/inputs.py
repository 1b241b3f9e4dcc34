"""The conventions that only imitate OceanBench: its 1° track, its regions and its levels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats, Grid
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.errors import StrandlineError
from strandline.compat.oceanbench.comparability import changed_rules, other_inputs
from strandline.config.boxes import GLOBE, Box, parse_region
from strandline.evaluator.inputs import Inputs
from strandline.evaluator.matching.depth import Blend, Depths, Layer
from strandline.evaluator.matching.space import SpaceMap, space_map
from strandline.evaluator.matching.space.regular import picking, spacing
from strandline.evaluator.plan import Plan, Request
from strandline.evaluator.transforms.chunk_cache import expect_levels
from strandline.evaluator.transforms.readers import derived
from strandline.evaluator.transforms.remapping import remapped

_FINER = 0.9
# How far, as a share of a named depth, the level that stands for it may lie.
_BETWEEN_LEVELS = 0.35
_BELOW_LAST_LEVEL = 0.15


class OceanBenchInputs(Inputs):
    """With none of these conventions set, it does just what `Inputs` does."""

    def view(self, field: Field, *, cut: bool = True) -> Field:
        """On the track's grid, and with the edges of the region as its own."""
        rules, space = self.options.rules, field.space
        if isinstance(space, Grid) and rules.track and max(spacing(space)) < _FINER * rules.track:
            grid = _track(space, rules.track, field.dataset)
            field = remapped(field, grid, space_map(space, grid, "bilinear", 1))
        if isinstance(field.space, Grid) and cut and rules.region_edges == "cut":
            box = GLOBE if self.region else parse_region(self.options.region)
            field = (
                field if box == GLOBE else remapped(field, *_cut(field.space, box, field.dataset))
            )
        return field

    def beside_model(self, fields: tuple[Field, ...], request: Request) -> tuple[Field, ...]:
        """On the finest grids, the reference's mixed layer is found on the model's levels."""
        below, model = self.options.rules.match_levels_below, request.models[0]
        if (
            not below
            or request.variable != "mixed_layer_depth"
            or "temperature" not in model.variables
        ):
            return fields
        own, theirs = self.stored(model, "temperature")[0], fields[0].depths
        is_fine = isinstance(own.space, Grid) and max(spacing(own.space)) < below
        if not is_fine or own.depths is None or theirs is None:
            return fields
        nearest = np.unique(np.abs(theirs[:, None] - own.depths).argmin(axis=0))
        key = nearest.tobytes()
        return tuple(self.once((f, key), partial(_some_levels, f, nearest)) for f in fields)

    def layers(self, fields: Sequence[Field]) -> tuple[list[Layer], dict[str, str]]:
        """At a named depth each field uses its own nearest level, with no interpolation."""
        named, asked = self.options.rules.levels, self.options.depths
        if not named or not set(asked) <= set(named):
            return super().layers(fields)
        return _nearest_layers(fields, list(asked or named), named)

    def remarks(self, plan: Plan, request: Request) -> dict[str, str]:
        if not (published := self.options.rules.published):
            return {}
        reasons = other_inputs(plan.matchers[0], request.reference, request.statics, published)
        reasons += self.once("rules", partial(changed_rules, self.options))
        return {
            f"{published['suite']}_comparable": f"no: {'; '.join(reasons)}" if reasons else "yes"
        }


def _some_levels(field: Field, levels: Ints) -> Field:
    assert field.depths is not None
    expect_levels(field, levels)
    subset = derived([field], partial(_read_levels, levels), keeps_levels=False)
    return replace(subset, depths=field.depths[levels])


def _read_levels(
    own: Ints, sources: Sequence[Part], steps: Ints, levels: Ints | None, points: Ints | None,
    member: int,
) -> Slab:  # fmt: skip
    return sources[0].read(steps, own if levels is None else own[levels], points, member)


def _nearest_layers(
    fields: Sequence[Field], labels: list[str], named: Mapping[str, float]
) -> tuple[list[Layer], dict[str, str]]:
    if fields[0].depths is None:
        labels = [min(named, key=named.__getitem__)]
    layers, left_out = [], {}
    for label in labels:
        cuts = [_nearest(field, named[label]) for field in fields]
        if short := [field.dataset for field, cut in zip(fields, cuts, strict=True) if not cut]:
            left_out[label] = f"{' and '.join(short)} has no level near {named[label]:.0f} m"
            continue
        levels, own = fields[-1].depths, cuts[-1]
        is_level = levels is not None and isinstance(own, Blend)
        depth = levels[own.levels[0]] if is_level else 0 if levels is None else named[label]  # type: ignore[index, union-attr]
        layers.append(Layer(label, float(depth), tuple(cuts)))
    return layers, left_out


def _nearest(field: Field, metres: float) -> Blend | Depths | None:
    if field.local_depths:  # it has no level to take
        return Depths(metres, metres)
    levels = np.zeros(1) if field.depths is None else field.depths
    level = int(np.abs(levels - metres).argmin())
    share = _BELOW_LAST_LEVEL if metres > levels[-1] else _BETWEEN_LEVELS
    is_near = abs(levels[level] - metres) <= max(share * metres, SURFACE_REACH)
    return Blend((level,)) if is_near else None


def _track(grid: Grid, degrees: float, dataset: str) -> Grid:
    def centres(low: float, high: float) -> Floats:
        return (
            np.arange(np.ceil(low / degrees - 0.5), high / degrees - 0.5 + 1e-9) + 0.5
        ) * degrees

    lat = centres(grid.lat[0], grid.lat[-1])
    lon = centres(-180, 180 - degrees / 4) if grid.is_global else centres(grid.lon[0], grid.lon[-1])
    if min(lat.size, lon.size) < 2:
        raise StrandlineError(f"{dataset} is too small for the convention track={degrees:g}.")
    return Grid.around(lat, lon)


def _cut(grid: Grid, box: Box, dataset: str) -> tuple[Grid, SpaceMap]:
    """The cells in the box, in one piece even where it crosses the grid's seam."""
    rows, columns = np.flatnonzero(box.has_lat(grid.lat)), np.flatnonzero(box.has_lon(grid.lon))
    if not (rows.size and columns.size):
        raise StrandlineError(f"{dataset} has no cell in the region. Change --region.")
    gaps = np.flatnonzero(np.diff(columns) > 1)
    turn = np.zeros(columns.size)
    if gaps.size and grid.is_global:
        columns = np.roll(columns, -gaps[0] - 1)
        turn = 360.0 * (columns < columns[0])
    elif gaps.size:  # the two ends of a regional grid do not touch, so what lies between stays
        columns = np.arange(columns[0], columns[-1] + 1)
        turn = np.zeros(columns.size)
    lon, lon_bounds = grid.lon[columns] + turn, grid.lon_bounds[columns] + turn[:, None]
    picks = picking(grid, rows, columns)
    weights = (
        None if own is None else own[picks.sources] for own in (grid.cell_area, grid.land_fraction)
    )
    return Grid(grid.lat[rows], lon, grid.lat_bounds[rows], lon_bounds, *weights), picks

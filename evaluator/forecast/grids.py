"""Grids as the ocean conventions use them: paired, cut to a region, or sampled for a track."""

from dataclasses import dataclass, replace

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Reader, Slab
from strandline.catalog.space import Floats, Grid, Space, wrap_longitude
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.forecast.conventions import Conventions
from strandline.evaluator.matching.space import SpaceMap, space_map
from strandline.evaluator.regions import GLOBE, Box, parse_region

PAIRED_DEGREES = 1e-4
_LEAST_PAIRED = 0.999
_FINER = 0.9


def space_key(space: Space) -> str:
    """Equal for equal places."""
    arrays = (own.tobytes() for own in vars(space).values() if isinstance(own, np.ndarray))
    return digest(*arrays, getattr(space, "ids", None))


def field_key(field: Field) -> str:
    """A digest of what a store can change without touching any chunk of its values."""
    levels = [None if own is None else own.tolist() for own in (field.depths, field.depth_bounds)]
    return digest(space_key(field.space), levels, field.members, field.variable.unit)


def spacing(grid: Grid) -> tuple[float, float]:
    return float(np.median(np.diff(grid.lat_bounds))), float(np.median(np.diff(grid.lon_bounds)))


def paired_cells(source: Space, target: Space) -> SpaceMap | None:
    """Each target cell's twin, if the source is the same lattice and has nearly all of them."""
    if not (isinstance(source, Grid) and isinstance(target, Grid)):
        return None
    rows = _twins(source.lat, target.lat)
    columns = _twins(wrap_longitude(source.lon), wrap_longitude(target.lon))
    alike = np.allclose(spacing(source), spacing(target), rtol=0.01)
    if not alike or (rows >= 0).mean() * (columns >= 0).mean() < _LEAST_PAIRED:
        return None
    return _picking(source, rows, columns)


def _twins(source: Floats, target: Floats) -> Ints:
    order = np.argsort(source)
    nearest = order[
        np.searchsorted(source[order], target - PAIRED_DEGREES).clip(max=order.size - 1)
    ]
    return np.where(np.abs(source[nearest] - target) <= PAIRED_DEGREES, nearest, -1)


def _picking(source: Grid, rows: Ints, columns: Ints) -> SpaceMap:
    cells = rows[:, None] * source.lon.size + columns
    return SpaceMap.picking(np.where((rows[:, None] >= 0) & (columns >= 0), cells, -1).ravel())


def viewed(field: Field, options: Options, *, cut: bool = True) -> Field:
    """The field as everything else sees it: on the track's grid, and cut to the region."""
    conventions, box = Conventions.parse(options.conventions), parse_region(options.region)
    if isinstance(field.space, Grid) and max(spacing(field.space)) < _FINER * conventions.track:
        grid = _track(field.space, conventions.track, field.dataset)
        field = _mapped(field, grid, space_map(field.space, grid, "bilinear", 1))
    if isinstance(field.space, Grid) and cut and conventions.region_edges == "cut" and box != GLOBE:
        field = _mapped(field, *_cut(field.space, box, field.dataset))
    return field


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
    picks = _picking(grid, rows, columns)
    weights = (
        None if own is None else own[picks.sources] for own in (grid.cell_area, grid.land_fraction)
    )
    return Grid(grid.lat[rows], lon, grid.lat_bounds[rows], lon_bounds, *weights), picks


def _mapped(field: Field, grid: Grid, mapping: SpaceMap) -> Field:
    needed = np.unique(mapping.sources)
    reading = mapping.reading(needed)
    parts = (replace(part, read=_MappedReader(part.read, needed, reading)) for part in field.parts)
    terms = field.ratio_of
    ratio_of = terms and (_mapped(terms[0], grid, mapping), _mapped(terms[1], grid, mapping))
    return replace(field, space=grid, parts=tuple(parts), ratio_of=ratio_of)


@dataclass(frozen=True, eq=False)
class _MappedReader:
    read: Reader
    needed: Ints
    mapping: SpaceMap

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        slab = self.read(steps, levels, self.needed, member)
        planes = self.mapping.apply(slab.values.reshape(-1, self.needed.size))
        values = planes.reshape(*slab.values.shape[:2], -1)
        return slab._replace(values=values if points is None else values[..., points])

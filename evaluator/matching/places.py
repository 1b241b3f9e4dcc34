"""Choose the cells or stations on which fields are compared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid, Mesh, Space, Stations, wrap_longitude
from strandline.common.errors import StrandlineError
from strandline.config.boxes import GLOBE, parse_region
from strandline.config.options import Options
from strandline.config.spellings import parse_grid
from strandline.evaluator.matching.space.geometry import cell_size, extents, positions, same_points
from strandline.evaluator.matching.space.regular import same_lattice
from strandline.evaluator.matching.station_joins import with_known_positions

_SAME_SIZE = 1.02  # grids whose cells differ by less are equally coarse
MAX_CELLS = 200_000_000

# Which of these cells or stations (lat, lon, height, width, attributes) lie in a region of a set.
RegionTest = Callable[[Floats, Floats, Floats, Floats, Mapping[str, Any]], NDArray[np.bool_]]


@dataclass(eq=False)
class CommonPlaces:
    """The cells or stations of an evaluation. Stations also carry what became of each."""

    space: Space
    inside: NDArray[np.bool_] | None = None  # in the region, and with some land; None: all
    reasons: dict[str, str] = field(default_factory=dict)  # by station id, for those left out
    attributes: dict[str, list[str | None]] = field(default_factory=dict)

    def leave_out(self, points: Ints, reason: str) -> None:
        if isinstance(self.space, Stations):
            for point in points:
                self.reasons.setdefault(self.space.ids[point], reason)

    def describe(self, name: str, values: Sequence[object]) -> None:
        self.attributes[name] = [None if v is None or v != v else str(v) for v in values]


def choose_space(fields: Sequence[Field], options: Options) -> Space:
    """Stations if any field has them, else a grid. The reference comes first, and wins a tie."""
    stations = [f.space for f in fields if isinstance(f.space, Stations)]
    if stations:
        return with_known_positions(stations)
    grids = [f.space for f in fields if not isinstance(f.space, Stations)]
    if rows := parse_grid(options.grid):
        return _even_grid(rows, grids, options)
    if options.grid == "nested":
        return _nested(grids)
    of_model = grids[min(1, len(grids) - 1)]
    if options.grid != "coarser":
        return grids[0] if options.grid == "reference" else of_model
    others = [grid for grid in grids if not same_points(grid, of_model)]
    if others and all(same_lattice(grid, of_model) for grid in others):
        return of_model  # the others hold its very cells, and maybe more
    sizes = [cell_size(grid) for grid in grids]
    return next(g for g, size in zip(grids, sizes, strict=True) if size * _SAME_SIZE >= max(sizes))


def places_in(space: Space, options: Options, region: RegionTest | None = None) -> CommonPlaces:
    places = CommonPlaces(space)
    if isinstance(space, Stations):
        for name, values in space.attributes.items():
            places.describe(name, values.tolist())
    box = GLOBE if region else parse_region(options.region)
    if region or box != GLOBE:
        every = np.arange(space.size)
        lat, lon = positions(space)
        sizes = (lat * np.nan,) * 2 if isinstance(space, Stations) else extents(space, every)
        inside = region(lat, lon, *sizes, places.attributes) if region else box.contains(lat, lon)
        places.inside = inside
        places.leave_out(every[~inside], f"outside the region {options.region}")
    if isinstance(space, Stations):
        return places
    if space.land_fraction is not None and options.weights != "none":
        has_land = space.land_fraction > 0
        places.inside = has_land if places.inside is None else places.inside & has_land
    return places


def _nested(grids: Sequence[Grid | Mesh]) -> Grid | Mesh:
    """Every grid's edges together, so that no value is averaged. The first sets the extent.

    A mesh shares no rows and columns with another grid, so then the reference's own cells serve.
    """
    lattices = [grid for grid in grids if isinstance(grid, Grid)]
    if len(lattices) < len(grids) or all(same_points(grid, grids[0]) for grid in grids):
        return grids[0]
    west = lattices[0].lon_bounds[0, 0]
    axes = []
    for own in (
        [grid.lat_bounds.ravel() for grid in lattices],
        [
            lattices[0].lon_bounds.ravel(),
            *((g.lon_bounds.ravel() - west) % 360 + west for g in lattices),
        ],
    ):
        edges = np.unique(np.concatenate(own).clip(own[0].min(), own[0].max()))
        edges = edges[np.append(True, np.diff(edges) > 1e-4)]  # no slivers from rounding
        axes.append(np.column_stack([edges[:-1], edges[1:]]))
    if len(axes[0]) * len(axes[1]) > MAX_CELLS:
        raise StrandlineError(f"--grid nested has more than {MAX_CELLS:,} cells, the limit.")
    return Grid(axes[0].mean(axis=1), axes[1].mean(axis=1), *axes)


def _even_grid(rows: int, grids: Sequence[Grid | Mesh], options: Options) -> Grid:
    """The part of a global grid of square cells that all the `grids` may reach."""
    size = 180 / rows
    south, north, wests, easts = zip(*map(_reach, grids), strict=True)
    narrowest = np.subtract(easts, wests).argmin()
    west, east = wests[narrowest], easts[narrowest]
    row = np.arange(max((max(south) + 90) // size, 0), min(np.ceil((min(north) + 90) / size), rows))
    first, stop = (west + 180) // size, np.ceil((east + 180) / size)
    if stop - first >= 2 * rows:
        first, stop = 0, 2 * rows
    if row.size * (stop - first) > MAX_CELLS:
        raise StrandlineError(
            f"--grid {options.grid} has more than {MAX_CELLS:,} cells, the limit."
        )
    row = row if row.size else np.zeros(1)  # the grids share no place, which is said later
    column = np.arange(first, stop) - first // (2 * rows) * 2 * rows
    lat, lon = (np.add.outer(index, [0, 0.5, 1]) * 180 / rows for index in (row, column))
    return Grid(lat[:, 1] - 90, lon[:, 1] - 180, lat[:, ::2] - 90, lon[:, ::2] - 180)


def _reach(grid: Grid | Mesh) -> tuple[float, float, float, float]:
    """The southern, northern, western and eastern edge. The east may lie past 180."""
    if isinstance(grid, Grid):
        return (*grid.lat_bounds.flat[[0, -1]], *grid.lon_bounds.flat[[0, -1]])
    margin = 2 * np.sqrt(cell_size(grid)) or 1.0
    lat = grid.lat if grid.corner_lat is None else grid.corner_lat
    lon = grid.lon if grid.corner_lon is None else wrap_longitude(grid.corner_lon)
    west, east = min(
        ((np.nanmin(own), np.nanmax(own)) for own in (lon, lon % 360)), key=lambda e: e[1] - e[0]
    )
    south, north = np.nanmin(lat) - margin, np.nanmax(lat) + margin
    return (
        (-90, 90, -180, 180) if east - west > 180 else (south, north, west - margin, east + margin)
    )

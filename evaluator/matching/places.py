"""The places on which fields are compared, and how each field gets there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid, Mesh, Space, Stations, wrap_longitude
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.matching.space import SpaceMap, containing_cells, space_map
from strandline.evaluator.matching.space.cell_areas import AreaMap
from strandline.evaluator.matching.space.geometry import cell_size, extents, positions, same_points
from strandline.evaluator.regions import GLOBE, parse_region

SAME_STATION = 0.01  # degrees
_ANOTHER_SITE = 1.0  # degrees
_SAME_SIZE = 1.02  # grids whose cells differ by less are equally coarse
MAX_CELLS = 200_000_000

# Which of these cells or stations (lat, lon, height, width) lie in a region of a set.
RegionTest = Callable[[Floats, Floats, Floats, Floats], NDArray[np.bool_]]
Regrid = Callable[[Grid | Mesh, Grid | Mesh, str, float], SpaceMap]  # as `space_map`


@dataclass(eq=False)
class Places:
    """The cells or stations of an evaluation. Stations also carry what became of each."""

    space: Space
    inside: NDArray[np.bool_] | None = None  # the region; None: everywhere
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
        return _with_known_positions(stations)
    grids = [f.space for f in fields if not isinstance(f.space, Stations)]
    if options.grid == "coarser":
        sizes = [cell_size(grid) for grid in grids]
        chosen = next(g for g, s in zip(grids, sizes, strict=True) if s * _SAME_SIZE >= max(sizes))
    elif options.grid in ("reference", "model"):
        chosen = grids[0] if options.grid == "reference" else grids[min(1, len(grids) - 1)]
    else:
        return _global_grid(options.grid)
    alike = [grid for grid in grids if same_points(grid, chosen)]
    return max(alike, key=lambda g: (g.land_fraction is not None, g.cell_area is not None))


def places_in(space: Space, options: Options, region: RegionTest | None = None) -> Places:
    places = Places(space)
    box = GLOBE if region else parse_region(options.region)
    if region or box != GLOBE:
        every = np.arange(space.size)
        lat, lon = positions(space)
        sizes = (lat * np.nan,) * 2 if isinstance(space, Stations) else extents(space, every)
        places.inside = region(lat, lon, *sizes) if region else box.contains(lat, lon)
        places.leave_out(every[~places.inside], f"outside the region {options.region}")
    if isinstance(space, Stations):
        for name, values in space.attributes.items():
            places.describe(name, values.tolist())
    elif space.land_fraction is not None and options.weights != "none":
        has_land = space.land_fraction > 0
        places.inside = has_land if places.inside is None else places.inside & has_land
    return places


def map_onto(
    source: Field,
    places: Places,
    options: Options,
    drainage_area: Field | None = None,
    regrid: Regrid = space_map,
) -> SpaceMap:
    """From a field's points to the places, noting why a station has no source."""
    target = places.space
    if isinstance(target, Stations):
        picks = _sources_of_stations(source, target, places, options, drainage_area)
        mapping = SpaceMap.picking(picks)
    else:
        mapping = _regridding(source, target, options, regrid)
    if places.inside is None:
        return mapping
    return mapping.rows(np.flatnonzero(places.inside[mapping.targets]))


def _regridding(source: Field, target: Grid | Mesh, options: Options, regrid: Regrid) -> SpaceMap:
    assert not isinstance(source.space, Stations)
    aggregation = source.variable.aggregation
    asked = options.grid != "coarser" or options.regrid != "conservative"
    if aggregation == "routed" and not asked and not same_points(source.space, target):
        raise StrandlineError(
            f"{source.variable.id} follows rivers, and a mean over cells is not a discharge. "
            f"To regrid {source.dataset} all the same, give --grid or --regrid."
        )
    is_class = aggregation == "class" and options.regrid != "nearest"
    method = "most_common" if is_class else options.regrid
    try:
        mapping = regrid(source.space, target, method, options.min_area)
        is_area = aggregation == "area" and not same_points(source.space, target)
        return AreaMap.of(mapping, source.space, target) if is_area else mapping
    except StrandlineError as error:
        raise StrandlineError(f"Cannot regrid {source.dataset}: {error}") from error


def _sources_of_stations(
    source: Field, target: Stations, places: Places, options: Options, drainage_area: Field | None
) -> Ints:
    if isinstance(source.space, Stations):
        picks = same_stations(source.space, target)
        places.leave_out(np.flatnonzero(picks < 0), f"{source.dataset} has no such station")
        for unused in np.setdiff1d(np.arange(source.space.size), picks):
            if source.space.ids[unused] not in target.ids:
                places.reasons.setdefault(source.space.ids[unused], f"only in {source.dataset}")
        return picks
    unplaced = np.flatnonzero(np.isnan(target.lat + target.lon))
    if unplaced.size == target.size:
        raise StrandlineError(
            f"The stations that {source.dataset} is scored at have no positions. "
            "Ingest them again with --stations TABLE."
        )
    places.leave_out(unplaced, "its position is not known")
    if source.variable.aggregation == "routed":
        return _river_cells(source.space, target, places, options, drainage_area)
    picks = containing_cells(source.space, target.lat, target.lon)
    places.leave_out(np.flatnonzero(picks < 0), f"outside the grid of {source.dataset}")
    for name, values in zip(("cell_lat", "cell_lon"), positions(source.space, picks), strict=True):
        places.describe(name, np.where(picks < 0, np.nan, values.round(6)).tolist())
    return picks


def _river_cells(
    grid: Grid | Mesh, gauges: Stations, places: Places, options: Options, area: Field | None
) -> Ints:
    from strandline.evaluator.matching.rivers import match_gauges

    if area is not None and not same_points(area.space, grid):
        raise StrandlineError(f"The drainage areas of {area.dataset} lie on another grid.")
    km2 = None if area is None else area.parts[0].read(np.zeros(1, np.int64)).converted()[0, 0]
    matches = match_gauges(grid, gauges, km2, options.gauges)
    places.reasons = {**matches.reasons, **places.reasons}
    for name in sorted({name for attributes in matches.attributes for name in attributes}):
        places.describe(name, [attributes.get(name) for attributes in matches.attributes])
    return matches.cells


def same_stations(source: Stations, target: Stations) -> Ints:
    """For each target, the source with its id, else the nearest free one at its position."""
    by_id = {station: point for point, station in enumerate(source.ids)}
    picks = np.array([by_id.get(station, -1) for station in target.ids], np.int64)
    if _is_numbered(source) and _is_numbered(target):
        north, east = source.lat[picks] - target.lat, source.lon[picks] - target.lon
        if (np.hypot(north, wrap_longitude(east))[picks >= 0] > _ANOTHER_SITE).any():
            picks[:] = -1
    free = np.setdiff1d(np.flatnonzero(np.isfinite(source.lat + source.lon)), picks)
    for point in np.flatnonzero((picks < 0) & np.isfinite(target.lat + target.lon)):
        near = free[np.abs(source.lat[free] - target.lat[point]) <= SAME_STATION]
        east = wrap_longitude(source.lon[near] - target.lon[point])
        distance = np.hypot(source.lat[near] - target.lat[point], east)
        if near.size and distance.min() <= SAME_STATION:
            picks[point] = near[distance.argmin()]
    if source.size == target.size == 1 and np.isnan(source.lat + target.lat)[0]:
        picks[0] = 0  # two lone series, one with no position, can only mean each other
    return picks


def _is_numbered(stations: Stations) -> bool:
    """Whether the ids only count the rows of a file, which another may hold in another order."""
    return any(
        {*stations.ids} == {str(k + first) for k in range(stations.size)} for first in (0, 1)
    )


def _with_known_positions(spaces: Sequence[Stations]) -> Stations:
    """The first stations, with a position from the others where they have none."""
    first = spaces[0]
    lat, lon = first.lat, first.lon
    for other in spaces[1:]:
        if np.isnan(lat + lon).any():
            picks = same_stations(other, first)
            fill = np.isnan(lat + lon) & (picks >= 0)
            lat, lon = np.where(fill, other.lat[picks], lat), np.where(fill, other.lon[picks], lon)
    return first if lat is first.lat else Stations(first.ids, lat, lon, first.attributes)


def _global_grid(text: str) -> Grid:
    try:
        numerator, _, denominator = text.partition("/")
        degrees = float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        degrees = 0.0
    rows = round(180 / degrees) if 1e-6 < degrees <= 90 else 0
    if not rows or abs(rows * degrees / 180 - 1) > 1e-5:
        raise StrandlineError(
            f"--grid {text} is not coarser, model, reference, "
            "or degrees that divide 180, such as 0.5 or 1/12."
        )
    if 2 * rows**2 > MAX_CELLS:
        raise StrandlineError(f"--grid {text} has more than {MAX_CELLS:,} cells, the limit.")
    centres = (np.arange(2 * rows) + 0.5) * 180 / rows
    return Grid.around(centres[:rows] - 90, centres - 180)

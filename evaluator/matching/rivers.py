"""Find the model's river cell for each gauge. The cell under a gauge is often on another river."""

from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Mesh, Stations, unit_vectors, wrap_longitude
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space import containing_cells
from strandline.evaluator.matching.space.geometry import positions

REACH = 2  # cells searched on each side of a gauge
MAX_AREA_ERROR = 0.2
# CaMa-Flood's river maps, by minutes of arc, and the least catchment in km2 that each resolves.
SMALLEST_CATCHMENT = {15: 3000, 6: 500, 5: 350, 3: 150, 1: 100}

_SLACK = 1e-6  # areas and errors are often kept in single precision


class GaugeMatches(NamedTuple):
    cells: Ints  # of each station; -1 for one that is left out
    attributes: list[dict[str, str]]  # of each station: the method, the cell, the area error
    reasons: dict[str, str]  # why a station is left out, by its id


class _Candidates(NamedTuple):
    cells: Ints
    area_error: Floats
    objections: list[tuple[np.ndarray, str]]  # the first that applies to a gauge is its reason


def match_gauges(
    space: Grid | Mesh, stations: Stations, drainage_area: Floats | None, method: str
) -> GaugeMatches:
    """Match by "area", "allocation", "cell" or "auto". `drainage_area` is in km2, per cell."""
    area = _numbers(stations, "drainage_area")
    area[area <= 0] = np.nan
    if method == "auto":
        method = _best_method(space, stations, drainage_area is not None, area)
    if method == "allocation":
        found = _allocated(space, stations, area)
    elif method == "area":
        found = _searched(space, stations, area, drainage_area)
    else:
        under = containing_cells(space, stations.lat, stations.lon)
        error = area * np.nan if drainage_area is None else drainage_area[under] / area - 1
        found = _Candidates(under, error, _misplaced(stations, under))

    cells = found.cells.copy()
    reasons: dict[str, str] = {}
    for applies, reason in found.objections:
        cells[applies] = -1
        for i in np.flatnonzero(applies).tolist():
            text = reason.format(area=area[i], error=found.area_error[i])
            reasons.setdefault(stations.ids[i], text)
    lat, lon = positions(space, cells)
    attributes = []
    for i, cell in enumerate(cells):
        numbers = {"cell_lat": lat[i], "cell_lon": lon[i], "area_error": found.area_error[i]}
        known = {name: f"{value:.8g}" for name, value in numbers.items() if np.isfinite(value)}
        attributes.append({"matched_by": method, **known} if cell >= 0 else {})
    return GaugeMatches(cells, attributes, reasons)


def _best_method(space: Grid | Mesh, stations: Stations, has_map: bool, area: Floats) -> str:
    has_areas = np.isfinite(area).any()
    if has_map and has_areas:
        return "area"
    if _allocation_names(space)[0] in stations.attributes:
        return "allocation"
    needs = [] if has_map else ["the model's `drainage_area`, in its output or a static dataset"]
    needs += [] if has_areas else ["a `drainage_area` column (km2) in the gauges' --stations table"]
    raise StrandlineError(
        "The cell under a gauge is often on another river, and the gauges have no CaMa-Flood "
        f"allocation for this grid. To match by area, add {' and '.join(needs)}. "
        "To take the cell under each gauge, pass --gauges cell."
    )


def _misplaced(stations: Stations, under: Ints) -> list[tuple[np.ndarray, str]]:
    return [
        (np.isnan(stations.lat + stations.lon), "the gauge has no position"),
        (under < 0, "the gauge lies outside the model's grid"),
    ]


def _too_wrong(error: Floats) -> np.ndarray:
    return np.abs(error) > MAX_AREA_ERROR + _SLACK


def _searched(
    space: Grid | Mesh, stations: Stations, area: Floats, drainage_area: Floats | None
) -> _Candidates:
    if drainage_area is None or space.shape is None:
        raise StrandlineError(
            "--gauges area needs the model's `drainage_area` on a grid of rows and columns. "
            "Ingest it with the model or with --role static, or choose another --gauges."
        )
    under = containing_cells(space, stations.lat, stations.lon)
    around = _neighbourhood(under, space.shape, isinstance(space, Grid) and space.is_global)
    errors = np.where(drainage_area[around] > 0, drainage_area[around] / area[:, None] - 1, np.nan)
    centres = unit_vectors(*positions(space, around))
    closeness = (centres * unit_vectors(stations.lat, stations.lon)[:, None]).sum(axis=2)
    best = np.arange(stations.size), np.lexsort([-closeness, np.abs(errors).round(9)])[:, 0]
    error = errors[best]
    limit = f"{MAX_AREA_ERROR:.0%}"
    objections = [
        *_misplaced(stations, under),
        (np.isnan(area), "the gauge has no drainage area"),
        (np.isnan(error), f"no river lies within {REACH} cells"),
        (
            _too_wrong(error),
            f"no cell within {REACH} cells drains its {{area:.6g}} km2 to within {limit}; "
            "the best is off by {error:+.1%}",
        ),
    ]
    return _Candidates(around[best], error, objections)


def _neighbourhood(cells: Ints, shape: tuple[int, int], wraps: bool) -> Ints:
    """The cells [cell, neighbour] within reach. Past an edge, the edge's cells are repeated."""
    row, column = np.divmod(cells, shape[1])
    offsets = np.arange(-REACH, REACH + 1)
    rows = (row[:, None] + offsets).clip(0, shape[0] - 1)
    columns = column[:, None] + offsets
    columns = columns % shape[1] if wraps else columns.clip(0, shape[1] - 1)
    return (rows[:, :, None] * shape[1] + columns[:, None, :]).reshape(cells.size, -1)


def _river_map(space: Grid | Mesh) -> int:
    """The minutes of arc of the CaMa-Flood map that has this grid's cells; 0 if none has."""
    if isinstance(space, Grid):
        sides = 60 * np.concatenate([np.diff(space.lat_bounds), np.diff(space.lon_bounds)])
        for minutes in SMALLEST_CATCHMENT:
            if np.allclose(sides, minutes, rtol=0.01):
                return minutes
    return 0


def _allocation_names(space: Grid | Mesh) -> list[str]:
    return [f"cama_{part}_{_river_map(space):02d}min" for part in ("lat", "lon", "alloc_err")]


def _allocated(space: Grid | Mesh, stations: Stations, area: Floats) -> _Candidates:
    minutes, names = _river_map(space), _allocation_names(space)
    if not minutes:
        raise StrandlineError(
            "--gauges allocation needs a CaMa-Flood grid of 15, 6, 5, 3 or 1 minutes of arc, "
            "which the model's is not. Use --gauges area or cell."
        )
    if missing := [name for name in names if name not in stations.attributes]:
        raise StrandlineError(
            f"The gauges have no {' or '.join(missing)}, which --gauges allocation needs. "
            "Add that to their file or --stations table, or use --gauges area or cell."
        )
    lat, lon, error = (_numbers(stations, name) for name in names)
    allocated = (np.abs(lat) <= 90) & (np.abs(lon) <= 360) & np.isfinite(error)
    cells = containing_cells(space, np.where(allocated, lat, np.nan), wrap_longitude(lon))
    smallest = SMALLEST_CATCHMENT[minutes]
    objections = [
        (~allocated, f"the gauge has no allocation on the {minutes}-minute river map"),
        (cells < 0, "its allocated cell lies outside the model's grid"),
        (_too_wrong(error), f"its allocation error, {{error:+.1%}}, exceeds {MAX_AREA_ERROR:.0%}"),
        (area < smallest, f"its {{area:.6g}} km2 are under the {smallest} that the grid resolves"),
    ]
    return _Candidates(cells, error, objections)


def _numbers(stations: Stations, name: str) -> Floats:
    try:
        return np.array(stations.attributes.get(name, [np.nan] * stations.size), np.float64)
    except ValueError as error:
        raise StrandlineError(f"The gauges' {name} must hold numbers only: {error}.") from error

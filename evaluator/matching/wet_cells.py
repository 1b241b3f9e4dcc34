"""A gauge in a harbour often falls in a land cell of the model, and moves to a wet neighbour."""

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid, Mesh, Stations, km_of_chords, unit_vectors
from strandline.evaluator.matching.places import CommonPlaces
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.space.maps import SpaceMap

_AROUND = np.array([(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column])
_ONE_CELL_AWAY = 1.5  # from a cell's centre, in distances between centres


def ever_has_value(field: Field, points: Ints) -> NDArray[np.bool_]:
    """Whether each point's top level has a value in the record's first, middle or last step.

    Land is blank throughout, whereas a tidal flat or a step that failed is so only at times.
    """
    wanted, back = np.unique(points, return_inverse=True)
    found, parts = np.zeros(wanted.size, bool), field.parts
    top = None if field.depths is None else np.zeros(1, np.int64)
    for share in (0, 0.5, 1):
        part, blank = parts[int(share * (len(parts) - 1))], np.flatnonzero(~found)
        if blank.size:
            step = np.array([int(share * (len(part.time) - 1))])
            found[blank] = ~np.isnan(part.read(step, top, wanted[blank]).values[0, 0])
    return found[back].reshape(points.shape)


def in_wet_cells(field: Field, cells: Ints, places: CommonPlaces) -> Ints:
    """Each station's own cell or, if that is dry, the nearest wet one beside it. -1: none."""
    space, stations = field.space, places.space
    assert isinstance(stations, Stations) and not isinstance(space, Stations)
    is_dry = np.zeros(cells.size, bool)
    is_dry[cells >= 0] = ~ever_has_value(field, cells[cells >= 0])
    # An unstructured mesh has no cells on land, and some grids give theirs no position.
    lacks_land = isinstance(space, Mesh) and (not space.shape or np.isnan(space.lat).any())
    is_off = (cells < 0) & np.isfinite(stations.lat + stations.lon) & lacks_land
    if not (moving := np.flatnonzero(is_dry | is_off)).size:
        return cells
    at = unit_vectors(stations.lat[moving], stations.lon[moving])
    near = _nearest(space, at) if lacks_land else _adjoining(space, cells[moving])
    is_wet = near >= 0
    is_wet[is_wet] = ever_has_value(field, near[is_wet])
    chords = np.linalg.norm(unit_vectors(*positions(space, near)) - at[:, None], axis=-1)
    chords = np.where(is_wet, chords, np.inf)
    best, has_wet = chords.argmin(axis=1), is_wet.any(axis=1)
    cells, km = cells.copy(), np.full(cells.size, np.nan)
    cells[moving] = np.where(has_wet, near[np.arange(moving.size), best], -1)
    km[moving[has_wet]] = km_of_chords(chords.min(axis=1)[has_wet])
    if has_wet.any():
        places.describe("moved_km", km.round(3).tolist())
    reason = f"its cell of {field.dataset} is land, and so are those around it"
    places.leave_out(np.flatnonzero(is_dry & (cells < 0)), reason)
    return cells


def own_cells_at_coasts(field: Field, blend: SpaceMap, cells: Ints) -> SpaceMap:
    """The `blend`, but a station that lacks water at any of its corners takes its wet cell."""
    from scipy.sparse import coo_array

    counts = 1 if blend.starts is None else np.diff(blend.starts)
    stations = np.repeat(blend.targets, counts)
    is_kept = ~np.isin(stations, stations[~ever_has_value(field, blend.sources)])
    coastal = np.setdiff1d(np.flatnonzero(cells >= 0), stations[is_kept])
    shares = np.ones(stations.size) if blend.shares is None else blend.shares
    entries = (
        np.append(stations[is_kept], coastal),
        np.append(blend.sources[is_kept], cells[coastal]),
    )
    shares = np.append(shares[is_kept], np.ones(coastal.size))
    matrix = coo_array((shares, entries), (cells.size, field.space.size))
    return SpaceMap.blending(matrix, blend.min_share, None)


def _adjoining(space: Grid | Mesh, cells: Ints) -> Ints:
    """[cell, 8], with -1 beyond the edge."""
    assert space.shape
    height, width = space.shape
    rows, columns = np.array(np.divmod(cells, width))[..., None] + _AROUND.T[:, None]
    if isinstance(space, Grid) and space.is_global:
        columns %= width
    is_inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return np.where(is_inside, rows * width + columns, -1)


def _nearest(space: Grid | Mesh, at: Floats) -> Ints:
    """[position, 9]: the cells whose edge lies within about one cell of it, or else -1."""
    from scipy.spatial import KDTree

    lat, lon = positions(space)
    placed = np.flatnonzero(np.isfinite(lat + lon))
    tree = KDTree(unit_vectors(lat[placed], lon[placed]))
    distances, nearest = tree.query(at, k=[*range(1, min(9, placed.size) + 1)])
    spacing = tree.query(tree.data[nearest], k=[min(2, placed.size)])[0][..., 0]
    return np.where(distances <= _ONE_CELL_AWAY * spacing, placed[nearest], -1)

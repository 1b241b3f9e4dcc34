"""Overlaps and containing cells where a side is a mesh."""

import threading
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Mesh, unit_vectors
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space.maps import SpaceMap
from strandline.evaluator.matching.space.polygons import contain, overlap_areas, polygon_areas

# A parallel is no great circle, so it is drawn in pieces: at most 1e-4° from its true line.
_PARALLEL_PIECE = 0.25
_SLIVER = 1e-9  # of a cell: rounding where two cells only touch
_CELLS_AT_ONCE = 100_000


class Circles(NamedTuple):
    """Circles of about one size on the unit sphere."""

    numbers: Ints
    radius: Floats
    tree: KDTree  # of their centres


class CellPolygons(NamedTuple):
    """The cells of a space that have an area, as anticlockwise polygons."""

    points: Ints
    polygons: Floats
    area: Floats
    circles: list[Circles]


# Observations are looked up a day at a time, and for each variable.
_INDEXES: WeakKeyDictionary[Mesh, list[Circles]] = WeakKeyDictionary()
_INDEX_LOCK = threading.Lock()


def conservative(source: Grid | Mesh, target: Grid | Mesh, min_area: float) -> SpaceMap:
    sources, targets = _cells(source), _cells(target)
    of_source, of_target = _close_pairs(sources.circles, targets.circles)
    if isinstance(source, Mesh):
        shared = overlap_areas(sources.polygons, targets.polygons, of_source, of_target)
    else:
        shared = overlap_areas(targets.polygons, sources.polygons, of_target, of_source)
    share = shared / targets.area[of_target]
    real = share > _SLIVER * np.minimum(1, sources.area[of_source] / targets.area[of_target])
    entries = (share[real], (targets.points[of_target[real]], sources.points[of_source[real]]))
    matrix = sparse.coo_array(entries, shape=(target.size, source.size))
    return SpaceMap.blending(matrix, min_area, source.land_fraction)


def containing_cells(mesh: Mesh, lat: Floats, lon: Floats) -> Ints:
    """The cell around each position; -1 outside."""
    with _INDEX_LOCK:
        if mesh not in _INDEXES:
            _INDEXES[mesh] = _index_of(mesh)
        index = _INDEXES[mesh]
    found, known = np.full(lat.size, -1), np.flatnonzero(np.isfinite(lat + lon))
    # The samples of a cast share their position.
    places, place = np.unique(lat[known] + 1j * lon[known], return_inverse=True)
    points = unit_vectors(places.real, places.imag)
    if mesh.corner_lat is None or mesh.corner_lon is None:
        found[known] = _nearest_centres(index[0], points)[place]
        return found
    cell, point = _close_pairs(index, _trees(points, np.zeros(len(points))))
    polygons, area = _anticlockwise(mesh.corner_lat[cell], mesh.corner_lon[cell])
    inside = contain(polygons, points, np.arange(cell.size), point) & (area > 0)
    holders = np.full(len(points), -1)
    np.maximum.at(holders, point[inside], cell[inside])
    found[known] = holders[place]
    return found


def _index_of(mesh: Mesh) -> list[Circles]:
    if mesh.corner_lat is None or mesh.corner_lon is None:
        centres = unit_vectors(mesh.lat, mesh.lon)
        return _trees(centres, 0 * centres[:, 0])
    pieces = (slice(at, at + _CELLS_AT_ONCE) for at in range(0, mesh.size, _CELLS_AT_ONCE))
    circles = [_around(unit_vectors(mesh.corner_lat[at], mesh.corner_lon[at])) for at in pieces]
    return _trees(*map(np.concatenate, zip(*circles, strict=True)))


def _nearest_centres(centres: Circles, points: Floats) -> Ints:
    """With no corners, a cell reaches half a diagonal: judged by its nearest neighbour."""
    tree = centres.tree
    distance, nearest = tree.query(points)
    spacing = tree.query(tree.data[nearest], k=2)[0][:, 1]
    is_inside = (distance <= 0.75 * spacing) & np.isfinite(spacing)
    return np.where(is_inside, centres.numbers[nearest], -1)


def _corners(space: Grid | Mesh) -> tuple[Floats, Floats]:
    if isinstance(space, Grid):
        pieces = int(np.ceil(np.diff(space.lon_bounds).max() / _PARALLEL_PIECE - 1e-3))
        along = np.linspace(space.lon_bounds[:, 0], space.lon_bounds[:, 1], pieces + 1, axis=1)
        lon = np.tile(np.hstack([along, along[:, ::-1]]), (space.lat.size, 1))
        return space.lat_bounds.repeat(pieces + 1, axis=1).repeat(space.lon.size, axis=0), lon
    if space.corner_lat is None or space.corner_lon is None:
        raise StrandlineError(
            "its cells have no corners, which conservative regridding needs. Use --regrid nearest."
        )
    return space.corner_lat, space.corner_lon


def _cells(space: Grid | Mesh) -> CellPolygons:
    polygons, area = _anticlockwise(*_corners(space))
    points = np.flatnonzero(area > 0)
    polygons = polygons[points]
    return CellPolygons(points, polygons, area[points], _trees(*_around(polygons)))


def _anticlockwise(corner_lat: Floats, corner_lon: Floats) -> tuple[Floats, Floats]:
    """The polygons, and their areas."""
    polygons = unit_vectors(corner_lat, corner_lon)
    area = polygon_areas(polygons)
    polygons[area < 0] = polygons[area < 0, ::-1]
    return polygons, np.abs(area)


def _around(polygons: Floats) -> tuple[Floats, Floats]:
    """The centre and the radius of a circle around each."""
    centre = np.einsum("pcx->px", polygons)
    centre /= np.linalg.norm(centre, axis=1, keepdims=True)
    radius = np.sqrt(2 - 2 * np.einsum("pcx,px->pc", polygons, centre).min(axis=1).clip(max=1))
    return centre, radius + 1e-7


def _trees(centre: Floats, radius: Floats) -> list[Circles]:
    """Circles are searched by size, so a few huge ones cost little. Blank ones are left out."""
    size, is_known = np.frexp(radius)[1], np.isfinite(radius)
    groups = (np.flatnonzero(is_known & (size == one)) for one in np.unique(size[is_known]))
    return [Circles(at, radius[at], KDTree(centre[at], balanced_tree=False)) for at in groups]


def _close_pairs(first: list[Circles], second: list[Circles]) -> tuple[Ints, Ints]:
    """The numbers of the circles that meet."""
    found = [np.empty((2, 0), np.int64)]
    for a, b in product(first, second):
        reach = a.radius.max() + b.radius.max()
        near = a.tree.sparse_distance_matrix(b.tree, reach, output_type="ndarray")
        near = near[near["v"] <= a.radius[near["i"]] + b.radius[near["j"]]]
        found.append(np.stack([a.numbers[near["i"]], b.numbers[near["j"]]]))
    of_first, of_second = np.ascontiguousarray(np.hstack(found))
    return of_first, of_second

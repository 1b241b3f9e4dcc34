"""Overlaps and containing cells where a side is a mesh."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Mesh
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space.geometry import unit_vectors
from strandline.evaluator.matching.space.maps import SpaceMap
from strandline.evaluator.matching.space.polygons import contain, overlap_areas, polygon_areas

# A parallel is no great circle, so it is drawn in pieces: at most 1e-4° from its true line.
_PARALLEL_PIECE = 0.25
_SLIVER = 1e-9  # of a cell: rounding where two cells only touch


class Cells(NamedTuple):
    """The cells of a space that have an area, as anticlockwise polygons."""

    points: Ints
    polygons: Floats
    area: Floats
    centre: Floats
    radius: Floats


def conservative(source: Grid | Mesh, target: Grid | Mesh, min_area: float) -> SpaceMap:
    sources, targets = _cells(source), _cells(target)
    of_source, of_target = _close_pairs(
        sources.centre, sources.radius, targets.centre, targets.radius
    )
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
    found = np.full(lat.size, -1)
    known = np.flatnonzero(np.isfinite(lat + lon))
    points = unit_vectors(lat[known], lon[known])
    if mesh.corner_lat is None:
        found[known] = _nearest_centres(mesh, points)
        return found
    cells = _cells(mesh)
    cell, point = _close_pairs(cells.centre, cells.radius, points, np.zeros(known.size))
    inside = contain(cells.polygons, points, cell, point)
    found[known[point[inside]]] = cells.points[cell[inside]]
    return found


def _nearest_centres(mesh: Mesh, points: Floats) -> Ints:
    """With no corners, a cell reaches half a diagonal: judged by its nearest neighbour."""
    cells = np.flatnonzero(np.isfinite(mesh.lat + mesh.lon))
    tree = KDTree(unit_vectors(mesh.lat[cells], mesh.lon[cells]))
    distance, nearest = tree.query(points)
    spacing = tree.query(tree.data[nearest], k=2)[0][:, 1]
    return np.where((distance <= 0.75 * spacing) & np.isfinite(spacing), cells[nearest], -1)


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


def _cells(space: Grid | Mesh) -> Cells:
    polygons = unit_vectors(*_corners(space))
    area = polygon_areas(polygons)
    polygons[area < 0] = polygons[area < 0, ::-1]
    points = np.flatnonzero(np.abs(area) > 0)
    polygons = polygons[points]
    centre = polygons.mean(axis=1)
    centre /= np.linalg.norm(centre, axis=1, keepdims=True)
    radius = np.sqrt(2 - 2 * np.einsum("pcx,px->pc", polygons, centre).min(axis=1).clip(max=1))
    return Cells(points, polygons, np.abs(area[points]), centre, radius + 1e-7)


def _close_pairs(a: Floats, radius_a: Floats, b: Floats, radius_b: Floats) -> tuple[Ints, Ints]:
    """Pairs whose circles meet. Cells are searched by size, so a few huge ones cost little."""
    found = [np.empty((2, 0), np.int64)]
    groups_b = [(members, KDTree(b[members])) for members in _by_size(radius_b)]
    for in_a in _by_size(radius_a):
        tree_a = KDTree(a[in_a])
        for in_b, tree_b in groups_b:
            reach = radius_a[in_a].max() + radius_b[in_b].max()
            near = tree_a.sparse_distance_matrix(tree_b, reach, output_type="ndarray")
            pairs = np.stack([in_a[near["i"]], in_b[near["j"]]])
            found.append(pairs[:, near["v"] <= radius_a[pairs[0]] + radius_b[pairs[1]]])
    first, second = np.ascontiguousarray(np.hstack(found))
    return first, second


def _by_size(radius: Floats) -> list[Ints]:
    size = np.frexp(radius)[1]
    return [np.flatnonzero(size == value) for value in np.unique(size)]

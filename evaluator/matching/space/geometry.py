"""Positions, sizes and likeness of the points of a space."""

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import (
    EARTH_RADIUS,
    Floats,
    Grid,
    Mesh,
    Space,
    unit_vectors,
    wrap_longitude,
)

# Coordinates kept in single precision differ from their doubles by up to this, in degrees.
SAME_DEGREES = 4e-5


def positions(space: Space, points: Ints | None = None) -> tuple[Floats, Floats]:
    """The latitudes and longitudes of these points (None: all)."""
    chosen = np.arange(space.size) if points is None else points
    if isinstance(space, Grid):
        row = chosen // space.lon.size  # several times quicker than divmod
        return space.lat[row], wrap_longitude(space.lon)[chosen - row * space.lon.size]
    return space.lat[chosen], space.lon[chosen]


def extents(space: Grid | Mesh, points: Ints) -> tuple[Floats, Floats]:
    """The heights and widths of cells in degrees; NaN for a mesh with no corners."""
    if isinstance(space, Grid):
        row, column = np.divmod(points, space.lon.size)
        return np.diff(space.lat_bounds)[:, 0][row], np.diff(space.lon_bounds)[:, 0][column]
    if space.corner_lat is None or space.corner_lon is None:
        return np.full(points.size, np.nan), np.full(points.size, np.nan)
    east = wrap_longitude(space.corner_lon[points] - space.lon[points, None])
    return np.ptp(space.corner_lat[points], axis=1), np.ptp(east, axis=1)


def areas(space: Grid | Mesh, points: Ints) -> Floats | None:
    """Whole cell areas in m2: the file's own, else from the edges; None if neither is known."""
    if space.cell_area is not None:
        return space.cell_area[points]
    if isinstance(space, Grid):
        return space.areas_within_bounds(points)
    if space.corner_lat is None or space.corner_lon is None:
        return None
    from strandline.evaluator.matching.space.polygons import polygon_areas

    corners = unit_vectors(space.corner_lat[points], space.corner_lon[points])
    return np.abs(polygon_areas(corners)) * EARTH_RADIUS**2


def cell_size(space: Grid | Mesh) -> float:
    """A typical cell's height times its width, in square degrees; 0 if unknown."""
    if isinstance(space, Grid):
        return float(np.median(np.diff(space.lat_bounds)) * np.median(np.diff(space.lon_bounds)))
    area = areas(space, np.arange(space.size))
    if area is None:
        return 0.0
    square_degree = np.radians(EARTH_RADIUS) ** 2 * np.cos(np.radians(space.lat))
    return float(np.nanmedian(area / square_degree))


def same_points(a: Space, b: Space) -> bool:
    """Whether two grids or meshes are one, but for rounding."""
    if isinstance(a, Grid) and isinstance(b, Grid):
        first, second = (a.lat, a.lon), (b.lat, b.lon)
    elif a.size == b.size:
        first, second = positions(a), positions(b)
    else:
        return False
    return all(
        x.shape == y.shape and not (np.abs(wrap_longitude(x - y)) > SAME_DEGREES).any()
        for x, y in zip(first, second, strict=True)
    )

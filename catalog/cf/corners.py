"""The corners of cells whose file gives only their centres."""

import numpy as np

from strandline.catalog.space import (
    Floats,
    bounds_between,
    degrees_of,
    unit_vectors,
    wrap_longitude,
)

Corners = tuple[Floats, Floats]  # latitudes and longitudes, [point, corner]


def around_cells(nodes: Floats) -> Floats:
    """From the (rows + 1, columns + 1) nodes of a grid to the four of each cell."""
    corners = nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def edges_between(centres: Floats) -> Floats:
    bounds = bounds_between(centres)
    return np.append(bounds[:, 0], bounds[-1, 1])


def corners_of_rows(lat: Floats, lon: Floats) -> Corners:
    """Midway between 2-D centres. Vectors stand in for angles, which jump at seams and poles."""
    centres = np.pad(unit_vectors(lat, lon), ((1, 1), (1, 1), (0, 0)), constant_values=np.nan)
    for _ in range(2):  # the second pass reaches the cells that touch only at a corner
        _extend(centres)
    nodes = centres[:-1, :-1] + centres[:-1, 1:] + centres[1:, :-1] + centres[1:, 1:]
    node_lat, node_lon = degrees_of(nodes)
    return around_cells(node_lat), around_cells(node_lon)


def _extend(centres: Floats) -> None:
    """Continue the rows and columns by one cell, past the grid's edges and into blank blocks."""
    is_known = np.pad(np.isfinite(centres[..., 0]), 2)
    row, column = np.nonzero(~is_known[2:-2, 2:-2])
    total, count = np.zeros((row.size, 3)), np.zeros(row.size)
    for down, across in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        near, far = ((row + down * cells, column + across * cells) for cells in (1, 2))
        both = is_known[near[0] + 2, near[1] + 2] & is_known[far[0] + 2, far[1] + 2]
        total[both] += 2 * centres[near[0][both], near[1][both]]
        total[both] -= centres[far[0][both], far[1][both]]
        count += both
    found = count > 0
    centres[row[found], column[found]] = total[found] / count[found, None]


def corners_of_vector(lat: Floats, lon: Floats) -> Corners | None:
    """For the land cells of a regular grid, or a reduced Gaussian grid. Else None."""
    if not (np.isfinite(lat) & np.isfinite(lon)).all():
        return None
    rows, row, counts = np.unique(lat, return_inverse=True, return_counts=True)
    if rows.size < 2 or lat.size < 1.5 * rows.size:
        return None
    height, width = _lattice_step(rows), _lattice_step(np.unique(lon))
    by_row = np.lexsort((lon, row))
    in_one_row = np.diff(row[by_row]) == 0
    spacing = np.diff(lon[by_row])[in_one_row]
    widths: Floats | float
    if counts.min() > 3 and np.allclose(spacing, 360 / counts[row[by_row][1:][in_one_row]], 1e-2):
        widths, (south, north) = 360 / counts[row], bounds_between(rows)[row].T
    elif height and width:
        widths, south, north = width, lat - height / 2, lat + height / 2
    else:
        return None
    return corners_of_boxes(south, north, lon - widths / 2, lon + widths / 2)


def corners_of_boxes(south: Floats, north: Floats, west: Floats, east: Floats) -> Corners:
    corner_lat = np.column_stack([south, south, north, north]).clip(-90, 90)
    return corner_lat, wrap_longitude(np.column_stack([west, east, east, west]))


def _lattice_step(values: Floats) -> float | None:
    """The spacing of ascending values that lie on a lattice, most of them next to another."""
    gaps = np.diff(values)
    if not gaps.size:
        return None
    multiples = gaps / gaps.min()
    single = np.rint(multiples) == 1
    on_lattice = np.abs(multiples - np.rint(multiples)) < 0.02 * multiples
    return float(gaps[single].mean()) if on_lattice.all() and single.mean() >= 0.5 else None

"""Cells that are no part of a grid: copies along its edges, and blocks with no true position."""

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.space import Floats, unit_vectors, wrap_longitude

_HALO = 4  # a halo, and the cells that it copies, lie within this many of an edge
_SAME_DEGREES = 1e-4  # what single precision makes of one longitude written two ways


def without_placeholders(lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    """NEMO writes -1 or 0 as both latitude and longitude over land that had no processor."""
    is_marked = np.pad((lat == lon) & ((lat == 0) | (lat == -1)), 1)
    has_company = (
        is_marked[2:, 1:-1] | is_marked[:-2, 1:-1] | is_marked[1:-1, 2:] | is_marked[1:-1, :-2]
    )
    is_blank = is_marked[1:-1, 1:-1] & has_company  # one alone may truly lie there
    if not is_blank.any() or is_blank.all():
        return lat, lon
    return np.where(is_blank, np.nan, lat), np.where(is_blank, np.nan, lon)


def repeated_columns(lon: Floats) -> NDArray[np.bool_]:
    """The columns at either end that copy one at the other. Of two, the outer is the copy."""
    is_copy = np.zeros(lon.size, bool)
    for first in range(min(_HALO, lon.size // 2)):
        for last in range(min(_HALO, lon.size // 2)):
            if lon.size > 3 and abs(wrap_longitude(lon[first] - lon[-1 - last])) < _SAME_DEGREES:
                is_copy[first if first < last else -1 - last] = True
    is_round = np.ptp(lon) > 180
    return is_copy & is_round


def repeated_cells(lat: Floats, lon: Floats) -> NDArray[np.bool_]:
    """The cells near the edges of 2-D positions that copy another: a seam, or a northern fold.

    Of two cells in one place the outer is the copy, which a model may leave unfilled.
    """
    from scipy.spatial import KDTree

    is_copy = np.zeros(lat.shape, bool)
    rows, columns = (
        np.minimum(np.arange(n), np.arange(n)[::-1]).clip(max=_HALO) for n in lat.shape
    )
    near_edge = (rows[:, None] < _HALO) | (columns < _HALO)
    row, column = np.nonzero(near_edge & (np.abs(lat) < 89.999) & np.isfinite(lon))
    if min(lat.shape) < 2 or row.size < 2:
        return is_copy
    points = unit_vectors(lat[row, column], lon[row, column])
    spacing = np.median(np.linalg.norm(np.diff(points, axis=0), axis=1))
    if not spacing:
        return is_copy
    reach = min(np.radians(_SAME_DEGREES), spacing / 100)
    first, second = KDTree(points).query_pairs(reach, output_type="ndarray").T
    inward = rows[row] + columns[column]
    copies = np.where(inward[first] < inward[second], first, second)
    is_copy[row[copies], column[copies]] = True
    return is_copy

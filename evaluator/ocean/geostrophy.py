"""Surface currents in balance with the slope of the sea surface."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.io import buffers
from strandline.catalog.space import EARTH_RADIUS, Floats, Grid
from strandline.common.compiled import kernel

GRAVITY = 9.81
ROTATION = 7.2921e-5


def geostrophic_current(
    height: NDArray[Any], grid: Grid, *, northward: bool, equator_band: float = 5.0
) -> Floats:
    """One component in m/s, by centred differences that are one-sided at the grid's edges.

    It is blank beside a blank height, at the poles, and within `equator_band` of the equator.
    """
    lat = np.radians(grid.lat)
    balanced = (np.abs(grid.lat) >= equator_band) & (grid.lat != 0) & (np.abs(grid.lat) < 90)
    factor = GRAVITY / (2 * ROTATION * np.where(balanced, np.sin(lat), np.nan) * EARTH_RADIUS)
    rows, current = height.reshape(grid.shape), buffers.empty(grid.shape, np.float64)
    if northward:
        west, east, span = _neighbours(np.radians(grid.lon), wraps=grid.is_global)
        _along_rows(rows, west[0], east[-1], 1 / span, factor / np.cos(lat), current)
    else:
        south, north, span = _neighbours(lat, wraps=False)
        _across_rows(rows, south, north, -factor / span, current)
    return current.ravel()


def _neighbours(angles: Floats, *, wraps: bool) -> tuple[Ints, Ints, Floats]:
    """The indexes on either side of each, and the angle between those two."""
    mode: Any = "wrap" if wraps else "edge"
    index = np.pad(np.arange(angles.size), 1, mode)
    span = (angles[index[2:]] - angles[index[:-2]]) % (2 * np.pi)
    return index[:-2], index[2:], np.where(span > 0, span, np.nan)


@kernel
def _across_rows(height: Any, south: Ints, north: Ints, factor: Floats, out: Floats) -> None:
    for row in range(out.shape[0]):
        before, after, current = height[south[row]], height[north[row]], out[row]
        for i in range(current.size):
            current[i] = factor[row] * (np.float64(after[i]) - np.float64(before[i]))


@kernel
def _along_rows(
    height: Any, before_first: int, after_last: int, per_span: Floats, factor: Floats, out: Floats
) -> None:
    padded = np.empty(out.shape[1] + 2)
    for row in range(out.shape[0]):
        line, current = height[row], out[row]
        padded[0], padded[-1] = line[before_first], line[after_last]
        for i in range(line.size):
            padded[i + 1] = line[i]
        for i in range(line.size):
            current[i] = factor[row] * per_span[i] * (padded[i + 2] - padded[i])

"""Particles carried by surface currents, and the distance between two sets of them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import EARTH_RADIUS, Floats, Grid, wrap_longitude
from strandline.common.compiled import inlined, kernel
from strandline.evaluator.ocean.lattice import axes_of, east_of, locate

HOURS = 24
_STAGE_TIME = (0.0, 0.5, 0.5, 1.0)
_STAGE_WEIGHT = (1 / 6, 1 / 3, 1 / 3, 1 / 6)
_TOGETHER = 16  # particles that take each stage in turn, so that the processor overlaps them

Current = tuple[NDArray[Any], NDArray[Any]]  # eastward and northward, in m/s


class Positions(NamedTuple):
    lat: Floats  # NaN once off the grid
    lon: Floats
    afloat: NDArray[np.bool_]


def draw(candidates: Ints, lat: Floats, count: int, seed: int) -> Ints:
    """Some of the candidates, each with a chance in proportion to the cosine of its latitude."""
    weight = np.cos(np.radians(lat))
    size = min(count, candidates.size)
    return np.random.RandomState(seed).choice(candidates, size, False, weight / weight.sum())


def advance_one_day(
    particles: Positions,
    grid: Grid,
    today: Current,
    tomorrow: Current,
    metres_per_degree: float,
    *,
    keep_last: bool = False,
) -> Positions:
    """Runge-Kutta steps of an hour, bilinear in space and linear in time; a blank is at rest.

    A particle that leaves the grid ends. With `keep_last`, it is reported once more where it was.
    """
    lat, lon = (np.where(particles.afloat, axis, np.nan) for axis in particles[:2])
    hours = np.zeros(lat.size, np.int64)
    dtype = np.result_type(*today, *tomorrow)
    u0, v0, u1, v1 = (plane.astype(dtype, copy=False) for plane in (*today, *tomorrow))
    rows, around = axes_of(grid)
    _advance(lat, lon, hours, rows, around, grid.lon.size, u0, v0, u1, v1, 3600 / metres_per_degree)
    afloat = hours == HOURS
    reported = hours > 0 if keep_last else afloat
    return Positions(np.where(reported, lat, np.nan), np.where(reported, lon, np.nan), afloat)


def great_circle_km(a: Positions, b: Positions) -> Floats:
    north, east = np.radians(a.lat - b.lat), np.radians(a.lon - b.lon)
    across = np.cos(np.radians(a.lat)) * np.cos(np.radians(b.lat)) * np.sin(east / 2) ** 2
    haversine = np.minimum(np.sin(north / 2) ** 2 + across, 1)
    return 2 * EARTH_RADIUS / 1000 * np.arcsin(np.sqrt(haversine))


def flat_degrees(a: Positions, reference: Positions) -> Floats:
    """The distance on a plane that touches the globe at the reference's particle."""
    east = wrap_longitude(a.lon - reference.lon) * np.cos(np.radians(reference.lat))
    return np.hypot(a.lat - reference.lat, east)


@inlined
def _load(plane: Any, row: int, column: int, columns: int, corners: Floats) -> None:
    south, east = row * columns, column + 1 if column + 1 < columns else 0
    north = min(south + columns, plane.size - columns)
    for corner, point in enumerate((south + column, south + east, north + column, north + east)):
        corners[corner] = plane[point] if abs(plane[point]) < np.inf else 0.0


@inlined
def _blend(c: Floats, p: int, k: int, north: float, east: float, later: float) -> float:
    """Component k of particle p's cell, from its corners [particle, field, corner]."""
    sw = c[p, k, 0] + later * (c[p, k + 2, 0] - c[p, k, 0])
    se = c[p, k, 1] + later * (c[p, k + 2, 1] - c[p, k, 1])
    nw = c[p, k, 2] + later * (c[p, k + 2, 2] - c[p, k, 2])
    ne = c[p, k, 3] + later * (c[p, k + 2, 3] - c[p, k, 3])
    south = sw + east * (se - sw)
    return south + north * (nw + east * (ne - nw) - south)


@inlined
def _cosine(origin: float, cosine: float, sine: float, lat: float) -> float:
    """Of a latitude, from that of one nearby: exact to 1e-14, and much cheaper."""
    d = lat * (np.pi / 180) - origin
    if abs(d) > 0.01:
        return np.cos(origin + d)
    square = d * d
    even = 1 - square * (1 / 2 - square * (1 / 24))
    return cosine * even - sine * d * (1 - square * (1 / 6 - square * (1 / 120)))


@kernel
def _advance(
    lat: Floats, lon: Floats, hours: Ints, rows: Floats, around: Floats, columns: int,
    u0: Any, v0: Any, u1: Any, v1: Any, degrees_per_hour: float,
) -> None:  # fmt: skip
    corners = np.zeros((_TOGETHER, 4, 4))
    cell = np.full((_TOGETHER, 2), -1)
    slope, total = np.zeros((_TOGETHER, 2)), np.zeros((_TOGETHER, 2))
    moving = np.empty(_TOGETHER, np.bool_)
    for first in range(0, lat.size, _TOGETHER):
        count = min(_TOGETHER, lat.size - first)
        moving[:] = True
        origin = np.radians(lat[first : first + count])
        cosine, sine = np.cos(origin), np.sin(origin)
        for hour in range(HOURS):
            total[:] = 0.0
            for stage in range(4):
                ahead, later = _STAGE_TIME[stage], (hour + _STAGE_TIME[stage]) / HOURS
                for p in range(count):
                    if not moving[p]:
                        continue
                    y = lat[first + p] + ahead * slope[p, 0]
                    x = east_of(around[0], lon[first + p] + ahead * slope[p, 1])
                    row, north = locate(rows, y, cell[p, 0])
                    column, east = locate(around, x, cell[p, 1])
                    if row < 0 or column < 0:
                        moving[p] = False
                        continue
                    if row != cell[p, 0] or column != cell[p, 1]:
                        cell[p, 0], cell[p, 1] = row, column
                        _load(u0, row, column, columns, corners[p, 0])
                        _load(v0, row, column, columns, corners[p, 1])
                        _load(u1, row, column, columns, corners[p, 2])
                        _load(v1, row, column, columns, corners[p, 3])
                    stretch = degrees_per_hour / _cosine(origin[p], cosine[p], sine[p], y)
                    slope[p, 0] = degrees_per_hour * _blend(corners, p, 1, north, east, later)
                    slope[p, 1] = stretch * _blend(corners, p, 0, north, east, later)
                    total[p, 0] += _STAGE_WEIGHT[stage] * slope[p, 0]
                    total[p, 1] += _STAGE_WEIGHT[stage] * slope[p, 1]
            for p in range(count):
                if moving[p]:
                    lat[first + p] += total[p, 0]
                    lon[first + p] += total[p, 1]
                    hours[first + p] += 1

"""Areas and overlaps of polygons on the unit sphere, whose edges are great circles.

A polygon is [corner, xyz]. Working in three dimensions needs no case for poles or the seam.
"""

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import inlined, kernel

_SAME_CORNER = 1e-9  # radians; meshes of mixed shapes repeat a corner


# Tuples stay in registers, where each view of an array would count its references.
Vector = tuple[float, float, float]


@inlined
def _corner(polygons: Floats, number: int, corner: int) -> Vector:
    return polygons[number, corner, 0], polygons[number, corner, 1], polygons[number, corner, 2]


@inlined
def _put(polygons: Floats, number: int, corner: int, at: Vector) -> None:
    polygons[number, corner, 0], polygons[number, corner, 1], polygons[number, corner, 2] = at


@kernel
def _triple(a: Vector, b: Vector, c: Vector) -> float:
    """a · (b × c), from differences, which keep their digits in a small cell."""
    u0, u1, u2 = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    v0, v1, v2 = c[0] - a[0], c[1] - a[1], c[2] - a[2]
    return a[0] * (u1 * v2 - u2 * v1) + a[1] * (u2 * v0 - u0 * v2) + a[2] * (u0 * v1 - u1 * v0)


@kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _is_edge(a: Vector, b: Vector) -> bool:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) > _SAME_CORNER


@kernel
def _between(a: Vector, share_a: float, b: Vector, share_b: float) -> Vector:
    x, y = a[0] * share_a + b[0] * share_b, a[1] * share_a + b[1] * share_b
    z = a[2] * share_a + b[2] * share_b
    length = np.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length


@inlined
def _area(polygons: Floats, number: int, corners: int) -> float:
    """Positive when anticlockwise: a fan of triangles, by Van Oosterom and Strackee."""
    total, a = 0.0, _corner(polygons, number, 0)
    for i in range(1, corners - 1):
        b, c = _corner(polygons, number, i), _corner(polygons, number, i + 1)
        total += 2 * np.arctan2(_triple(a, b, c), 1 + _dot(a, b) + _dot(b, c) + _dot(c, a))
    return total


@kernel
def polygon_areas(polygons: Floats) -> Floats:
    out = np.empty(len(polygons))
    for i in range(len(polygons)):
        out[i] = _area(polygons, i, polygons.shape[1])
    return out


@inlined
def _cut(two: Floats, turn: int, corners: int, a: Vector, b: Vector) -> int:
    """Write the part of two[turn] to the left of the great circle from a to b into the other."""
    count, previous = 0, _corner(two, turn, corners - 1)
    before = _triple(a, b, previous)
    for i in range(corners):
        corner = _corner(two, turn, i)
        side = _triple(a, b, corner)
        if (side >= 0) != (before >= 0):
            _put(two, 1 - turn, count, _between(previous, abs(side), corner, abs(before)))
            count += 1
        if side >= 0:
            _put(two, 1 - turn, count, corner)
            count += 1
        previous, before = corner, side
    return count


@kernel
def _is_convex(polygons: Floats, number: int) -> bool:
    corners = polygons.shape[1]
    for i in range(corners):
        a, b = _corner(polygons, number, i - 1), _corner(polygons, number, i)
        if _is_edge(a, b):
            for j in range(1, corners):
                c = _corner(polygons, number, (i + j) % corners)
                if _is_edge(b, c):
                    if _triple(a, b, c) < -1e-15:
                        return False
                    break
    return True


@kernel
def _fan_triangle(polygons: Floats, number: int, i: int, into: Floats) -> float:
    """Write the triangle of the corners 0, i and i + 1, anticlockwise. Gives the sign of its area.

    The signed triangles add up to the polygon, even where it is concave.
    """
    a, b = _corner(polygons, number, 0), _corner(polygons, number, i)
    c = _corner(polygons, number, i + 1)
    sign = (
        np.sign(_triple(a, b, c)) if _is_edge(a, b) and _is_edge(b, c) and _is_edge(a, c) else 0.0
    )
    _put(into, 0, 0, a)
    _put(into, 0, 1, b if sign > 0 else c)
    _put(into, 0, 2, c if sign > 0 else b)
    return sign


@kernel
def _overlap(convex: Floats, number: int, others: Floats, other: int, two: Floats) -> float:
    corners, turn = others.shape[1], 0
    for i in range(corners):
        _put(two, 0, i, _corner(others, other, i))
    for i in range(convex.shape[1]):
        a, b = _corner(convex, number, i - 1), _corner(convex, number, i)
        if corners > 2 and _is_edge(a, b):
            corners, turn = _cut(two, turn, corners, a, b), 1 - turn
    return _area(two, turn, corners)


@kernel
def overlap_areas(cells: Floats, others: Floats, first: Ints, second: Ints) -> Floats:
    """The area shared by cells[first[i]] and others[second[i]], both anticlockwise."""
    out, triangle = np.zeros(first.size), np.empty((1, 3, 3))
    two = np.empty((2, 4 * (cells.shape[1] + others.shape[1]), 3))
    is_convex = np.empty(len(cells), np.bool_)
    for number in range(len(cells)):
        is_convex[number] = _is_convex(cells, number)
    for pair in range(first.size):
        if is_convex[first[pair]]:
            out[pair] = _overlap(cells, first[pair], others, second[pair], two)
            continue
        for i in range(1, cells.shape[1] - 1):
            sign = _fan_triangle(cells, first[pair], i, triangle)
            if sign != 0:
                out[pair] += sign * _overlap(triangle, 0, others, second[pair], two)
    return out


@kernel
def _holds(convex: Floats, number: int, at: Vector) -> bool:
    for i in range(convex.shape[1]):
        a, b = _corner(convex, number, i - 1), _corner(convex, number, i)
        if _is_edge(a, b) and _triple(a, b, at) < -1e-15:
            return False
    return True


@kernel
def contain(cells: Floats, points: Floats, cell: Ints, point: Ints) -> NDArray[np.bool_]:
    """Whether the anticlockwise polygon cells[cell[i]] holds points[point[i]]."""
    out, triangle = np.empty(cell.size, np.bool_), np.empty((1, 3, 3))
    for pair in range(cell.size):
        at = points[point[pair], 0], points[point[pair], 1], points[point[pair], 2]
        out[pair] = _holds(cells, cell[pair], at)
        if not out[pair] and not _is_convex(cells, cell[pair]):
            covers = 0.0
            for i in range(1, cells.shape[1] - 1):
                sign = _fan_triangle(cells, cell[pair], i, triangle)
                covers += sign * _holds(triangle, 0, at)
            out[pair] = covers > 0
    return out

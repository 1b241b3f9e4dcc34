"""The cell around a node on a coast need not be convex."""

import numpy as np
import pytest

from strandline.catalog.space import unit_vectors
from strandline.evaluator.matching.space.polygons import contain, overlap_areas

SIDE = 0.01  # degrees, so that the sphere is nearly flat
ELL = np.array([[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]])
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def on_sphere(xy):
    return unit_vectors(xy[..., 1] * SIDE, xy[..., 0] * SIDE)


@pytest.mark.parametrize("start", range(6))
def test_an_l_holds_three_of_four_squares(start):
    cell = on_sphere(np.roll(ELL, start, axis=0)[[0, 1, 2, 3, 4, 5, 5]][None])
    first, each = np.zeros(4, np.int64), np.arange(4)
    assert contain(cell, on_sphere(SQUARE + np.array([0.3, 0.45])), first, each).tolist() == [
        1,
        1,
        0,
        1,
    ]
    shared = overlap_areas(cell, on_sphere(SQUARE[:, None] + SQUARE), first, each)
    assert shared / np.radians(SIDE) ** 2 == pytest.approx([1, 1, 0, 1], abs=1e-6)

"""The mixed layer's depth: the first level that is denser than the top one by a threshold.

The exact density costs a hundred times a polynomial, so it decides only those columns that the
polynomial leaves in doubt. The result is that of the exact formula everywhere.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io import buffers
from strandline.catalog.space import Floats, Space
from strandline.common.compiled import kernel
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.ocean.density import (
    DEGREES,
    S_HALF,
    S_MIDDLE,
    T_HALF,
    T_MIDDLE,
    Coefficients,
    potential_density,
    sketch,
)

Plane = NDArray[Any]

_DONE, _OPEN, _DOUBTFUL = 0, 1, 2
_BLANK = -1
_BLOCK = 512
_T_DEGREE = DEGREES[0]
# Local sea salt changes the density of a unit of salinity by less than this (most in the Baltic).
_SALT_DOUBT = 0.0025


def mixed_layer_depth(
    read_level: Callable[[int], Sequence[Plane]],
    depths: Floats,
    space: Space,
    formula: str = "teos10",
    threshold: float = 0.03,
) -> Floats:
    """The depth in each column, given each level's temperature and salinity, from the top down.

    A column that never passes the threshold gives its deepest level with a temperature. It is
    blank if the top is, or if salinity is missing at a level above the result.
    """
    top_t, top_s = read_level(0)
    top = float(depths[0])
    state = (np.isfinite(top_t) & np.isfinite(top_s)).view(np.int8)
    found = state.astype(np.int16) - 1
    top_density = buffers.empty(top_t.shape, np.float32)
    _sketch_all(top_t, top_s, sketch(formula, top, top).coefficients, top_density)
    for level in range(1, depths.size):
        if not state.any():
            break
        t, s = read_level(level)
        depth = float(depths[level])
        own = sketch(formula, depth, top)
        low, high = np.float32(threshold - own.above.max()), np.float32(threshold - own.below.min())
        _descend(
            t, s, top_s, top_density, own.coefficients, low, high, np.int16(level), state, found
        )

        # What is in doubt somewhere on the globe is mostly clear at the column's own place.
        near = np.flatnonzero(state == _DOUBTFUL)
        lat, lon = positions(space, near)
        (below, above), excess = own.doubt_at(lat, lon), np.empty(near.size, np.float32)
        _sketch_all(t[near], s[near], own.coefficients, excess)
        excess -= top_density[near]
        doubt = _SALT_DOUBT * np.abs(s[near] - top_s[near])
        passed = excess + below - doubt >= threshold
        left = np.flatnonzero(~(passed | (excess + above + doubt < threshold)))
        columns, place = near[left], (lat[left], lon[left])
        here = potential_density(formula, t[columns], s[columns], depth, *place)
        at_top = potential_density(formula, top_t[columns], top_s[columns], top, *place)
        passed[left] = here - at_top >= threshold
        state[near] = np.where(passed, _DONE, _OPEN)
        del t, s  # before the next level is read
    del top_t, top_s, top_density
    result = buffers.empty(found.shape, np.float64)
    _look_up(np.append(depths, np.nan), found, result)
    return result


@kernel
def _look_up(table: Floats, index: Plane, out: Floats) -> None:
    for i in range(out.size):
        out[i] = table[index[i]]


@kernel
def _sketch_all(t: Plane, s: Plane, c: Coefficients, out: Plane) -> None:
    """The polynomial density; NaN outside its range."""
    for i in range(out.size):
        x = (np.float32(t[i]) - np.float32(T_MIDDLE)) * np.float32(1 / T_HALF)
        y = (np.float32(s[i]) - np.float32(S_MIDDLE)) * np.float32(1 / S_HALF)
        density = np.float32(0)
        for power in range(_T_DEGREE, -1, -1):
            density = density * x + (c[3 * power] + y * (c[3 * power + 1] + y * c[3 * power + 2]))
        out[i] = density if (abs(x) <= 1) & (abs(y) <= 1) else np.float32(np.nan)


@kernel
def _judge(
    t: Plane, s: Plane, top_s: Plane, top_density: Plane, density: Plane,
    low: Any, high: Any, level: Any, state: Plane, found: Plane,
) -> None:  # fmt: skip
    for i in range(state.size):
        active, salted = (state[i] != _DONE) & (t[i] == t[i]), s[i] == s[i]
        excess = density[i] - top_density[i]
        doubt = np.float32(_SALT_DOUBT) * np.float32(abs(s[i] - top_s[i]))
        verdict = np.int8(_OPEN) if excess + doubt < low else np.int8(_DOUBTFUL)
        verdict = np.int8(_DONE) if (excess - doubt > high) | (not salted) else verdict
        reached = level if salted else np.int16(_BLANK)
        found[i] = reached if active else found[i]
        state[i] = verdict if active else state[i]


@kernel
def _descend(
    t: Plane, s: Plane, top_s: Plane, top_density: Plane, coefficients: Coefficients,
    low: Any, high: Any, level: Any, state: Plane, found: Plane,
) -> None:  # fmt: skip
    density = np.empty(_BLOCK, np.float32)
    for a in range(0, state.size, _BLOCK):
        b = min(a + _BLOCK, state.size)
        states, waiting = state[a:b], np.int8(0)
        for i in range(states.size):
            waiting |= states[i]
        if waiting:
            _sketch_all(t[a:b], s[a:b], coefficients, density[: b - a])
            _judge(
                t[a:b], s[a:b], top_s[a:b], top_density[a:b], density,
                low, high, level, states, found[a:b],
            )  # fmt: skip

"""Find the least and the greatest of many values in one pass."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.common.compiled import kernel

_LANES = 512  # searched side by side, since the compiler vectorises no single search among floats
_DEPTH = 4  # values of a lane that are compared before its result is stored


def nearest_to_extremes(values: NDArray[Any]) -> NDArray[Any]:
    """A few of the values, among which are the least and the greatest. Some may be NaN."""
    whole = values.size - values.size % (_DEPTH * _LANES)
    low, high = np.full(_LANES, np.inf, values.dtype), np.full(_LANES, -np.inf, values.dtype)
    _search(values[:whole], low, high)
    has_values = low <= high
    return np.concatenate([low[has_values], high[has_values], values[whole:], [np.nan]])


@kernel
def _search(values: NDArray[Any], low: NDArray[Any], high: NDArray[Any]) -> None:
    for first in range(0, values.size, _DEPTH * _LANES):
        for lane in range(_LANES):
            least, greatest = low[lane], high[lane]
            for depth in range(_DEPTH):
                value = values[np.uint64(first + depth * _LANES + lane)]
                least = value if value < least else least  # which a NaN never is
                greatest = value if value > greatest else greatest
            low[lane], high[lane] = least, greatest

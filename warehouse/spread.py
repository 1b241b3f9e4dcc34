"""The mean and quartiles of metrics over places, which NumPy finds far faster than DuckDB."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
SPREAD = ("mean", "q25", "median", "q75", "n_points")
_SHORT = 2000  # values, which are quicker to sort than to select from


def spread_of(values: Floats, weight: Floats) -> Floats:
    """[`SPREAD`, metric] of the defined values of [metric, row], which it reorders in place."""
    weighted, total_weight, count = _totals(values, weight)
    rank = np.maximum(count - 1, 0)[:, None] * [0.25, 0.5, 0.75]
    around = np.floor(rank).astype(int), np.ceil(rank).astype(int)
    if values.shape[1] <= _SHORT:
        values.sort(axis=1)
    else:
        for metric in np.flatnonzero(count):
            _put_in_place(values[metric], sorted({*around[0][metric], *around[1][metric]}))
    below, above = (np.take_along_axis(values, ranks, 1) for ranks in around)
    with np.errstate(invalid="ignore"):
        mean = weighted / total_weight
    return np.vstack([mean, (below + rank % 1 * (above - below)).T, count])


def _totals(values: Floats, weight: Floats) -> Floats:
    """The weighted sum, the weight and the count of each metric's defined values.

    An infinite value is undefined, and is replaced by NaN, which sorts last.
    """
    totals = np.empty((3, len(values)))
    totals[0] = [np.einsum("r,r", own, weight) for own in values]
    totals[1], totals[2] = _summed(weight), len(weight)
    for metric in np.flatnonzero(~np.isfinite(totals[0])):
        own = values[metric]
        defined = np.isfinite(own)
        if np.isinf(own).any():
            own[~defined] = np.nan
        weights = weight[defined]
        totals[:, metric] = np.einsum("r,r", own[defined], weights), _summed(weights), len(weights)
    return totals


def _summed(weight: Floats) -> float:
    """In the same order as the weighted values, so that a perfect score's mean is exactly 1."""
    return float(np.einsum("r,r", np.ones(len(weight)), weight))


def _put_in_place(values: Floats, ranks: Sequence[int]) -> None:
    """As `values.partition(ranks)`, which is several times slower than for one rank at a time."""
    if ranks:
        middle = len(ranks) // 2
        rank = ranks[middle]
        values.partition(rank)
        _put_in_place(values[:rank], ranks[:middle])
        _put_in_place(values[rank + 1 :], [later - rank - 1 for later in ranks[middle + 1 :]])

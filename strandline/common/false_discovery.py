"""Control of the false discovery rate, for scorecards and for maps of tests."""

import numpy as np
from numpy.typing import NDArray


def q_values(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """Benjamini and Hochberg (1995): the lowest false discovery rate that admits each test.

    Each family lies along the last axis, where NaN is no test.
    """
    order = np.argsort(p)
    tests = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True)
    scaled = np.take_along_axis(p, order, -1) * tests / np.arange(1, p.shape[-1] + 1)
    q = np.empty(p.shape)
    np.put_along_axis(q, order, np.fmin.accumulate(scaled[..., ::-1], axis=-1)[..., ::-1], -1)
    return q

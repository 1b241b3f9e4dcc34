"""The index of agreement, apart from its relatives because it is so often asked for alone."""

import numpy as np

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.moments import ROUNDING

_BLOCK = 512  # points whose values are still in the cache for the second pass


def index_agreement(pairs: Pairs) -> Floats:
    model, reference = np.ascontiguousarray(pairs.model), np.ascontiguousarray(pairs.reference)
    return _index_agreement(model, reference, pairs.weight)


@kernel
def _index_agreement(model: Floats, reference: Floats, weight: Floats) -> Floats:
    steps, points = reference.shape
    result = np.empty(points)
    for first in range(0, points, _BLOCK):
        size = min(_BLOCK, points - first)
        total, mean = np.zeros(size), np.zeros(size)
        error, potential = np.zeros(size), np.zeros(size)
        for t in range(steps):
            o, w = reference[t, first : first + size], weight[t]
            for i in range(size):
                valid = o[i] == o[i]
                total[i] += w if valid else 0.0
                mean[i] += w * o[i] if valid else 0.0
        for i in range(size):
            mean[i] /= total[i]
        for t in range(steps):
            s, o, w = model[t, first : first + size], reference[t, first : first + size], weight[t]
            for i in range(size):
                e, p = s[i] - o[i], abs(s[i] - mean[i]) + abs(o[i] - mean[i])
                valid = e == e
                error[i] += w * e * e if valid else 0.0
                potential[i] += w * p * p if valid else 0.0
        for i in range(size):
            defined = potential[i] > total[i] * (ROUNDING * mean[i]) ** 2
            result[first + i] = max(1 - error[i] / potential[i], 0.0) if defined else np.nan
    return result

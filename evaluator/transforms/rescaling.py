"""Give the model the reference's distribution at each place, as `--rescale` asks.

Soil moisture is the usual case: its level and range depend on the soil of one spot, which a
model's cell does not share, so only its changes can be compared.
"""

from dataclasses import replace

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics import moments

_LAST = 2**63 - 1
_BLOCK = 16  # places that are turned at a time, so that they stay in the cache


def with_same_mean_and_sd(pairs: Pairs) -> Pairs:
    """A constant model becomes the reference's mean. Members move as their mean does."""
    of = moments.base_columns(moments.by_point(pairs.model, pairs.reference, pairs.weight))
    factor = np.divide(
        of["reference_sd"], of["model_sd"], out=np.zeros(of["n"].size), where=of["model_sd"] > 0
    )

    def rescaled(values: Floats) -> Floats:
        out = values - of["model_mean"]
        out *= factor
        out += of["reference_mean"]
        return out

    members = None if pairs.members is None else rescaled(pairs.members)
    return replace(pairs, given_model=rescaled(pairs.model), members=members)


def with_same_distribution(pairs: Pairs) -> Pairs:
    """The model's k-th smallest value becomes the reference's. Equal values share their mean.

    Sorting is several times faster than finding the order, so each value carries its step in its
    last bits. Values that differ only there, beyond ten digits or so, count as equal.
    """
    bits = len(pairs.model).bit_length()
    keys, reference = _keys(pairs.model.view(np.int64), pairs.model, bits), pairs.reference.T.copy()
    keys.sort()
    reference.sort()
    return replace(pairs, given_model=_by_rank(keys, reference, bits))


@kernel
def _keys(patterns: Ints, values: Floats, bits: int) -> Ints:
    """[place, step]: integers in the order of the values [step, place], with the gaps last."""
    keys = np.empty((values.shape[1], len(values)), np.int64)
    for first in range(0, len(keys), _BLOCK):
        for step in range(len(values)):
            for i in range(first, min(first + _BLOCK, len(keys))):
                size = ((patterns[step, i] & _LAST) + (1 << bits - 1)) >> bits
                key = (size if patterns[step, i] >= 0 else -size) << bits | step
                keys[i, step] = key if values[step, i] == values[step, i] else _LAST
    return keys


@kernel
def _by_rank(keys: Ints, ascending: Floats, bits: int) -> Floats:
    out = np.full((keys.shape[1], len(keys)), np.nan)
    for i in range(len(keys)):
        own, first = keys[i], 0
        while first < own.size and own[first] != _LAST:
            stop, total = first + 1, ascending[i, first]
            while stop < own.size and own[stop] >> bits == own[first] >> bits:
                total += ascending[i, stop]
                stop += 1
            for rank in range(first, stop):
                out[own[rank] & (1 << bits) - 1, i] = total / (stop - first)
            first = stop
    return out

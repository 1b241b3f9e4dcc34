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
    """The model's k-th smallest value becomes the reference's. Equal values share their mean."""
    model, reference = (np.ascontiguousarray(side.T) for side in (pairs.model, pairs.reference))
    reference = np.sort(reference)
    # NumPy sorts much faster where there is no NaN.
    order = np.argsort(np.where(np.isnan(model), np.inf, model))
    return replace(pairs, given_model=np.ascontiguousarray(_by_rank(model, order, reference).T))


@kernel
def _by_rank(model: Floats, order: Ints, ascending: Floats) -> Floats:
    out = np.full(model.shape, np.nan)
    for i in range(len(model)):
        own, ranked, first = model[i], order[i], 0
        while first < own.size and own[ranked[first]] == own[ranked[first]]:
            stop, total = first, 0.0
            while stop < own.size and own[ranked[stop]] == own[ranked[first]]:
                total += ascending[i, stop]
                stop += 1
            for rank in range(first, stop):
                out[i, ranked[rank]] = total / (stop - first)
            first = stop
    return out

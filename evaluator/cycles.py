"""The mean seasonal and daily cycles of each point."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.matching.time.steps import HOUR
from strandline.evaluator.pairs import Pairs

Columns = dict[str, NDArray[Any]]


def mean_cycles(pairs: Pairs, start: Ints, step: str) -> Columns:
    """The columns of the table "curves", with `point` (an index into the tile) for `station`.

    The curve "month" runs from 1 to 12, unless the steps are years. The curve "hour" is the UTC
    time of day at which a step starts, unless all start at the same.
    """
    hours = start % DAY / HOUR
    curves = (
        _curve(pairs, "month", pairs.months % 12 + 1.0, exists=step != "year"),
        _curve(pairs, "hour", hours, exists=bool((hours != hours[:1]).any())),
    )
    return {name: np.concatenate([curve[name] for curve in curves]) for name in curves[0]}


def _curve(pairs: Pairs, name: str, position_of_step: NDArray[Any], exists: bool) -> Columns:
    positions, group = np.unique(position_of_step if exists else [], return_inverse=True)
    sums = sums_by_group(pairs.model, pairs.reference, pairs.weight, group, positions.size)
    point, place = np.nonzero(sums[0].T)
    n, weight, model, reference = sums[:, place, point]
    return {
        "point": point,
        "curve": np.full(point.size, name),
        "position": positions[place],
        "n": n.astype(np.int64),
        "model_value": model / weight,
        "reference_value": reference / weight,
    }


@kernel
def sums_by_group(
    model: Floats, reference: Floats, weight: Floats, group: Ints, groups: int
) -> Floats:
    sums = np.zeros((4, groups, model.shape[1]))
    for t, g in enumerate(group):
        for i in range(model.shape[1]):
            if model[t, i] == model[t, i]:
                sums[0, g, i] += 1
                sums[1, g, i] += weight[t]
                sums[2, g, i] += weight[t] * model[t, i]
                sums[3, g, i] += weight[t] * reference[t, i]
    return sums

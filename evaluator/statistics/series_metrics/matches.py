"""Metrics that count the steps on which the two sides agree."""

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import ratio, rows, summary


def valindex(pairs: Pairs) -> Floats:
    hits = _hits(*rows(pairs), pairs.conventions.valindex_tolerance)
    return ratio(hits, summary(pairs)["n"])


@kernel
def _hits(model: Floats, reference: Floats, tolerance: float) -> Ints:
    hits = np.zeros(len(model), np.int64)
    for i in range(len(model)):
        s, o, count = model[i], reference[i], 0
        for t in range(s.size):
            count += abs(s[t] - o[t]) <= tolerance + ROUNDING * abs(o[t])
        hits[i] = count
    return hits


def kappa(pairs: Pairs) -> Floats:
    result = np.full(pairs.model.shape[1], np.nan)
    whole = _whole_numbers(rows(pairs)[0]) & _whole_numbers(rows(pairs)[1])
    model, reference = (np.rint(side[whole]) for side in rows(pairs))
    n = summary(pairs)["n"][whole]
    agreement = ratio((model == reference).sum(axis=1), n)
    chance = ratio(_equal_pairings(np.sort(model), np.sort(reference), n), n * n)
    result[whole] = ratio(agreement - chance, 1 - chance)
    return result


@kernel
def _whole_numbers(values: Floats) -> np.ndarray:
    whole = np.ones(len(values), np.bool_)
    for i in range(len(values)):
        for value in values[i]:
            if abs(value - np.rint(value)) > ROUNDING * abs(value):
                whole[i] = False
                break
    return whole


@kernel
def _equal_pairings(first: Floats, second: Floats, counts: Ints) -> Ints:
    """Of all ways to pair a value of one sorted row with one of the other, those that match."""
    pairings = np.zeros(len(first), np.int64)
    for i in range(len(first)):
        below = through = 0
        for value in first[i, : counts[i]]:
            while below < counts[i] and second[i, below] < value:
                below += 1
            while through < counts[i] and second[i, through] <= value:
                through += 1
            pairings[i] += through - below
    return pairings

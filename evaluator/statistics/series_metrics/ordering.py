"""Metrics of ranks, quantiles and peaks."""

from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.distributions import quantile
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import (
    Summary,
    distance_from_one,
    once_per_block,
    ratio,
    rows,
    summarise,
    summary,
)

HIGH_FLOW, LOW_FLOW = 0.98, 0.3
CURVE_UPPER, CURVE_LOWER = 0.66, 0.33
_VALUES_IN_CACHE = 32_000


class Ordered(NamedTuple):
    ascending: Floats  # [side, point, step], the model first; NaN comes last
    rank_correlation: Floats


@once_per_block
def ordered(pairs: Pairs) -> Ordered:
    sides, counts = rows(pairs), summary(pairs)["n"]
    ascending, correlation = np.empty((2, *sides[0].shape)), np.empty(counts.size)
    batch = max(_VALUES_IN_CACHE // pairs.weight.size, 1)
    for first in range(0, counts.size, batch):
        some = slice(first, first + batch)
        # numpy's vectorised sort steps aside for a row that holds NaN, but not for infinity.
        ranks = [
            _rank(side[some], np.fmin(side[some], np.inf).argsort(), counts[some], out[some])
            for side, out in zip(sides, ascending, strict=True)
        ]
        correlation[some] = ratio(np.vecdot(*ranks), np.sqrt(np.vecdot(ranks, ranks).prod(axis=0)))
    return Ordered(ascending, correlation)


@kernel
def _rank(values: Floats, order: Ints, counts: Ints, ascending: Floats) -> Floats:
    """Fill `ascending`, and return the ranks less their mean: 0 in a gap, and shared by ties."""
    ranks = np.zeros(values.shape)
    for i in range(len(values)):
        row, steps, rising, rank, n = values[i], order[i], ascending[i], ranks[i], counts[i]
        for k in range(row.size):
            rising[k] = row[np.uint64(steps[k])]
        first = 0
        for k in range(n):
            rank[np.uint64(steps[k])] = k - (n - 1) / 2
            if k + 1 == n or rising[k + 1] - rising[k] > ROUNDING * abs(rising[k]):
                if first < k:
                    for tied in range(first, k + 1):
                        rank[steps[tied]] = (first + k - (n - 1)) / 2
                first = k + 1
    return ranks


def spearman(pairs: Pairs) -> Floats:
    varies = np.isfinite(summary(pairs)["r"])
    return np.where(varies, ordered(pairs).rank_correlation.clip(-1, 1), np.nan)


def kgenp(pairs: Pairs) -> Floats:
    whole = summary(pairs)
    shape = _curve_agreement(*ordered(pairs).ascending, whole["n"])
    volume = ratio(whole["model_mean"], whole["reference_mean"])
    return distance_from_one(spearman(pairs), shape, volume)


@kernel
def _curve_agreement(model: Floats, reference: Floats, counts: Ints) -> Floats:
    result = np.full(len(model), np.nan)
    for i in range(len(model)):
        s, o = model[i, : counts[i]], reference[i, : counts[i]]
        s_sum = o_sum = s_size = o_size = distance = 0.0
        for k in range(counts[i]):
            s_sum, s_size = s_sum + s[k], s_size + abs(s[k])
            o_sum, o_size = o_sum + o[k], o_size + abs(o[k])
        if abs(s_sum) > ROUNDING * s_size and abs(o_sum) > ROUNDING * o_size:
            for k in range(counts[i]):
                distance += abs(s[k] * (1 / s_sum) - o[k] * (1 / o_sum))
            result[i] = 1 - distance / 2
    return result


def _reference_quantile(pairs: Pairs, share: float) -> Floats:
    return quantile(ordered(pairs).ascending[1], summary(pairs)["n"], share)


def _between(pairs: Pairs, lowest: Floats, highest: Floats) -> Summary:
    """The statistics of the steps whose reference lies within limits."""
    return summarise(rows(pairs)[0], _limited(rows(pairs)[1], lowest, highest), pairs.weight)


@kernel
def _limited(values: Floats, lowest: Floats, highest: Floats) -> Floats:
    kept = np.empty(values.shape)
    for i in range(len(values)):
        low, high = lowest[i] - ROUNDING * abs(lowest[i]), highest[i] + ROUNDING * abs(highest[i])
        for t in range(values.shape[1]):
            inside = (values[i, t] >= low) & (values[i, t] <= high)
            kept[i, t] = values[i, t] if inside else np.nan
    return kept


@once_per_block
def low_flows(pairs: Pairs) -> Summary:
    return _between(pairs, summary(pairs)["reference_min"], _reference_quantile(pairs, LOW_FLOW))


def openbench_kgelf(pairs: Pairs) -> Floats:
    low = low_flows(pairs)
    variability = ratio(low["model_sd"], low["reference_sd"])
    return distance_from_one(low["r"], variability, ratio(low["model_mean"], low["reference_mean"]))


def pbias_lf(pairs: Pairs) -> Floats:
    low = low_flows(pairs)
    return 100 * ratio(low["bias"], low["reference_mean"], where=low["reference_min"] > 0)


def pbias_hf(pairs: Pairs) -> Floats:
    high = _between(pairs, _reference_quantile(pairs, HIGH_FLOW), summary(pairs)["reference_max"])
    return 100 * ratio(high["bias"], high["reference_mean"])


def pbias_fdc(pairs: Pairs) -> Floats:
    slopes = []
    for side in ordered(pairs).ascending:
        lower = quantile(side, summary(pairs)["n"], CURVE_LOWER)
        upper = quantile(side, summary(pairs)["n"], CURVE_UPPER)
        slopes.append(np.log(ratio(upper, lower, where=lower > 0)))
    return 100 * (ratio(slopes[0], slopes[1], where=slopes[1] > ROUNDING) - 1)


def apfb(pairs: Pairs) -> Floats:
    new_years = np.flatnonzero(np.diff((pairs.months + 1 - pairs.year_start) // 12)) + 1
    model, reference = (
        np.array([np.fmax.reduce(year) for year in np.split(side, new_years)])
        for side in (pairs.model, pairs.reference)
    )
    errors = ratio(model, reference) - 1
    return ratio(np.nansum(errors, axis=0), np.isfinite(errors).sum(axis=0))

"""Relatives of the Nash-Sutcliffe efficiency and of the index of agreement."""

from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.errors import season_of
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import (
    mean_squared_error,
    once_per_block,
    ratio,
    rows,
    summarise,
    summary,
)


class Deviations(NamedTuple):
    """Weighted means that need the reference's mean first, or divide by the reference."""

    absolute: Floats  # |o − μo|
    potential: Floats  # |s − μo| + |o − μo|
    relative_error: Floats  # |e|/o
    relative_squared_error: Floats  # (e/o)²
    followed_error: Floats  # e², counted where the preceding step is a pair
    change: Floats  # (o − previous o)², counted likewise


@kernel
def _deviations(model: Floats, reference: Floats, weight: Floats, mean: Floats) -> Floats:
    sums, total = np.zeros((6, mean.size)), np.zeros(mean.size)
    for t in range(weight.size):
        w, s, o, before = weight[t], model[t], reference[t], reference[max(t - 1, 0)]
        for i in range(mean.size):
            e = s[i] - o[i]
            if e == e:
                relative = abs(e) / o[i]
                total[i] += w
                sums[0, i] += w * abs(o[i] - mean[i])
                sums[1, i] += w * (abs(s[i] - mean[i]) + abs(o[i] - mean[i]))
                sums[2, i] += w * relative
                sums[3, i] += w * relative * relative
                if t > 0 and before[i] == before[i]:
                    sums[4, i] += w * e * e
                    sums[5, i] += w * (o[i] - before[i]) ** 2
    return sums / total


@once_per_block
def deviations(pairs: Pairs) -> Deviations:
    model, reference = np.ascontiguousarray(pairs.model), np.ascontiguousarray(pairs.reference)
    mean = summary(pairs)["reference_mean"]
    found = Deviations(*_deviations(model, reference, pairs.weight, mean))
    found.absolute[summary(pairs)["reference_sd"] == 0] = 0
    found.potential[found.potential <= ROUNDING * np.abs(mean)] = 0
    found.change[found.change <= (ROUNDING * mean) ** 2] = 0
    return found


def mnse(pairs: Pairs) -> Floats:
    return 1 - ratio(summary(pairs)["mae"], deviations(pairs).absolute)


def rnse(pairs: Pairs) -> Floats:
    whole, error = summary(pairs), deviations(pairs).relative_squared_error
    variation = ratio(whole["reference_sd"], whole["reference_mean"])
    return 1 - ratio(error, variation**2, where=np.isfinite(error))


def lnse(pairs: Pairs) -> Floats:
    return _nse_of_logs(pairs, np.zeros(pairs.model.shape[1]))


def lnse_offset(pairs: Pairs) -> Floats:
    return _nse_of_logs(pairs, summary(pairs)["reference_mean"] / 100)


def _nse_of_logs(pairs: Pairs, offset: Floats) -> Floats:
    whole = summary(pairs)
    positive = (whole["model_min"] > -offset) & (whole["reference_min"] > -offset)
    defined = positive & (whole["reference_sd"] > 0)
    model, reference = (np.log(side[defined] + offset[defined, None]) for side in rows(pairs))
    logs = summarise(model, reference, pairs.weight)
    result = np.full(defined.size, np.nan)
    result[defined] = 1 - ratio(mean_squared_error(logs), logs["reference_sd"] ** 2)
    return result


def mia(pairs: Pairs) -> Floats:
    return np.maximum(1 - ratio(summary(pairs)["mae"], deviations(pairs).potential), 0)


def openbench_ria(pairs: Pairs) -> Floats:
    whole, found = summary(pairs), deviations(pairs)
    scale = ratio(found.potential, whole["reference_mean"], where=whole["reference_min"] > 0)
    return 1 - ratio(found.relative_error, scale)


def dr(pairs: Pairs) -> Floats:
    c = ratio(summary(pairs)["mae"], 2 * deviations(pairs).absolute)
    return np.where(c <= 1, 1 - c, ratio(1, c) - 1)


def cp(pairs: Pairs) -> Floats:
    return 1 - ratio(deviations(pairs).followed_error, deviations(pairs).change)


def wnse(pairs: Pairs) -> Floats:
    """Steps weigh by the reference's value, unless each calendar month is given a weight."""
    by_month = np.array(pairs.conventions.wnse_weights)
    if not by_month.size:
        value = _self_weighted_nse(*rows(pairs), pairs.weight)
        return np.where(summary(pairs)["reference_min"] >= 0, value, np.nan)
    weight = pairs.weight * by_month[pairs.months % 12]
    model, reference = (side.compress(weight > 0, axis=1) for side in rows(pairs))
    weighted = summarise(model, reference, weight[weight > 0])
    return 1 - ratio(mean_squared_error(weighted), weighted["reference_sd"] ** 2)


@kernel
def _self_weighted_nse(model: Floats, reference: Floats, weight: Floats) -> Floats:
    result = np.empty(len(model))
    for i in range(len(model)):
        s, o = model[i], reference[i]
        total = mean = error = spread = 0.0
        for t in range(weight.size):
            total += weight[t] * o[t] if o[t] > 0 else 0.0
            mean += weight[t] * o[t] * o[t] if o[t] > 0 else 0.0
        mean /= total
        for t in range(weight.size):
            error += weight[t] * o[t] * (s[t] - o[t]) ** 2 if o[t] > 0 else 0.0
            spread += weight[t] * o[t] * (o[t] - mean) ** 2 if o[t] > 0 else 0.0
        result[i] = 1 - error / spread if spread > total * (ROUNDING * mean) ** 2 else np.nan
    return result


def wsnse(pairs: Pairs) -> Floats:
    """Each season is measured against its own mean. Seasons weigh 1 unless told otherwise."""
    given = np.array(pairs.conventions.wsnse_weights or (1,) * 4)
    season = season_of(pairs.months)
    weight = pairs.weight * given[season]
    model, reference = np.ascontiguousarray(pairs.model), np.ascontiguousarray(pairs.reference)
    error, spread, size = _seasonal_squares(model, reference, weight, season)
    return 1 - ratio(error, spread, where=spread > ROUNDING**2 * size)


@kernel
def _seasonal_squares(
    model: Floats, reference: Floats, weight: Floats, season: Ints
) -> tuple[Floats, Floats, Floats]:
    """The weighted sums of e², of (o − its season's mean)² and of o²."""
    points = reference.shape[1]
    totals, sums = np.zeros((4, points)), np.zeros((4, points))
    for t, w in enumerate(weight):
        o, total, summed = reference[t], totals[season[t]], sums[season[t]]
        for i in range(points):
            total[i] += w if o[i] == o[i] else 0.0
            summed[i] += w * o[i] if o[i] == o[i] else 0.0
    means = sums / totals
    error, spread, size = np.zeros(points), np.zeros(points), np.zeros(points)
    for t, w in enumerate(weight):
        s, o, mean = model[t], reference[t], means[season[t]]
        for i in range(points):
            counts = (o[i] == o[i]) & (w > 0)
            error[i] += w * (s[i] - o[i]) ** 2 if counts else 0.0
            spread[i] += w * (o[i] - mean[i]) ** 2 if counts else 0.0
            size[i] += w * o[i] ** 2 if counts else 0.0
    return error, spread, size

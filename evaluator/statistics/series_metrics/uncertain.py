"""Scores that forgive what lies within the reference's own uncertainty."""

import numpy as np

from strandline.catalog.calendars import DAY, Ints
from strandline.catalog.space import Floats
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.series_metrics.tile import ratio, summary
from strandline.evaluator.transforms.series import DAYS_IN_YEAR, time_means


def _uncertainty(pairs: Pairs) -> Floats:
    """Half the distance between the bounds; NaN where there is no pair or no bound."""
    if "lower" not in pairs.auxiliary:
        return pairs.reference * np.nan
    half = np.abs(pairs.auxiliary["upper"] - pairs.auxiliary["lower"]) / 2
    return np.where(np.isnan(pairs.reference), np.nan, half)


def bias_score_beyond_uncertainty(pairs: Pairs) -> Floats:
    of = summary(pairs)
    excess = np.maximum(np.abs(of["bias"]) - time_means(_uncertainty(pairs), pairs.weight), 0)
    scale = of["reference_sd"] if len(pairs.weight) > 1 else np.abs(of["reference_mean"])
    return np.exp(-ratio(excess, scale))


def rmse_score_beyond_uncertainty(pairs: Pairs) -> Floats:
    of = summary(pairs)
    centred = np.abs(pairs.model - pairs.reference - of["bias"])
    excess = np.maximum(centred - np.nan_to_num(_uncertainty(pairs)), 0)
    return np.exp(-ratio(np.sqrt(time_means(excess**2, pairs.weight)), of["reference_sd"]))


def _mean_days(starts: Ints) -> float:
    """From one step to the next. A lone step counts as a year, and so does a leap year."""
    return min(np.diff(starts).mean() / DAY, DAYS_IN_YEAR) if starts.size > 1 else DAYS_IN_YEAR


def _accumulated(pairs: Pairs) -> tuple[Floats, Floats]:
    """The running totals of the error's size and of the uncertainty, in the unit times years."""
    years = pairs.weight[:, None] / DAYS_IN_YEAR
    if (pairs.weight == 1).all():  # steps that weigh alike need not be days
        years = years * _mean_days(pairs.times.start)
    error, uncertainty = (
        np.nancumsum(values * years, axis=0)
        for values in (pairs.model - pairs.reference, _uncertainty(pairs))
    )
    return np.abs(error), uncertainty


def trajectory_score(pairs: Pairs) -> Floats:
    error, uncertainty = _accumulated(pairs)
    scores = np.exp(-ratio(np.maximum(error - uncertainty, 0), uncertainty))
    known = np.isfinite(scores + pairs.reference)
    return ratio(np.where(known, scores, 0).sum(axis=0), known.sum(axis=0))


def difference_score(pairs: Pairs) -> Floats:
    error, uncertainty = _accumulated(pairs)
    scale = pairs.conventions.accumulated_uncertainty or uncertainty[-1]
    return np.exp(-0.287 * ratio(error[-1], scale, summary(pairs)["n"] > 0))

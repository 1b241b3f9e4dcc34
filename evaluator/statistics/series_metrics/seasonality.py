"""The timing of the mean annual cycle, to the day."""

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.space import Floats
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import step_length
from strandline.evaluator.transforms.series import DAYS_IN_YEAR, days_of_year, group_means


def daily_phase_score(pairs: Pairs) -> Floats:
    """Every month must have a pair. Of days that tie for the peak, the first wins."""
    if step_length(pairs) > DAY:
        return np.full(pairs.model.shape[1], np.nan)
    month = pairs.months % 12
    is_defined = ~np.isnan(group_means(pairs.model, pairs.weight, month, 12)).any(axis=0)
    days, peaks = days_of_year(pairs.times.start), []
    for side in (pairs.model, pairs.reference):
        cycle = group_means(side, pairs.weight, days, DAYS_IN_YEAR)
        low, high = np.fmin.reduce(cycle), np.fmax.reduce(cycle)
        top = high - ROUNDING * np.maximum(-low, high)
        is_defined &= low < top
        peaks.append((cycle >= top).argmax(axis=0))
    score = (1 + np.cos(2 * np.pi * (peaks[0] - peaks[1]) / DAYS_IN_YEAR)) / 2
    return np.where(is_defined, score, np.nan)

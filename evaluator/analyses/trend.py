"""The Mann-Kendall test and Sen's slope. A gap keeps its place on the time axis.

It gives `sen_slope` per step, Kendall's `tau` (tau-b), and a two-sided `p` that is `significant`
below alpha. It needs four values, and corrects for ties.
"""

import numpy as np
from scipy.special import ndtr

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.analyses.sample import AnalysisInput, AnalysisResult
from strandline.evaluator.analyses.seasonal_trend import Kendall, has_seasons, seasonal_kendall
from strandline.evaluator.analyses.significance import is_significant
from strandline.evaluator.analyses.slopes import count_falls, median_slope
from strandline.evaluator.statistics.distributions import complete_series, level_ties
from strandline.evaluator.statistics.series_metrics.tile import ratio

FEWEST_STEPS = 4


def mann_kendall(sample: AnalysisInput) -> list[AnalysisResult]:
    """Steps within a year follow the seasons and each other, so they take the seasonal test."""
    values, months = sample.values[0], sample.months
    test = _over_all_pairs(values)
    slopes = [AnalysisResult("sen_slope", test.slope)]
    if months is not None and has_seasons(months) and not sample.parameters.independent_steps:
        test = seasonal_kendall(values, months)
        slopes.append(AnalysisResult("seasonal_slope", test.slope))
    z = ratio(test.s - np.sign(test.s), np.sqrt(test.variance), where=np.isfinite(test.tau))
    p = 2 * ndtr(-np.abs(z))
    return [
        AnalysisResult("s", test.s),
        AnalysisResult("z", z),
        AnalysisResult("p", p),
        AnalysisResult("significant", is_significant(p, p < sample.parameters.alpha)),
        AnalysisResult("direction", np.sign(test.s)),
        AnalysisResult("tau", test.tau),
        *slopes,
    ]


def _over_all_pairs(values: Floats) -> Kendall:
    """The original test of [place, step], which takes the steps to be independent."""
    s, variance, tau, slope = np.full((4, len(values)), np.nan)
    steps = np.broadcast_to(np.arange(values.shape[1], dtype=np.float64), values.shape)
    for points, (x, t) in complete_series((values, steps), FEWEST_STEPS):
        n = x.shape[1]
        pairs = n * (n - 1) / 2
        ascending = np.sort(x)
        level_ties(x, ascending)
        falling, tied, tie_term = _falls_and_ties(x, ascending)
        s[points] = pairs - tied - 2 * falling
        variance[points] = (n * (n - 1) * (2 * n + 5) - tie_term) / 18
        tau[points] = ratio(s[points], np.sqrt(pairs * (pairs - tied)))
        slope[points] = median_slope(x, t, falling, tied)
    return Kendall(s, variance, tau, slope)


@kernel
def _falls_and_ties(x: Floats, ascending: Floats) -> Floats:
    """For each row: pairs that fall, pairs that tie, and Σt(t−1)(2t+5) over the sizes of ties."""
    found = np.zeros((3, len(x)))
    for i in range(len(x)):
        found[0, i], rising, size = count_falls(x[i].copy()), ascending[i], 0.0
        for k in range(rising.size):
            size += 1
            if k + 1 == rising.size or rising[k + 1] != rising[k]:
                found[1, i] += size * (size - 1) / 2
                found[2, i] += size * (size - 1) * (2 * size + 5)
                size = 0.0
    return found

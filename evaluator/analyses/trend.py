"""The Mann-Kendall test and Sen's slope. A gap keeps its place on the time axis."""

import numpy as np
from scipy.special import ndtr

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.analyses.sample import AnalysisInput, AnalysisResult
from strandline.evaluator.analyses.significance import is_significant
from strandline.evaluator.analyses.slopes import count_falls, median_slope
from strandline.evaluator.statistics.distributions import complete_series, level_ties
from strandline.evaluator.statistics.series_metrics.tile import ratio

FEWEST_STEPS = 4


def mann_kendall(sample: AnalysisInput) -> list[AnalysisResult]:
    values = sample.values[0]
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
    z = ratio(s - np.sign(s), np.sqrt(variance), where=np.isfinite(tau))
    p = 2 * ndtr(-np.abs(z))
    return [
        AnalysisResult("s", s),
        AnalysisResult("z", z),
        AnalysisResult("p", p),
        AnalysisResult("significant", is_significant(p, p < sample.parameters.alpha)),
        AnalysisResult("direction", np.sign(s)),
        AnalysisResult("tau", tau),
        AnalysisResult("sen_slope", slope),
    ]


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

"""Where the means of datasets differ, with the false discovery rate held down.

The `threshold` for p is 0 when nothing passes.
"""

from itertools import combinations

import numpy as np
from scipy.special import stdtr

from strandline.catalog.space import Floats
from strandline.common.false_discovery import q_values
from strandline.config.analyses import Parameters
from strandline.evaluator.analyses.sample import (
    AnalysisInput,
    AnalysisResult,
    steps_per_independent,
    unweighted,
)
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import Summary, ratio


def two_sided_p(t: Floats, freedom: Floats | int) -> Floats:
    return 2 * stdtr(freedom, -np.abs(t))


def is_significant(p: Floats, passes: np.ndarray) -> Floats:
    """1 or 0, and undefined with p."""
    return np.where(np.isnan(p), np.nan, passes)


def false_discovery_rate(sample: AnalysisInput) -> list[AnalysisResult]:
    """A t test of each pair's means."""
    results = []
    for i, j in combinations(range(len(sample.values)), 2):
        first, second = sample.values[i], sample.values[j]
        moments = unweighted(first, second)
        if sample.parameters.independent_steps:
            p = _welch(moments)
        else:
            p = _paired(moments, steps_per_independent(sample, first - second))
        results.append(AnalysisResult("p", p, f"{sample.names[i]} - {sample.names[j]}"))
    return results


def _paired(moments: Summary, alike: Floats) -> Floats:
    """Of the differences, in which the seasons and the weather that both share cancel."""
    n = moments["n"]
    spread = np.maximum(moments["ubrmse"], ROUNDING * np.abs(moments["model_mean"]))
    freedom = (n - 1) / alike
    return two_sided_p(ratio(moments["bias"] * np.sqrt(freedom.clip(min=0)), spread), freedom)


def _welch(moments: Summary) -> Floats:
    first, second, n = moments["model_sd"] ** 2, moments["reference_sd"] ** 2, moments["n"]
    t = ratio(moments["bias"], np.sqrt(ratio(first + second, n - 1)))
    return two_sided_p(t, (n - 1) * ratio((first + second) ** 2, first**2 + second**2))


def discoveries(tests: list[AnalysisResult], parameters: Parameters) -> list[AnalysisResult]:
    """Benjamini and Hochberg's procedure, over all places and pairs at once."""
    p = np.array([test.values for test in tests])
    defined = p[~np.isnan(p)]
    threshold = defined[q_values(defined) <= parameters.alpha].max(initial=0)
    significant = is_significant(p, p <= threshold)
    tested = (~np.isnan(p)).sum(axis=0)
    return [
        *tests,
        *(
            AnalysisResult("significant", row, test.term)
            for row, test in zip(significant, tests, strict=True)
        ),
        AnalysisResult("share_significant", ratio(np.nansum(significant, axis=0), tested)),
        AnalysisResult("threshold", np.where(tested > 0, threshold, np.nan)),
    ]

"""Statistics of how datasets relate.

- `three_cornered_hat` takes three or more in one unit. It solves vᵢ + vⱼ = var(xᵢ − xⱼ) by least
  squares, and gives √vᵢ as the `uncertainty`. `uncertainty_percent` is relative to the mean of
  |xᵢ|. Both are NULL if any v comes out negative.
- `hellinger_distance` is √(1 − Σ√(P·Q)), over equal bins of the two datasets' shared range.
- `functional_response` predicts y by its mean in each of the equal bins of x. Its `score` is
  exp(−RMSE / |mean of y|).
"""

from itertools import combinations

import numpy as np

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.analyses.sample import AnalysisInput, AnalysisResult, unbiased, unweighted
from strandline.evaluator.statistics.distributions import bin_counts
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import ratio

FEWEST_FOR_HAT = 3


def correlation(sample: AnalysisInput) -> list[AnalysisResult]:
    return [AnalysisResult("r", unweighted(*sample.values)["r"])]


def covariance(sample: AnalysisInput) -> list[AnalysisResult]:
    moments = unweighted(*sample.values)
    product = np.nan_to_num(moments["r"]) * moments["model_sd"] * moments["reference_sd"]
    return [AnalysisResult("covariance", unbiased(product, moments))]


def functional_response(sample: AnalysisInput) -> list[AnalysisResult]:
    response, driver = sample.values
    moments = unweighted(response, driver)
    limits = moments["reference_min"], moments["reference_max"]
    error = np.sqrt(_spread_within_bins(response, driver, *limits, sample.parameters.bins))
    relative = ratio(error, np.abs(moments["model_mean"]), where=moments["reference_sd"] > 0)
    return [AnalysisResult("score", np.exp(-relative))]


@kernel
def _spread_within_bins(
    response: Floats, driver: Floats, lowest: Floats, highest: Floats, bins: int
) -> Floats:
    """The mean squared distance from the bin's mean. A bin of the driver holds its upper edge."""
    spread = np.empty(len(response))
    for i in range(len(response)):
        noise = ROUNDING * max(abs(lowest[i]), abs(highest[i]))
        edges = lowest[i] + noise + np.arange(1, bins) * ((highest[i] - lowest[i]) / bins)
        counts, means, squares = np.zeros(bins), np.zeros(bins), 0.0
        for t, value in enumerate(response[i]):
            if value == value:
                b = np.searchsorted(edges, driver[i, t])
                counts[b] += 1
                step = value - means[b]
                means[b] += step / counts[b]
                squares += step * (value - means[b])
        spread[i] = squares / counts.sum()
    return spread


def hellinger_distance(sample: AnalysisInput) -> list[AnalysisResult]:
    moments = unweighted(*sample.values)
    lowest = np.minimum(moments["model_min"], moments["reference_min"])
    highest = np.maximum(moments["model_max"], moments["reference_max"])
    first, second = (
        bin_counts(np.sort(side), moments["n"], lowest, highest, sample.parameters.bins)
        for side in sample.values
    )
    overlap = ratio(np.sqrt(first * second).sum(axis=1), moments["n"])
    return [AnalysisResult("distance", np.sqrt(np.maximum(1 - overlap, 0)))]


def three_cornered_hat(sample: AnalysisInput) -> list[AnalysisResult]:
    count = len(sample.values)
    sizes = np.array([unweighted(np.abs(values))["model_mean"] for values in sample.values])
    against_others = np.zeros(sizes.shape)
    for i, j in combinations(range(count), 2):
        moments = unweighted(sample.values[i], sample.values[j])
        varies = moments["ubrmse"] > ROUNDING * (sizes[i] + sizes[j])
        against_others[[i, j]] += unbiased(varies * moments["ubrmse"] ** 2, moments)
    # The normal equations of vi + vj = var(xi − xj) have this solution.
    total = against_others.sum(axis=0) / (2 * (count - 1))
    variances = (against_others - total) / (count - 2)
    defined = (variances >= -ROUNDING * total).all(axis=0) & (moments["n"] >= FEWEST_FOR_HAT)
    errors = np.sqrt(np.where(defined, variances.clip(min=0), np.nan))
    results = []
    for name, size, error in zip(sample.names, sizes, errors, strict=True):
        results += [
            AnalysisResult("uncertainty", error, name),
            AnalysisResult("uncertainty_percent", 100 * ratio(error, size), name),
        ]
    return results

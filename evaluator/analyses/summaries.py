"""Statistics that sum up one series."""

import numpy as np

from strandline.evaluator.analyses.sample import (
    AnalysisInput,
    AnalysisResult,
    lag_correlation,
    sample_variance,
    unweighted,
)
from strandline.evaluator.statistics.distributions import quantile


def basic(sample: AnalysisInput) -> list[AnalysisResult]:
    moments = unweighted(sample.values[0])
    return [
        AnalysisResult("mean", moments["model_mean"]),
        AnalysisResult("median", quantile(np.sort(sample.values[0]), moments["n"], 0.5)),
        AnalysisResult("min", moments["model_min"]),
        AnalysisResult("max", moments["model_max"]),
        AnalysisResult("sum", moments["model_mean"] * moments["n"]),
    ]


def variance(sample: AnalysisInput) -> list[AnalysisResult]:
    return [AnalysisResult("variance", sample_variance(sample.values[0]))]


def standard_deviation(sample: AnalysisInput) -> list[AnalysisResult]:
    return [AnalysisResult("standard_deviation", np.sqrt(sample_variance(sample.values[0])))]


def autocorrelation(sample: AnalysisInput) -> list[AnalysisResult]:
    return [AnalysisResult("autocorrelation", lag_correlation(sample.values[0]))]

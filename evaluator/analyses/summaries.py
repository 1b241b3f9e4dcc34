"""Statistics that sum up one series."""

import numpy as np

from strandline.evaluator.analyses.sample import Result, Sample, sample_variance, unweighted
from strandline.evaluator.statistics.distributions import quantile


def basic(sample: Sample) -> list[Result]:
    moments = unweighted(sample.values[0])
    return [
        Result("mean", moments["model_mean"]),
        Result("median", quantile(np.sort(sample.values[0]), moments["n"], 0.5)),
        Result("min", moments["model_min"]),
        Result("max", moments["model_max"]),
        Result("sum", moments["model_mean"] * moments["n"]),
    ]


def variance(sample: Sample) -> list[Result]:
    return [Result("variance", sample_variance(sample.values[0]))]


def standard_deviation(sample: Sample) -> list[Result]:
    return [Result("standard_deviation", np.sqrt(sample_variance(sample.values[0])))]


def autocorrelation(sample: Sample) -> list[Result]:
    values = sample.values[0]
    return [Result("autocorrelation", unweighted(values[:, :-1], values[:, 1:])["r"])]

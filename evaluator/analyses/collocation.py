"""Triple collocation: the random error of each of three datasets, with no truth to go by.

Each is taken to be a linear function of the truth plus an error, and the three errors to be
independent of it and of each other (Gruber et al. 2016, Int. J. Appl. Earth Obs. 45).
"""

from itertools import combinations_with_replacement

import numpy as np

from strandline.evaluator.analyses.sample import AnalysisInput, AnalysisResult, unbiased, unweighted

FEWEST_STEPS = 10


def triple_collocation(sample: AnalysisInput) -> list[AnalysisResult]:
    """NaN where the sample contradicts those assumptions."""
    c = np.empty((3, 3, sample.values.shape[1]))
    for i, j in combinations_with_replacement(range(3), 2):
        moments = unweighted(sample.values[i], sample.values[j])
        product = moments["r"] * moments["model_sd"] * moments["reference_sd"]
        c[i, j] = c[j, i] = unbiased(product, moments)
    c[:, :, ~((c[0, 1] * c[0, 2] * c[1, 2] > 0) & (moments["n"] >= FEWEST_STEPS))] = np.nan
    others = (1, 2), (0, 2), (0, 1)
    signals = [c[i, j] * c[i, k] / c[j, k] for i, (j, k) in enumerate(others)]
    results = [AnalysisResult("n", np.where(moments["n"] > 0, moments["n"], np.nan))]
    for i, (name, signal) in enumerate(zip(sample.names, signals, strict=True)):
        noise = np.where(c[i, i] > signal, c[i, i] - signal, np.nan)
        results += [
            AnalysisResult("error_sd", np.sqrt(noise), name),
            AnalysisResult("scaled_error_sd", np.sqrt(noise * signals[0] / signal), name),
            AnalysisResult("snr_db", 10 * np.log10(signal / noise), name),
            AnalysisResult("r_with_truth", np.sqrt(signal / (signal + noise)), name),
        ]
    return results

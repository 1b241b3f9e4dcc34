"""Statistics that turn one series into another.

They store a row for each step that has a value. `z_score` uses ddof 0. `difference` is dated at the
later step. `resample` weights by length, or sums a total. `rolling` needs full windows.
"""

import numpy as np

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.common.errors import StrandlineError
from strandline.evaluator.analyses.sample import AnalysisInput, AnalysisResult, unweighted
from strandline.evaluator.statistics.series_metrics.tile import ratio


def z_score(sample: AnalysisInput) -> list[AnalysisResult]:
    moments = unweighted(sample.values[0])
    anomaly = sample.values[0] - moments["model_mean"][:, None]
    return [AnalysisResult("z_score", ratio(anomaly, moments["model_sd"][:, None]))]


def difference(sample: AnalysisInput) -> list[AnalysisResult]:
    return [AnalysisResult("difference", np.diff(sample.values[0], prepend=np.nan))]


def resample(sample: AnalysisInput) -> list[AnalysisResult]:
    """Alignment to the step has done all the work."""
    return [AnalysisResult("resampled", sample.values[0])]


def rolling(sample: AnalysisInput) -> list[AnalysisResult]:
    values, window = sample.values[0], sample.parameters.window
    if window > values.shape[1]:
        raise StrandlineError(f"--window {window} is longer than the {values.shape[1]} steps.")
    return [AnalysisResult("rolling_mean", _window_sums(values, window) / window)]


@kernel
def _window_sums(values: Floats, window: int) -> Floats:
    """Each is the end of one block and the start of the next. A running sum would leave dust."""
    sums, ends = np.full(values.shape, np.nan), np.zeros(window + 1)
    for i in range(len(values)):
        for first in range(0, values.shape[1] - window + 1, window):
            for k in range(window - 1, -1, -1):
                ends[k] = ends[k + 1] + values[i, first + k]
            start, last = 0.0, first + window - 1
            for k in range(min(window, values.shape[1] - last)):
                start += values[i, last + k] if k else 0.0
                sums[i, last + k] = ends[k] + start
    return sums

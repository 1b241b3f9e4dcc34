"""What a statistic's function receives and gives."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.config.analyses import Parameters
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.tile import Summary, ratio, summarise


@dataclass(frozen=True, eq=False)
class AnalysisInput:
    """Consecutive steps of a few places. All datasets are NaN where any is."""

    values: Floats  # [dataset, point, step]
    names: tuple[str, ...]
    parameters: Parameters
    months: Ints | None = None  # of each step, since January 1970; None if they have no dates


class AnalysisResult(NamedTuple):
    statistic: str
    values: Floats  # [point], or [point, step] for a series; NaN where undefined
    term: str | None = None  # the dataset, or the pair, that it describes


def unweighted(first: Floats, second: Floats | None = None) -> Summary:
    """The moments of each row. `first` is called the model, and `second` the reference."""
    return summarise(first, first if second is None else second, np.ones(first.shape[1]))


def unbiased(moment: Floats, of: Summary) -> Floats:
    """A second moment with ddof 1, from that with ddof 0."""
    return ratio(moment * of["n"], of["n"] - 1)


def sample_variance(values: Floats) -> Floats:
    moments = unweighted(values)
    return unbiased(moments["model_sd"] ** 2, moments)


def lag_correlation(values: Floats) -> Floats:
    """Of each step of [point, step] with the next."""
    return unweighted(values[:, :-1], values[:, 1:])["r"]


def steps_per_independent(sample: AnalysisInput, *series: Floats) -> Floats:
    """How many steps tell as much as one independent value, at each point.

    It is (1 + r) / (1 - r), with r the lag correlation of one series for a test of its mean, and
    the product of those of two for a test of their relation (Bretherton et al., 1999).
    """
    if sample.parameters.independent_steps:
        return np.ones(len(series[0]))
    r = np.prod([lag_correlation(one) for one in series], axis=0)
    r = np.nan_to_num(r).clip(0, 1 - ROUNDING)
    return np.minimum((1 + r) / (1 - r), series[0].shape[1])

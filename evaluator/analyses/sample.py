"""What a statistic's function receives and gives."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.config.analyses import Parameters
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

"""What the metrics of one tile share, so that it is computed once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from strandline.catalog.calendars import ENDLESS
from strandline.catalog.space import Floats
from strandline.evaluator.pairs import Pairs, once_per_block
from strandline.evaluator.statistics import moments

Summary = dict[str, NDArray[Any]]


@once_per_block
def rows(pairs: Pairs) -> tuple[Floats, Floats]:
    """The model and the reference as [point, step]."""
    return np.ascontiguousarray(pairs.model.T), np.ascontiguousarray(pairs.reference.T)


def step_length(pairs: Pairs) -> int:
    """The usual time from one step to the next, in seconds. Endless if there is one step."""
    start = pairs.times.start
    return int(np.median(np.diff(start))) if start.size > 1 else ENDLESS


def summarise(model: Floats, reference: Floats, weight: Floats) -> Summary:
    """The stored statistics of each row, over the steps where both sides are finite."""
    return moments.base_columns(moments.by_row(model, reference, weight))


@once_per_block
def summary(pairs: Pairs) -> Summary:
    return summarise(*rows(pairs), pairs.weight)


def mean_squared_error(of: Summary) -> Floats:
    return of["bias"] ** 2 + of["ubrmse"] ** 2


def ratio(numerator: ArrayLike, denominator: ArrayLike, where: ArrayLike = True) -> Floats:
    """A quotient: NaN where the denominator is 0, and outside `where`."""
    with np.errstate(divide="ignore", invalid="ignore"):
        defined = np.logical_and(where, np.not_equal(denominator, 0))
        return np.where(defined, np.divide(numerator, denominator), np.nan)


def distance_from_one(*parts: Floats) -> Floats:
    return 1 - np.sqrt(sum((part - 1) ** 2 for part in parts))

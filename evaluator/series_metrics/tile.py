"""What the metrics of one tile share, so that it is computed once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.evaluator import moments
from strandline.evaluator.pairs import Pairs
from strandline.metrics.of_series import METRIC_PARAMETERS

T = TypeVar("T")
Summary = dict[str, NDArray[Any]]


def per_tile(function: Callable[[Pairs], T]) -> Callable[[Pairs], T]:
    """Keep a function's result for as long as its tile lives."""
    results: WeakKeyDictionary[Pairs, T] = WeakKeyDictionary()

    @wraps(function)
    def cached(pairs: Pairs) -> T:
        if pairs not in results:
            results[pairs] = function(pairs)
        return results[pairs]

    return cached


@per_tile
def rows(pairs: Pairs) -> tuple[Floats, Floats]:
    """The model and the reference as [point, step]."""
    return np.ascontiguousarray(pairs.model.T), np.ascontiguousarray(pairs.reference.T)


def summarise(model: Floats, reference: Floats, weight: Floats) -> Summary:
    """The stored statistics of each row, over the steps where both sides are finite."""
    return moments.base_columns(moments.by_row(model, reference, weight))


@per_tile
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


def parameter(pairs: Pairs, name: str) -> Floats | None:
    """The numbers, none negative, of a convention that a metric takes."""
    given, size = pairs.conventions.get(name), METRIC_PARAMETERS[name]
    if given is None:
        return None
    wanted = "one number" if size == 1 else f"{size} numbers with commas between them"
    refusal = StrandlineError(f"--convention {name} takes {wanted}, 0 or more; not {given!r}.")
    try:
        numbers = np.array(given.split(",") if isinstance(given, str) else given, float, ndmin=1)
    except (TypeError, ValueError) as error:
        raise refusal from error
    if numbers.shape != (size,) or not (np.isfinite(numbers) & (numbers >= 0)).all():
        raise refusal
    return numbers

"""What a metric's one declaration holds."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pkgutil import resolve_name
from typing import Any, Literal


@dataclass(frozen=True)
class Metric:
    """A metric: an SQL expression over the stored statistics, or a function of the pairs.

    `formula` is text for the docs: s is the model, o the reference, e = s − o, μ a weighted mean
    and σ a standard deviation with ddof 0.

    `sql` may use the statistics of the view `stored_points`, such as `bias` and `reference_sd`,
    and `{id}` for another metric. It applies to old runs too.

    `compute`, or its "module:name", runs only on request. It takes `pairs` and gives one value for
    each point, NaN where undefined. `pairs.model` and `pairs.reference` are [step, point], with NaN
    in the gaps; `pairs.weight` has each step's weight, and `pairs.months` its month since 1970.

    `best` is a perfect model's value, which ranking needs. `lowest` and `highest` bound the range.
    `aggregation` picks the headline among the columns of `scores`. `unit` says whether the value is
    in the variable's unit, its square, percent or none. `by_name` is for built-in metrics only.
    """

    id: str
    title: str
    formula: str
    _: KW_ONLY
    sql: str | None = None
    compute: Callable[..., Any] | str | None = None
    by_name: bool = False  # the evaluator itself measures it when it is named, but not for "all"
    best: float | None = None
    lowest: float | None = None
    highest: float | None = None
    aggregation: Literal["pooled", "mean", "median"] = "median"
    unit: Literal["variable", "squared", "percent", "none"] = "none"
    source: str = ""

    def function(self) -> Callable[..., Any]:
        if self.compute is None:
            raise TypeError(f"{self.id} follows from sums and has no function")
        return resolve_name(self.compute) if isinstance(self.compute, str) else self.compute

"""What a metric's one declaration holds."""

import re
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

    `per_pair` also runs only on request, and works for every kind of run. It takes `pairs` and
    gives a value for each pair, whose weighted mean is the metric. It may instead give a dict of
    such terms, whose means `sql` combines as `extra['NAME']`.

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
    per_pair: Callable[..., Any] | None = None
    by_name: bool = False  # the evaluator itself measures it when it is named, but not for "all"
    best: float | None = None
    lowest: float | None = None
    highest: float | None = None
    aggregation: Literal["pooled", "mean", "median"] = "median"
    unit: Literal["variable", "squared", "percent", "none"] = "none"
    source: str = ""

    def __post_init__(self) -> None:
        if self.per_pair:  # its terms pool, so the metric does
            object.__setattr__(self, "aggregation", "pooled")
            sql = self.sql and re.sub(r"extra\['(\w+)'\]", r"map_extract(extra, '\1')[1]", self.sql)
            object.__setattr__(self, "sql", sql)

    def function(self) -> Callable[..., Any]:
        if self.compute is None:
            raise TypeError(f"{self.id} follows from sums and has no function")
        return resolve_name(self.compute) if isinstance(self.compute, str) else self.compute

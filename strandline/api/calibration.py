"""Score one plan again and again, as new values take the place of its model's."""

from __future__ import annotations

from typing import Any

import numpy as np

from strandline.api.in_memory import scored
from strandline.api.planning import Job
from strandline.api.running import lacks_pairs
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.evaluator.execution.executor import execute
from strandline.evaluator.plan import Plan
from strandline.evaluator.repeating import Repeater
from strandline.metrics import Metric
from strandline.warehouse.row_queries import as_table, metrics_query, term_column
from strandline.warehouse.spread import SPREAD, spread_of


class Headline:
    """One metric's `value` in the view `scores`, for the values that the plan's model now has."""

    def __init__(
        self, job: Job, plan: Plan, metric: Metric, lead_day: int | None, resources: Resources
    ) -> None:
        self._job, self._plan, self._resources, self._metric = job, plan, resources, metric
        rows = self._rows(is_first=True)
        if lead_day is not None:
            rows = [row for row in rows if row["lead_day"] == lead_day]
        if not rows:
            at = "" if lead_day is None else f" at lead day {lead_day}"
            raise StrandlineError(f"{job} gives no {metric.id}{at}. Choose another.")
        self.first = first = rows[0]
        self._quick = None
        if Repeater.suits(plan):
            repeater, query = Repeater(plan, metric, first["layer"]), metrics_query((metric,))
            found = repeater.columns(pooled=first["aggregation"] == "pooled")
            names = {name: name for name in found} | {term_column(name): name for name in found}
            if set(query.inputs) <= names.keys():
                self._quick = repeater, query, {column: names[column] for column in query.inputs}

    def _rows(self, *, is_first: bool = False) -> list[dict[str, Any]]:
        """Through the whole engine; top layer and first lead day first."""
        ((_, run),) = execute([self._plan], self._resources)
        if isinstance(run, StrandlineError):
            raise run
        if is_first and lacks_pairs(run.header):
            raise StrandlineError(f"{self._job}: there are no pairs. Give the model some values.")
        rows = scored(self._job, run, self._resources.workers).tables["scores"].to_pylist()
        return [row for row in rows if row["metric"] == self._metric.id]

    def now(self) -> tuple[float, int]:
        """The value, and the number of pairs."""
        how = self.first["aggregation"]
        if not self._quick:
            level = self.first["layer"], self.first["lead_day"]
            own = [row for row in self._rows() if (row["layer"], row["lead_day"]) == level]
            return (float(np.array(own[0]["value"], float)), own[0]["n"]) if own else (np.nan, 0)
        repeater, query, names = self._quick
        columns = repeater.columns(pooled=how == "pooled")
        if not (count := int(columns["n"].sum())):
            return np.nan, 0
        (values,) = query(as_table({column: columns[name] for column, name in names.items()}), 1)
        if how == "pooled":
            return float(values[0]), count
        return float(spread_of(values[None], columns["place_weight"])[SPREAD.index(how), 0]), count

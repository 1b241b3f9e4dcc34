"""Score one plan again and again, as new values take the place of its model's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from strandline.api.in_memory import is_bounds, scored
from strandline.api.planning import Job
from strandline.api.running import lacks_pairs
from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io.held import is_frame, is_in_memory
from strandline.catalog.io.tables.frames import open_frame, value_names
from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources
from strandline.evaluator.execution.executor import execute
from strandline.evaluator.plan import Plan
from strandline.evaluator.repeating import Repeater
from strandline.metrics import Metric
from strandline.warehouse.one_metric import PreparedMetric
from strandline.warehouse.spread import SPREAD, spread_of


class Template:
    """A copy of the model that a plan reads, and whose values are then written over."""

    def __init__(self, model: Any, options: Mapping[str, Any]) -> None:
        self._frame, self._order = None, None
        if is_frame(model):
            self._frame, model = model, self._arranged(model, options)
        elif not is_in_memory(model):
            raise StrandlineError("An Objective's model is an xarray object or a DataFrame.")
        elif isinstance(model, xr.DataArray):
            model = model.to_dataset(name=model.name or "value")
        self.data = model.copy()
        names = [name for name in model.data_vars if not is_bounds(name, model)]
        most = max((model[name].size for name in names), default=0)
        self._arrays = {name: model[name] for name in names if model[name].size == most}
        for name, array in self._arrays.items():
            self._arrays[name] = array.copy(data=np.array(array, float, order="C"))
            self.data[name] = self._arrays[name].variable

    def _arranged(self, frame: Any, options: Mapping[str, Any]) -> xr.Dataset:
        """A table as arrays. Numbering its cells shows where each of them goes."""
        if not hasattr(frame.index, "to_period") and not hasattr(frame.index, "to_timestamp"):
            raise StrandlineError("Index the model by its dates, with a column for each station.")
        settings = dict(IngestOptions.parse(options).settings)
        settings |= {"layout": "wide"} if frame.ndim > 1 and frame.shape[1] > 1 else {}
        numbered = frame.astype(float)
        numbered.iloc[:] = np.arange(frame.size, dtype=float).reshape(frame.shape)
        table, probe = (open_frame("the DataFrame", one, settings) for one in (frame, numbered))
        arrays = {
            n: (own.dims, table.read(n), dict(own.attrs)) for n, own in table.variables.items()
        }
        (name,) = value_names(table)
        self._order = np.nan_to_num(probe.read(name), nan=-1).astype(np.int64)
        return xr.Dataset(arrays, attrs=dict(table.attrs)).set_coords(arrays.keys() - {name})

    def fill(self, values: Any) -> None:
        several = isinstance(values, Mapping)
        if not several and len(self._arrays) > 1:
            raise StrandlineError(
                f"The model has {', '.join(map(str, self._arrays))}. Pass a dict of arrays by "
                "those names, or make the Objective from one of them."
            )
        for name, array in self._arrays.items():
            own = values[name] if several else values
            like = array if self._frame is None else self._frame
            own = _in_order(own, like) if hasattr(own, "dims") or is_frame(own) else own
            own = np.ma.filled(own.astype(float), np.nan) if np.ma.isMA(own) else np.asarray(own)
            if own.shape == tuple(size for size in like.shape if size != 1):
                own = own.reshape(like.shape)  # such as a plain series for one gauge
            if own.shape != like.shape:
                raise StrandlineError(f"The array has the shape {own.shape}, not {like.shape}.")
            if self._order is not None:
                own = np.append(own, np.nan)[self._order]
            np.copyto(array.values, own)

    def has_infinite_values(self) -> bool:
        return any(np.isinf(array.values).any() for array in self._arrays.values())


def _in_order(labelled: Any, like: Any) -> Any:
    """Labels say where values belong, so they must be the model's."""
    if is_frame(labelled) and is_frame(like):
        is_same = all(a.equals(b) for a, b in zip(labelled.axes, like.axes, strict=False))
    elif not is_frame(labelled) and not is_frame(like) and set(labelled.dims) == set(like.dims):
        labelled, own = labelled.transpose(*like.dims), like.indexes
        is_same = all(
            index.equals(own.get(name, index)) for name, index in labelled.indexes.items()
        )
    else:
        is_same = False
    if not is_same:
        raise StrandlineError("Its labels differ from the model's. Use the same, or pass an array.")
    return labelled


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
            repeater, prepared = Repeater(plan, metric, first["layer"]), PreparedMetric(metric)
            found = repeater.columns(pooled=first["aggregation"] == "pooled")
            if set(prepared.inputs) <= found.keys():
                self._quick = repeater, prepared

    def _rows(self, *, is_first: bool = False) -> list[dict[str, Any]]:
        """Through the whole engine; top layer and first lead day first."""
        ((_, run),) = execute([self._plan], self._resources)
        if isinstance(run, StrandlineError):
            raise run
        if is_first and lacks_pairs(run.header):
            raise StrandlineError(f"{self._job}: there are no pairs. Give the model some values.")
        rows = scored(self._job, run).tables["scores"].to_pylist()
        return [row for row in rows if row["metric"] == self._metric.id]

    def now(self) -> tuple[float, int]:
        """The value, and the number of pairs."""
        how = self.first["aggregation"]
        if not self._quick:
            level = self.first["layer"], self.first["lead_day"]
            own = [row for row in self._rows() if (row["layer"], row["lead_day"]) == level]
            return (float(np.array(own[0]["value"], float)), own[0]["n"]) if own else (np.nan, 0)
        repeater, metric = self._quick
        columns = repeater.columns(pooled=how == "pooled")
        if not (count := int(columns["n"].sum())):
            return np.nan, 0
        values = metric(columns)
        if how == "pooled":
            return float(values[0]), count
        return float(spread_of(values[None], columns["place_weight"])[SPREAD.index(how), 0]), count

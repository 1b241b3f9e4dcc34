"""The model of an `Objective`, whose values each call replaces."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from strandline.api.in_memory import is_bounds
from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io.held import is_frame, is_in_memory
from strandline.catalog.io.tables.frames import open_frame, value_names
from strandline.common.errors import StrandlineError


class ModelCopy:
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

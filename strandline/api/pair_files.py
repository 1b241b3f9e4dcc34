"""Write matched pairs as NetCDF, Parquet or CSV."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from strandline.api.outputs import output_path
from strandline.api.stores import Stores
from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError

if TYPE_CHECKING:
    import pyarrow as pa
    import xarray as xr

ENDINGS = (".nc", ".nc4", ".parquet", ".csv")
_ROWS_AT_ONCE = 1_000_000


def pairs_file(stores: Stores, output: str | os.PathLike[str]) -> Path:
    path = output_path(stores, output)
    if path.suffix.lower() not in ENDINGS:
        raise StrandlineError(f"Give {path} the ending .nc, .parquet or .csv.")
    return path


def save_pairs(data: xr.Dataset, path: Path) -> None:
    """A chunk at a time. A table has a row for each pair, and none for the gaps."""
    import dask
    from pyarrow import csv, parquet

    with staged(path) as draft, dask.config.set(scheduler="synchronous"):
        if path.suffix.lower() in (".nc", ".nc4"):
            data = data.copy()
            for variable in data.variables.values():
                if variable.dtype.kind == "M":  # xarray cannot choose a unit for lazy dates
                    variable.encoding |= {"units": "seconds since 1970-01-01", "dtype": "float64"}
            data.to_netcdf(draft, engine="netcdf4")
            return
        tables = _tables(data)
        first = next(tables)
        kind = csv.CSVWriter if path.suffix.lower() == ".csv" else parquet.ParquetWriter
        with kind(draft, first.schema) as writer:
            writer.write_table(first)
            for table in tables:
                writer.write_table(table)


def _tables(data: xr.Dataset) -> Iterator[pa.Table]:
    """Each member of an ensemble is a column."""
    dims = data["model"].dims
    data = data.drop_vars([name for name in data.coords if not set(data[name].dims) <= set(dims)])
    cuts = [pairwise(np.cumsum([0, *data["model"].chunksizes[dim]]).tolist()) for dim in dims]
    for ends in product(*cuts):
        chunk = data.isel({dim: slice(*own) for dim, own in zip(dims, ends, strict=True)}).compute()
        found = np.flatnonzero(~np.isnan(chunk["model"].values))
        for some in np.array_split(found, found.size // _ROWS_AT_ONCE + 1):
            yield _rows(chunk, dims, some)


def _rows(chunk: xr.Dataset, dims: Sequence[Any], pairs: Any) -> pa.Table:
    import pyarrow as pa

    index = dict(zip(dims, np.unravel_index(pairs, chunk["model"].shape), strict=True))
    columns: dict[str, Any] = {}
    for name, array in (*chunk.coords.items(), *chunk.data_vars.items()):
        values = array.values[(..., *(index[dim] for dim in array.dims if dim in index))]
        if name == "members":
            columns |= {f"member_{number}": own for number, own in enumerate(values)}
        else:
            columns[str(name)] = pa.array(
                values, pa.string() if values.dtype.kind in "OU" else None
            )
    return pa.table(columns)

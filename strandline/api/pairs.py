"""Hand the user what was scored, as xarray: a dataset, its matched pairs, and a run's maps."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from strandline.api.input_files import InputFiles
from strandline.api.outputs import output_path
from strandline.api.planning import Job
from strandline.api.preparing import Prepared, prepare
from strandline.api.queries import latest_runs
from strandline.api.scoring import Scorer
from strandline.api.stores import Stores
from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.evaluator.applicability import account_for
from strandline.evaluator.plan import Plan

if TYPE_CHECKING:
    import pyarrow as pa
    import xarray as xr

ENDINGS = (".nc", ".nc4", ".parquet", ".csv")
_ROWS_AT_ONCE = 1_000_000


def canonical(stores: Stores, name: str) -> xr.Dataset:
    from strandline.catalog.as_xarray import to_xarray

    entry = stores.catalog.resolve(name)
    InputFiles(stores.catalog, stores.warehouse).require_own(entry)
    return to_xarray(stores.catalog.open(entry))


def pairs(
    stores: Stores, model: str, reference: str | None, variable: str, given: Mapping[str, Any]
) -> xr.Dataset:
    from strandline.evaluator.lazy_pairs import pairs_of

    options = dict(given)
    own = {name: options.pop(name, None) for name in ("suite", "workers", "memory")}
    ready = prepare(stores, model, reference or (), variable, own.pop("suite"), options, **own)
    job, files = only_job(ready), InputFiles(stores.catalog, stores.warehouse)
    for entry in (job.model, job.reference, *job.statics.values()):
        files.require_own(entry)
    return pairs_of(plan_of(ready, job), ready.resources)


def only_job(ready: Prepared) -> Job:
    if ready.planner.failures:
        raise StrandlineError("\n".join(ready.planner.failures))
    if ready.jobs[1:]:
        raise StrandlineError(
            f"There are several runs: {'; '.join(map(str, ready.jobs))}. Name one reference and "
            "one variable."
        )
    return ready.jobs[0]


def plan_of(ready: Prepared, job: Job) -> Plan:
    """A plan that has pairs, and to which every option that was typed applies."""
    plan = Scorer(ready.planner, ready.resources, ready.region).plan(job)
    if not plan.matchers:
        raise StrandlineError(f"{job}: {'; '.join(plan.layers_left_out.values())}.")
    account_for([plan], ready.planner.options, ready.typed)
    return plan


def maps(
    stores: Stores, model: str, reference: str, variable: str, protocol: str | None
) -> xr.Dataset:
    from strandline.warehouse.netcdf import maps_of, stored_places

    runs = latest_runs(stores, [model], [variable], [reference], [protocol] if protocol else [])
    headers = stores.warehouse.headers(run_id=[run.run_id for run in runs])
    as_default = {run.run_id for run in runs if run.setting == "{}"}
    plain = [run for run in headers if run["run_id"] in as_default]
    headers = plain if len(plain) == 1 else headers
    if len(headers) != 1:
        found = "; ".join(f"{run['protocol']} ({run['command']})" for run in headers)
        raise StrandlineError(f"Several runs match: {found}. Choose one with protocol=.")
    return maps_of(stored_places(stores.warehouse, headers[0]), headers[0])


def pairs_file(stores: Stores, output: str | os.PathLike[str]) -> Path:
    path = output_path(stores, output)
    if path.suffix.lower() not in ENDINGS:
        raise StrandlineError(f"Give {path} the ending .nc, .parquet or .csv.")
    return path


def save(data: xr.Dataset, path: Path) -> None:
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

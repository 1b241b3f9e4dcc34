"""Score two datasets with the engine of `evaluate`, and store nothing."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from strandline.api.planning import Job
from strandline.api.preparing import Prepared, prepare
from strandline.api.running import lacks_pairs
from strandline.api.scoring import Scorer
from strandline.api.stores import Stores
from strandline.catalog.dataset import Dataset
from strandline.catalog.entries.from_intake import from_intake
from strandline.catalog.entries.transient import NO_WORKSPACE, TransientCatalog
from strandline.catalog.ingest_options import IngestOptions
from strandline.catalog.io.held import is_frame, is_in_memory
from strandline.catalog.io.tables.frames import open_frame, value_names
from strandline.catalog.registry.formula import quoted
from strandline.common.errors import StrandlineError
from strandline.common.names import one_or_many
from strandline.common.schema import Run
from strandline.warehouse.connections import shared_cursor
from strandline.warehouse.storage.writing import unstored
from strandline.warehouse.tabular import as_frame
from strandline.warehouse.views.of_runs import SCORE_COLUMNS


@dataclass(frozen=True)
class _TransientStores(Stores):
    @cached_property
    def catalog(self) -> TransientCatalog:
        return TransientCatalog(self.path)


class Scored(NamedTuple):
    """One run that exists only in memory."""

    job: Job
    header: dict[str, Any]
    tables: dict[str, pa.Table]  # as they would be stored

    def scores(self) -> pd.DataFrame:
        """With the columns of the view `scores`."""
        key = ("run_id", "model", "version", "reference", "variable", "unit", "protocol")
        columns = [
            *key,
            *(name.strip() for name in SCORE_COLUMNS.split(",")),
            "reference_version",
            "label",
        ]
        rows = as_frame(self.tables["scores"].drop_columns("run_id"))
        known = {name: self.header.get(name) for name in columns if name not in rows}
        return rows.assign(**known)[columns]


def prepare_in_memory(model: Any, reference: Any, given: Mapping[str, Any]) -> Prepared:
    """`given` holds the keywords of `strandline.score`."""
    options = {name: value for name, value in given.items() if value is not None}
    workspace = options.pop("workspace", None)
    path = Path(getattr(workspace, "path", workspace) or NO_WORKSPACE).expanduser().absolute()
    stores = _TransientStores(path)
    variables = [
        *one_or_many(options.pop("variable", ())),
        *one_or_many(options.pop("variables", ())),
    ]
    for name, source in options.pop("statics", {}).items():
        source, own = from_intake(source, {})
        stores.catalog.add(name, source, "static", IngestOptions.parse(own))
    names = []
    for role, source in (("model", model), ("reference", reference)):
        own = options.pop(f"{role}_options", {})
        if workspace and isinstance(source, str) and stores.catalog.versions(source.split("@")[0]):
            if own:
                raise StrandlineError(f"{source} is read as it was ingested. Drop {role}_options.")
            names.append(source)
        else:
            names.append(_add(stores.catalog, role, source, own, variables).label)
    machine = {name: options.pop(name, None) for name in ("workers", "memory")}
    suite: str | os.PathLike[str] | None = options.pop("suite", None)
    ready = prepare(
        stores, names[0], names[1], variables, suite, options, may_write=False, **machine
    )
    ready.resources = replace(ready.resources, scheduler=None)  # a cluster cannot see this memory
    return ready


def _add(
    catalog: TransientCatalog, role: str, source: Any, given: Mapping[str, Any], wanted: list[str]
) -> Dataset:
    """Where one variable is wanted and the data name none that is known, they are that variable."""
    name = role
    while catalog.versions(name):
        name += "_"
    source, given = from_intake(source, given)
    options = IngestOptions.parse(given)
    if len(wanted) == 1 and is_in_memory(source) and not options.variables:
        with suppress(StrandlineError):
            return catalog.add(name, source, role, options)
        options = IngestOptions.parse({**given, **_naming(source, wanted[0], options)})
    return catalog.add(name, source, role, options)


def _naming(source: Any, variable: str, options: IngestOptions) -> dict[str, Any]:
    """The ingest options that read the data's only values as this variable."""
    if hasattr(source, "data_vars"):
        names = [name for name, array in source.data_vars.items() if not is_bounds(name, source)]
    elif not is_frame(source):
        names = [source.name or "value"]
    elif source.ndim == 1 or source.shape[1] == 1:  # its heading may be a station's id
        names = value_names(open_frame("the DataFrame", source, options.settings))
    elif isinstance(source.index, pd.DatetimeIndex | pd.PeriodIndex):
        return {
            "variables": {variable: "value"},
            "settings": {"layout": "wide", **options.settings},
        }
    else:
        names = list(source.select_dtypes("number").columns)
    return {"variables": {variable: quoted(str(names[0]))}} if len(names) == 1 else {}


def is_bounds(name: Any, data: Any) -> bool:
    return any(name == (own.attrs | own.encoding).get("bounds") for own in data.variables.values())


def run_all(ready: Prepared) -> list[Scored]:
    """A run for each job. A pair that fails, or has no pairs, stops them all."""
    failures, found = ready.planner.failures, {}
    scorer = Scorer(ready.planner, ready.resources, ready.region)
    for job, outcome in scorer.score(ready.jobs, lambda _: None, ready.typed, force=False):
        if isinstance(outcome, StrandlineError):
            failures.append(f"{job}: {outcome}")
        elif lacks_pairs(outcome.header) and not (
            ready.suite and job.reference.kind == "observations"
        ):
            failures.append(
                f"{job}: there are no pairs, as no step has values of both sides that cover enough "
                "of it. Check period, min_coverage and min_area."
            )
        else:
            found[job] = scored(job, outcome, ready.resources.workers, ready.planner.options.label)
    if failures:
        raise StrandlineError("\n".join(dict.fromkeys(failures)))
    return [found[job] for job in ready.jobs]


def scored(job: Job, run: Run, threads: int, label: str = "") -> Scored:
    names = {
        "model": job.model.name, "version": job.model.version, "reference": job.reference.name,
        "reference_version": job.reference.version, "variable": job.variable,
        "protocol": job.protocol, "label": label or None,
    }  # fmt: skip
    return Scored(job, names | run.header, unstored(run, threads))


def places_of(run: Scored) -> pd.DataFrame:
    from strandline.warehouse.netcdf import places_query

    if not len(run.tables.get("points", ())):
        raise StrandlineError(f"{run.job} has no cells or stations. Its `pairs` have each value.")
    with shared_cursor() as connection:
        connection.register("points", run.tables["points"])
        return as_frame(connection.sql(places_query("points")).to_arrow_table())

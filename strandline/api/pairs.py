"""Hand the user what was scored, as xarray: a dataset, its matched pairs, and a run's maps."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from strandline.api.input_files import InputFiles
from strandline.api.planning import Job
from strandline.api.preparing import Prepared, prepare
from strandline.api.scoring import Scorer
from strandline.api.stored_runs import latest_runs
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError
from strandline.evaluator.applicability import account_for
from strandline.evaluator.plan import Plan

if TYPE_CHECKING:
    import xarray as xr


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
    as_default = {run.run_id for run in runs if run.options_key == "{}"}
    plain = [run for run in headers if run["run_id"] in as_default]
    headers = plain if len(plain) == 1 else headers
    if len(headers) != 1:
        found = "; ".join(f"{run['protocol']} ({run['command']})" for run in headers)
        raise StrandlineError(f"Several runs match: {found}. Choose one with protocol=.")
    return maps_of(stored_places(stores.warehouse, headers[0]), headers[0])

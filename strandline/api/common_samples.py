"""Score stored runs again, on the sample that they share."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from strandline.api.regions import chosen_region
from strandline.api.stores import Stores
from strandline.common.digest import digest
from strandline.common.errors import EvaluationError, StrandlineError, unknown
from strandline.common.names import exactly

if TYPE_CHECKING:
    from strandline.api.planning import Job
    from strandline.catalog.entries.entry import Entry


# What runs must share to be scored on one sample.
case_of = itemgetter("reference", "reference_version", "variable", "protocol")


def evaluate_common(stores: Stores, run_ids: Sequence[str]) -> list[str]:
    """Score runs of one protocol again, on the pairs that all of them have.

    The new runs are marked by `common_with`, and come in the same order.
    """
    from strandline.api.input_files import InputFiles
    from strandline.api.planning import Planner
    from strandline.api.provenance import option_words
    from strandline.api.running import Runner
    from strandline.api.staleness import Staleness
    from strandline.api.stand_ins import in_common_order
    from strandline.common.machine import resources_for
    from strandline.config.options import Options

    known = {row["run_id"]: row for row in stores.warehouse.headers(run_id=list(run_ids))}
    for run_id in set(run_ids) - known.keys():
        raise unknown("run", run_id, [])
    runs = [known[run_id] for run_id in run_ids]
    if len(set(map(case_of, runs))) != 1:
        raise StrandlineError("Only runs of one reference, variable and protocol are compared.")
    if any(run["common_with"] for run in runs):
        raise StrandlineError("These runs are on a common sample already.")
    metrics = sorted({metric for run in runs for metric in run["extra_metrics"] or ()})
    options = Options.parse(json.loads(runs[0]["options"]) | {"metrics": metrics})
    region = chosen_region(stores, options.region)
    planner = Planner(stores.catalog, options, region.digest)
    reference = stores.catalog.resolve("{reference}@{reference_version}".format(**runs[0]))
    models = scored_in(stores, runs, reference)
    staleness = Staleness(InputFiles(stores.catalog, stores.warehouse))
    for reason in filter(None, map(staleness.obstacle_to_rescoring, runs)):
        raise StrandlineError(reason)
    everyone = in_common_order(models)
    jobs = [
        _derived_from(run, planner.job(model, reference, run["variable"], everyone))
        for run, model in zip(runs, models, strict=True)
    ]

    resources = resources_for(scratch=stores.path / "cache")
    words = option_words(options.changed())
    runner = Runner(planner, stores.warehouse, resources, region.contains, words)
    results = runner.run(jobs)
    if planner.failures:
        raise EvaluationError(list(dict.fromkeys(planner.failures)))
    return [result.run_id for result in results]


def _derived_from(run: Mapping[str, Any], job: Job) -> Job:
    """A run on a common sample bears the digests of the run that it stands in for.

    They would differ from the job's where the same files have since been moved.
    """
    if job.protocol != run["protocol"]:
        raise StrandlineError(
            f"{job.model.label} was scored by an earlier method or convention. Evaluate it again."
        )
    digests = {name: run[name] for name in ("reference_digest", "model_digest")}
    if all(getattr(job, name) == value for name, value in digests.items()):
        return job
    return replace(job, fingerprint=digest(job.fingerprint, digests), **digests)


def scored_in(stores: Stores, runs: Sequence[Mapping[str, Any]], reference: Entry) -> list[Entry]:
    """The model or the baseline of each run."""
    from strandline.api.stand_ins import StandIn, in_common_order, role_of
    from strandline.api.yardsticks import evaluated_alike

    models = {
        run["run_id"]: stores.catalog.resolve("{model}@{version}".format(**run))
        for run in runs
        if not role_of(run)
    }
    case = reference.name, runs[0]["variable"], runs[0]["protocol"]
    served = [*models.values()] or evaluated_alike(stores.catalog, stores.warehouse).get(case, [])

    def baseline(run: Mapping[str, Any]) -> Entry:
        alike = [m for m in served if (m.kind == "forecast") == run["is_forecast"]]
        if not alike:
            raise StrandlineError(f"{run['model']} was scored for another kind of model.")
        if label := run["details"].get("made_from"):
            source = stores.catalog.resolve(exactly(label))
            asked = run["details"]["baseline"]
            return StandIn.of(asked, source, in_common_order(alike), is_apart=True)
        return StandIn.of(run["model"], reference, in_common_order(alike))

    return [models.get(run["run_id"]) or baseline(run) for run in runs]

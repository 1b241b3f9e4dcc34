"""Score stored runs again, on the sample that they share."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from strandline.api.regions import region_test
from strandline.api.stores import Stores
from strandline.common.errors import EvaluationError, StrandlineError, unknown

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry


def evaluate_common(stores: Stores, run_ids: Sequence[str]) -> list[str]:
    """Score runs of one protocol again, on the pairs that all of them have.

    The new runs are marked by `common_with`, and come in the same order.
    """
    from strandline.api.planning import Planner
    from strandline.api.provenance import option_words
    from strandline.api.running import Runner
    from strandline.api.stand_ins import in_common_order, role_of
    from strandline.common.machine import resources_for
    from strandline.config.options import Options

    known = {row["run_id"]: row for row in stores.warehouse.headers(run_id=list(run_ids))}
    for run_id in set(run_ids) - known.keys():
        raise unknown("run", run_id, [])
    runs = [known[run_id] for run_id in run_ids]
    alike = ("reference", "reference_version", "variable", "protocol")
    if len({tuple(run[name] for name in alike) for run in runs}) != 1:
        raise StrandlineError("Only runs of one reference, variable and protocol are compared.")
    if any(run["common_with"] for run in runs):
        raise StrandlineError("These runs are on a common sample already.")
    metrics = sorted({metric for run in runs for metric in run["extra_metrics"] or ()})
    options = Options.parse(json.loads(runs[0]["options"]) | {"metrics": metrics})
    region = region_test(stores, options.region)
    planner = Planner(stores.catalog, options, region[0] if region else "")
    reference = stores.catalog.resolve("{reference}@{reference_version}".format(**runs[0]))
    models = _scored_in(stores, runs, reference)
    for run, model in zip(runs, models, strict=True):
        own = replace(planner, options=Options.parse(json.loads(run["options"])))
        now = own.job(model, reference, run["variable"])
        if (
            now.reference_digest != run["reference_digest"]
            or now.model_digest != run["model_digest"]
        ):
            how = f"with --baseline {model.name}" if role_of(run) else model.label
            raise StrandlineError(
                f"{model.label} or {reference.label} has changed since the run "
                f"{run['run_id']}. Evaluate {how} again."
            )
    everyone = in_common_order(models)
    jobs = [planner.job(model, reference, runs[0]["variable"], everyone) for model in models]

    resources = resources_for(scratch=stores.path / "cache")
    words = option_words(options.changed())
    runner = Runner(planner, stores.warehouse, resources, region and region[1], words)
    results = runner.run(jobs)
    if planner.failures:
        raise EvaluationError(list(dict.fromkeys(planner.failures)))
    return [result.run_id for result in results]


def _scored_in(stores: Stores, runs: Sequence[Mapping[str, Any]], reference: Entry) -> list[Entry]:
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
        return StandIn.of(run["model"], reference, in_common_order(alike))

    return [models.get(run["run_id"]) or baseline(run) for run in runs]

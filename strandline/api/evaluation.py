"""Score models against references."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from strandline.api.stores import Stores
from strandline.common.names import Names, one_or_many
from strandline.common.notes import note

if TYPE_CHECKING:
    from strandline.api.planning import Planner
    from strandline.api.running import Result


@dataclass
class Summary:
    """A row for each run that is now current, and a message for each pair that failed."""

    rows: list[dict[str, Any]]
    failures: list[str]


def evaluate(
    stores: Stores,
    models: Names,
    against: Names,
    variables: Names,
    suite: str | os.PathLike[str] | None,
    given: Mapping[str, Any],
    *,
    force: bool,
    baselines: Names = (),
    reference_floor: bool = False,
    **machine: Any,
) -> Summary:
    from strandline.api.preparing import prepare
    from strandline.api.running import Runner
    from strandline.api.stand_ins import baseline_names
    from strandline.api.yardsticks import Yardsticks

    if suite is not None:
        from strandline.config.suites import load_suite

        if (with_tree := load_suite(suite, stores.path)).rollup:
            from strandline.api.rollup import evaluate_suite

            return evaluate_suite(
                stores, with_tree, one_or_many(models), given, machine,
                against=one_or_many(against), variables=one_or_many(variables), force=force,
                baselines=one_or_many(baselines), reference_floor=reference_floor,
            )  # fmt: skip
    ready = prepare(stores, models, against, variables, suite, given, **machine)
    planner, jobs, loaded = ready.planner, ready.jobs, ready.suite
    if loaded:
        baselines = baselines or loaded.baselines
        reference_floor = reference_floor or loaded.reference_floor
        force = force or loaded.resources.get("force", False)
    asked = baseline_names(one_or_many(baselines))
    runner = Runner(planner, stores.warehouse, ready.resources, ready.region, ready.words, force)
    results = runner.run(jobs, ready.typed)
    fail_without_pairs(planner, results, strict=not loaded)
    if asked:
        results += Yardsticks(runner, results).baselines(asked)
    if reference_floor:
        Yardsticks(runner, [r for r in results if r.job in jobs]).floors()
    if loaded:
        from strandline.api.suite_extras import run_analyses

        planner.failures += run_analyses(
            stores, loaded.analyses, ready.datasets, ready.variables, ready.given
        )
    return Summary(
        headlines(stores, results, planner.options.metrics), list(dict.fromkeys(planner.failures))
    )


def fail_without_pairs(planner: Planner, results: Sequence[Result], *, strict: bool) -> None:
    """A run with no pairs is stored, so that it supersedes the model's last one, but it fails.

    A suite names all its variables for any region, so there a lack of observations is only noted.
    """
    for result in results:
        if not result.lacks_pairs:
            continue
        if not strict and result.job.reference.kind == "observations":
            note(f"{result.job}: no observation lies in this region and period.")
        else:
            planner.fail(
                result.job,
                "there are no pairs, as no step has values of both sides that cover enough of it. "
                "Check the view `exclusions`, --period, --min-coverage and --min-area.",
            )


def headlines(
    stores: Stores, results: Sequence[Result], asked: Sequence[str]
) -> list[dict[str, Any]]:
    """Each run's main scores and those that were named, at its top layer and first lead day."""
    from strandline.warehouse.sql_text import identifier, literal

    if not results:
        return []
    names = dict.fromkeys(("bias", "rmse", "r", *asked))
    metrics = [name for name in names if name not in ("n", "all")]
    values = (f"max(value) FILTER (metric = {literal(m)}) AS {identifier(m)}" for m in metrics)
    scores = stores.warehouse.source("scores", [result.run_id for result in results])
    found = stores.warehouse.rows(
        f"""SELECT run_id, layer, lead_day, max(n) AS n, {", ".join(values)},
                count(DISTINCT layer) OVER (PARTITION BY run_id) AS layers,
                count(DISTINCT lead_day) OVER (PARTITION BY run_id) AS lead_days
            FROM ({scores}) GROUP BY run_id, layer, depth, lead_day
            QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY depth, lead_day) = 1"""
    )
    most = {kind: max((row[kind] for row in found), default=0) for kind in ("layers", "lead_days")}
    if more := [f"{count} {kind.replace('_', ' ')}" for kind, count in most.items() if count > 1]:
        note(
            f"A row shows the first of up to {' and '.join(more)}. The view `scores` has them all."
        )
    if "all" in names:
        note("The table shows the metrics that were named. The view `scores` has them all.")
    headlines = {row.pop("run_id"): row for row in found}
    shown = [name for name in ("layer", "lead_day") if any(row[name] for row in found)]
    return [
        {
            "model": result.job.model.label,
            "reference": result.job.reference.label,
            "variable": result.job.variable,
            "unit": result.unit,
            **{
                name: headlines.get(result.run_id, {}).get(name) for name in (*shown, "n", *metrics)
            },
            "status": "scored" if result.is_new else "up to date",
            "run_id": result.run_id,
        }
        for result in results
    ]

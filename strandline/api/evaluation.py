"""Score models against references."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from strandline.api.regions import region_test
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import Names, one_or_many

if TYPE_CHECKING:
    from strandline.api.running import Result

BY_VARIABLE = ("units", "events", "uncertainty")  # options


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
    from strandline.api.planning import Planner
    from strandline.api.provenance import option_words
    from strandline.api.running import Runner
    from strandline.api.stand_ins import baseline_names
    from strandline.api.yardsticks import Yardsticks
    from strandline.common.machine import resources_for
    from strandline.common.notes import note
    from strandline.config.options import Options, flag_of, parse_option, respelled

    given = {name: parse_option(name, value) for name, value in respelled(given).items()}
    own = set(given) - {"conventions"} | set(given.get("conventions", ()))
    words, baselines = option_words(given), one_or_many(baselines)
    typed = [(name, v) for name in BY_VARIABLE for v in given.get(name, ())]
    models, against, variables = map(one_or_many, (models, against, variables))
    strict = suite is None
    if suite is not None:
        from strandline.api.suite_extras import add_region_sets, run_analyses
        from strandline.config.suites import load_suite

        loaded = load_suite(suite, stores.path)
        add_region_sets(stores, loaded.region_sets)
        models, against = models or loaded.models, against or loaded.references
        variables, words = variables or loaded.variables, ["--suite", str(suite), *words]
        baselines = baselines or loaded.baselines
        reference_floor = reference_floor or loaded.reference_floor
        given = _overridden(loaded.options, given)
        machine |= {k: v for k, v in loaded.resources.items() if machine.get(k) is None}
        force = machine.pop("force", False) or force
    options, asked = Options.parse(given), baseline_names(baselines)
    resources = resources_for(**machine, scratch=stores.path / "cache")
    if not models:
        raise StrandlineError("Name a model to evaluate. `strandline list` shows them.")

    entries = {name: stores.catalog.resolve(name) for name in (*models, *against)}
    entries = {name: stores.catalog.as_it_is_now(entry) for name, entry in entries.items()}
    for name, entry in entries.items():
        if name != entry.label:
            note(f"{name} is {entry.label}")
    held = {variable for entry in stores.catalog.entries() for variable in entry.variables}
    for name, variable in typed:
        if variable not in held:
            raise unknown(f"variable (in {flag_of(name)})", variable, held)
    region = region_test(stores, options.region)
    planner = Planner(stores.catalog, options, region[0] if region else "")
    references = list({entries[name].label: entries[name] for name in against}.values())
    jobs = [
        job
        for model in {entries[name].label: entries[name] for name in models}.values()
        for job in planner.jobs(model, references, list(variables), strict=strict)
    ]
    runner = Runner(planner, stores.warehouse, resources, region and region[1], words, force)
    results = runner.run(jobs, own)
    planner.failures += _without_pairs(stores, results, strict=strict)
    if asked:
        results += Yardsticks(runner, results).baselines(asked)
    if reference_floor:
        Yardsticks(runner, [r for r in results if r.job in jobs]).floors()
    if suite is not None:
        datasets = (*against, *models)
        planner.failures += run_analyses(stores, loaded.analyses, datasets, variables, given)
    return Summary(_headlines(stores, results), list(dict.fromkeys(planner.failures)))


def _without_pairs(stores: Stores, results: Sequence[Result], *, strict: bool) -> list[str]:
    """Such a run is stored, so that it supersedes the model's last one, but it is a failure.

    A suite names all its variables for any region, so there a lack of observations is only noted.
    """
    from strandline.common.notes import note

    runs = stores.warehouse.headers(run_id=[result.run_id for result in results]) if results else []
    empty = {run["run_id"] for run in runs if run["step"] and not run["period_start"]}
    for result in results:
        if not strict and result.run_id in empty and result.job.reference.kind == "observations":
            empty.remove(result.run_id)
            note(f"{result.job}: no observation lies in this region and period.")
    return [
        f"{result.job}: there are no pairs, as no step has values of both sides that cover enough "
        "of it. Check the view `exclusions`, --period, --min-coverage and --min-area."
        for result in results
        if result.run_id in empty
    ]


def _headlines(stores: Stores, results: Sequence[Result]) -> list[dict[str, Any]]:
    """Each run's main scores, at its top layer and first lead day."""
    if not results:
        return []
    scores = stores.warehouse.source("scores", [result.run_id for result in results])
    found = stores.warehouse.rows(
        f"""SELECT run_id, layer, lead_day, max(n) AS n,
                max(value) FILTER (metric = 'bias') AS bias,
                max(value) FILTER (metric = 'rmse') AS rmse,
                max(value) FILTER (metric = 'r') AS r
            FROM ({scores}) GROUP BY run_id, layer, depth, lead_day
            QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY depth, lead_day) = 1"""
    )
    headlines = {row.pop("run_id"): row for row in found}
    shown = [name for name in ("layer", "lead_day") if any(row[name] for row in found)]
    return [
        {
            "model": result.job.model.label,
            "reference": result.job.reference.label,
            "variable": result.job.variable,
            "unit": result.unit,
            **{
                name: headlines.get(result.run_id, {}).get(name)
                for name in (*shown, "n", "bias", "rmse", "r")
            },
            "status": "scored" if result.is_new else "up to date",
            "run_id": result.run_id,
        }
        for result in results
    ]


def _overridden(suite: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A given option replaces the suite's; units and conventions do so key by key."""
    merged = {
        name: {**suite[name], **value}
        for name, value in given.items()
        if isinstance(value, Mapping) and name in suite
    }
    return {**suite, **given, **merged}

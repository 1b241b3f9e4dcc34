"""From what the user asked for to the jobs that it takes: for `evaluate`, `pairs` and `score`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from strandline.api.planning import Job, Planner
from strandline.api.provenance import option_words
from strandline.api.regions import chosen_region
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError, unknown
from strandline.common.machine import Resources, resources_for
from strandline.common.names import Names, one_or_many
from strandline.common.notes import note
from strandline.config.options import Options, flag_of, parsed_options
from strandline.evaluator.formulas import SHIPPED, condition_of, derivations_of
from strandline.evaluator.variables import can_derive

if TYPE_CHECKING:
    from strandline.config.suites import Suite
    from strandline.evaluator.matching.places import RegionTest

BY_VARIABLE = ("units", "events", "uncertainty")  # the options that are written ID=VALUE


@dataclass
class Prepared:
    """An evaluation that is ready to run. Pairs that gave no job are in `planner.failures`."""

    planner: Planner
    jobs: list[Job]
    resources: Resources
    region: RegionTest | None
    typed: set[str]  # the options and conventions that the user gave, and not the suite
    words: list[str]  # those as they would be typed
    suite: Suite | None
    given: Mapping[str, Any]  # the options, with the suite's
    datasets: tuple[str, ...]  # as named: references, then models
    variables: tuple[str, ...]


def prepare(
    stores: Stores,
    models: Names,
    against: Names,
    variables: Names,
    suite: str | os.PathLike[str] | None,
    given: Mapping[str, Any],
    *,
    may_write: bool = True,
    **machine: Any,
) -> Prepared:
    """Lay the `given` options over the suite's, find the datasets, and list the jobs.

    Unless it `may_write`, no region set is added, and nothing is cached in the workspace.
    """
    given = parsed_options(given)
    typed = set(given) - {"conventions", "metrics"}
    typed.update(given.get("conventions", ()), given.get("metrics", ()))
    words, loaded = option_words(given), None
    named_variables = [(name, v) for name in BY_VARIABLE for v in given.get(name, ())]
    models, against, variables = map(one_or_many, (models, against, variables))
    derived = [*derivations_of(Options(derives=given.get("derives", ())))]
    if suite is not None:
        from strandline.api.suite_extras import add_region_sets
        from strandline.config.suites import load_suite

        loaded = load_suite(suite, stores.path)
        if may_write:
            add_region_sets(stores, loaded.region_sets)
        models, against = models or loaded.models, against or loaded.references
        variables, words = variables or loaded.variables, ["--suite", str(suite), *words]
        given = overridden(loaded.options, given)
        machine |= {k: v for k, v in loaded.resources.items() if machine.get(k) is None}
        machine.pop("force", None)
    options = Options.parse(given)
    condition_of(options)  # so that a fault in it is told once, and not for each run
    variables = [*variables, *derived] or [*derivations_of(options)]
    resources = resources_for(**machine, scratch=stores.path / "cache" if may_write else None)
    if not models:
        raise StrandlineError("Name a model to evaluate. `strandline list` shows them.")

    models = [label for name in models for label in matching(stores, name, "model")]
    against = [label for name in against for label in matching(stores, name, "reference")]
    entries = {name: stores.catalog.resolve(name) for name in (*models, *against)}
    entries = {name: stores.catalog.as_it_is_now(entry) for name, entry in entries.items()}
    for name, entry in entries.items():
        if name.removesuffix("@") != entry.label:
            note(f"{name} is {entry.label}")
    held = {variable for entry in stores.catalog.entries() for variable in entry.variables}
    held |= {*SHIPPED, *derivations_of(options)}
    for name, variable in named_variables:
        if variable not in held and not can_derive(held, variable):
            raise unknown(f"variable (in {flag_of(name)})", variable, held)
    region = chosen_region(stores, options.region)
    planner = Planner(stores.catalog, options, region.digest)
    references = list({entries[name].label: entries[name] for name in against}.values())
    jobs = [
        job
        for model in {entries[name].label: entries[name] for name in models}.values()
        for job in planner.jobs(model, references, list(variables), strict=suite is None)
    ]
    return Prepared(
        planner, jobs, resources, region.contains, typed, words, loaded, given,
        (*against, *models), tuple(variables),
    )  # fmt: skip


def matching(stores: Stores, name: str, role: str) -> list[str]:
    """A glob stands for the datasets of this role that it matches, in the order of ingest."""
    if not set(name) & set("*?["):
        return [name]
    found = [entry for entry in stores.catalog.entries(role) if fnmatchcase(entry.label, name)]
    if not found:
        raise StrandlineError(f"No {role} matches {name}. `strandline list` shows them.")
    return [f"{entry.name}@{entry.version}" for entry in found]


def overridden(suite: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A given option replaces the suite's; units and conventions do so key by key."""
    merged = {
        name: {**suite[name], **value}
        for name, value in given.items()
        if isinstance(value, Mapping) and name in suite
    }
    return {**suite, **given, **merged}

"""Evaluate a suite that has a `rollup`: each of its leaves, with that leaf's own options."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from strandline.api.evaluation import Summary, fail_without_pairs, headlines
from strandline.api.planning import Job, Planner
from strandline.api.preparing import matching, overridden
from strandline.api.provenance import option_words
from strandline.api.references import CHECKSUM_TAG, PINNED, standard_references
from strandline.api.regions import chosen_region
from strandline.api.running import Result, Runner
from strandline.api.stand_ins import baseline_names
from strandline.api.stores import Stores
from strandline.api.suite_extras import add_region_sets, run_analyses
from strandline.common.errors import StrandlineError, unknown
from strandline.common.machine import resources_for
from strandline.common.notes import note
from strandline.config.options import Options, parsed_options
from strandline.config.relations import Relation
from strandline.config.suites import Suite
from strandline.config.suites.tree import Leaf
from strandline.evaluator.variables import can_give, shared_variables
from strandline.warehouse.storage.suite_trees import save_tree

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry

LACKS = "the model has no such variable"
ABSENT = "the reference is not in the catalog"


@dataclass
class Outcome:
    """What became of each leaf, for each model."""

    label: str  # of the suite, in the view `rollup`
    rows: list[dict[str, Any]] = field(default_factory=list)  # as `evaluate` gives them
    failures: list[str] = field(default_factory=list)
    unscored: list[tuple[Leaf, str]] = field(default_factory=list)  # with the reason


class Group(NamedTuple):
    """Leaves that have equal options, each with a model to score."""

    options: dict[str, Any]
    members: list[tuple[Leaf, Entry]]


def references_for(leaves: Iterable[Leaf], models: Sequence[Entry]) -> list[str]:
    """Those that one of the models can be scored on, and the drivers of their relationships."""
    names = []
    for leaf in leaves:
        for model in (model for model in models if can_give(model, leaf.variable)):
            names.append(leaf.reference)
            relations = map(Relation.parse, leaf.options.get("relates", ()))
            names += [r.reference for r in relations if r.reference and can_give(model, r.driver)]
    return list(dict.fromkeys(names))


def evaluate_suite(
    stores: Stores, suite: Suite, models: Sequence[str], given: Mapping[str, Any],
    machine: Mapping[str, Any], **choices: Any,
) -> Summary:  # fmt: skip
    """As `evaluate_tree`, but it says what was left out, and it fails if all was."""
    if not (models := models or suite.models):
        raise StrandlineError("Name a model to evaluate. `strandline list` shows them.")
    outcome = evaluate_tree(stores, suite, models, given, machine, **choices)
    if not (outcome.rows or outcome.failures):
        outcome.failures.append(
            f"Nothing in the suite {suite.name} can be scored. Its standard references are added "
            f"by `strandline published ingest --suite {suite.name}`."
        )
    if skipped := [(leaf, why) for leaf, why in outcome.unscored if why in (LACKS, ABSENT)]:
        note("\n  ".join(["Not scored:", *why_unscored(skipped)]))
    options = overridden(suite.options, parsed_options(given))
    variables = choices.get("variables", ())
    outcome.failures += run_analyses(stores, suite.analyses, models, variables, options)
    return Summary(outcome.rows, list(dict.fromkeys(outcome.failures)))


def evaluate_tree(
    stores: Stores, suite: Suite, models: Sequence[str], given: Mapping[str, Any],
    machine: Mapping[str, Any], *, against: Sequence[str] = (), variables: Sequence[str] = (),
    baselines: Sequence[str] = (), reference_floor: bool = False, force: bool = False,
) -> Outcome:  # fmt: skip
    """Leaves with equal options are scored together, so that they share one reading of a model."""
    from strandline.api.yardsticks import Yardsticks

    catalog, machine = stores.catalog, {k: v for k, v in machine.items() if v is not None}
    machine = suite.resources | machine
    force = machine.pop("force", False) or force
    resources = resources_for(**machine, scratch=stores.path / "cache")
    given = parsed_options(given)
    named_baselines = baseline_names(baselines or suite.baselines)
    add_region_sets(stores, suite.region_sets)
    for what, names in (("reference", against), ("variable", variables)):
        known = {getattr(leaf, what) for leaf in suite.rollup}
        for name in set(names) - known:
            raise unknown(f"{what} of the suite {suite.name} called", name, known)
    held = {name: entry for entry in catalog.entries() for name in (entry.name, entry.label)}
    words = option_words({name: value for name, value in given.items() if name != "metrics"})
    outcome = Outcome(" ".join([suite.name, *map(shlex.quote, words)]))
    labels = dict.fromkeys(label for name in models for label in matching(stores, name, "model"))
    of_models = [catalog.as_it_is_now(catalog.resolve(label)) for label in labels]
    leaves = [(leaf, _options_of(leaf, suite, given)) for leaf in suite.rollup]
    tree = [_stored(leaf, Options.parse(own), held.get(leaf.reference)) for leaf, own in leaves]
    asked = [
        (leaf, own)
        for leaf, own in leaves
        if (not against or leaf.reference in against)
        and (not variables or leaf.variable in variables)
    ]
    groups = _grouped(asked, of_models, held, given, outcome)
    results: list[Result] = []
    latest = stores.warehouse.latest(model=[model.name for model in of_models]) if groups else []
    scored: set[tuple[str, str, str]] = set()  # since `latest` was listed
    for chosen, members in groups:
        options = Options.parse(chosen)
        region = chosen_region(stores, options.region)
        planner = Planner(catalog, options, region.digest)
        jobs: dict[tuple[str, str, str], Job] = {}
        for leaf, model in members:
            try:
                job = _job(planner, model, catalog.as_it_is_now(held[leaf.reference]), leaf)
                jobs[model.label, leaf.reference, leaf.variable] = job
            except StrandlineError as error:
                outcome.failures.append(f"{model.label} against {leaf.reference}: {error}")
                outcome.unscored.append((leaf, str(error)))
        words = option_words(options.changed())
        runner = Runner(planner, stores.warehouse, resources, region.contains, words, force)
        found = runner.run(list(jobs.values()), latest=latest if scored.isdisjoint(jobs) else None)
        scored.update(jobs)
        fail_without_pairs(planner, found, strict=True)
        for leaf, model in members:
            planned = jobs.get((model.label, leaf.reference, leaf.variable))
            if planned and planned in planner.why_failed:
                outcome.unscored.append((leaf, planner.why_failed[planned]))
        results += found
        if named_baselines:
            results += Yardsticks(runner, found).baselines(named_baselines)
        if reference_floor or suite.reference_floor:
            Yardsticks(runner, found).floors()
        outcome.failures += planner.failures
    if results:
        save_tree(stores.path, outcome.label, tree)
    outcome.rows = headlines(stores, results, given.get("metrics", ()))
    return outcome


def _options_of(leaf: Leaf, suite: Suite, given: Mapping[str, Any]) -> dict[str, Any]:
    """The user's options override the leaf's, and those the suite's. A leaf keeps its metrics."""
    chosen = overridden(overridden(suite.options, leaf.options), given)
    return chosen | {"metrics": (*leaf.options.get("metrics", ()), *chosen.get("metrics", ()))}


def _grouped(
    leaves: Sequence[tuple[Leaf, dict[str, Any]]], models: Sequence[Entry],
    held: Mapping[str, Entry], given: Mapping[str, Any], outcome: Outcome,
) -> list[Group]:  # fmt: skip
    """What can be scored, by its options. The rest goes to `outcome.unscored`."""
    groups: dict[str, Group] = {}
    unrelated: dict[str, None] = {}
    for (leaf, chosen), model in product(leaves, models):
        if not can_give(model, leaf.variable):
            outcome.unscored.append((leaf, LACKS))
        elif leaf.reference not in held:
            outcome.unscored.append((leaf, ABSENT))
        else:
            own = chosen | {"relates": _possible(chosen, leaf, model, held)}
            lacking = set(chosen.get("relates", ())) - {*own["relates"], *given.get("relates", ())}
            unrelated |= dict.fromkeys(sorted(lacking))
            key = json.dumps(own, sort_keys=True, default=str)
            groups.setdefault(key, Group(own, [])).members.append((leaf, model))
    if unrelated:
        note(f"Scored without these relationships, for lack of the driver: {', '.join(unrelated)}")
    return list(groups.values())


def _job(planner: Planner, model: Entry, reference: Entry, leaf: Leaf) -> Job:
    if leaf.variable not in shared_variables(model, reference, planner.options.rules):
        raise StrandlineError(
            f"{reference.label} gives no {leaf.variable}. See `strandline show {reference.label}`."
        )
    return planner.job(model, reference, leaf.variable)


def _possible(
    chosen: Mapping[str, Any], leaf: Leaf, model: Entry, held: Mapping[str, Entry]
) -> list[str]:
    """The leaf's relationships whose driver both sides have."""
    found = []
    for text in chosen.get("relates", ()):
        variable, driver, reference = Relation.parse(text)
        sides = model, held.get(reference or leaf.reference)
        if variable == leaf.variable and all(side and can_give(side, driver) for side in sides):
            found.append(text)
    return found


def _stored(leaf: Leaf, options: Options, reference: Entry | None) -> dict[str, Any]:
    mark = reference.tags.get(CHECKSUM_TAG) if reference else None
    return {
        **{name: getattr(leaf, name) for name in ("category", "title", "variable", "weight")},
        "variable_weight": leaf.variable_weight,
        "reference": reference.name if reference else leaf.reference,
        "reference_version": reference.version if reference else "",
        "protocol": options.protocol(leaf.variable, reference.conventions if reference else {}),
        "metrics": list(leaf.scores),
        "is_pinned": mark == PINNED if leaf.reference in standard_references() else None,
    }


def why_unscored(unscored: Iterable[tuple[Leaf, str]]) -> list[str]:
    """A line for each reason, with all that it holds for."""
    named: dict[str, list[str]] = {}
    for leaf, reason in unscored:
        named.setdefault(reason, []).append(leaf.variable if reason == LACKS else leaf.reference)
    return [f"{', '.join(dict.fromkeys(names))}: {reason}" for reason, names in named.items()]

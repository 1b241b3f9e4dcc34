"""From a folder of model output to a suite's scores and the report, in one call."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strandline.api import datasets, reporting
from strandline.api.outputs import output_path
from strandline.api.references import Supply, ingest_references
from strandline.api.rollup import ABSENT, LACKS, evaluate_tree, references_for, why_unscored
from strandline.api.stores import Stores
from strandline.common.errors import StrandlineError
from strandline.common.machine import resources_for
from strandline.common.names import exactly
from strandline.common.notes import note
from strandline.compat.importers.plan import valid_name
from strandline.config.options import parsed_options
from strandline.config.suites import BUILT_IN, Suite, load_suite
from strandline.evaluator.variables import can_give

FilePath = str | os.PathLike[str]
STANDARD_SUITES = ("ilamb", "iomb")
_GENERAL_FOLDERS = ("hist", "history", "lnd", "ocn", "run", "out", "output", "outputs", "data")


def benchmark(
    stores: Stores, source: Any, name: str | None, suite: FilePath | None, root: str | None,
    output: FilePath | None, ingest_options: Mapping[str, Any], options: Mapping[str, Any],
    **machine: Any,
) -> list[dict[str, Any]]:  # fmt: skip
    """The model's rows of the view `rollup`. With none, the report shows the model alone."""
    report = output_path(stores, output).absolute() if output else stores.path / "report.html"
    if report.suffix.lower() not in (".html", ".htm"):
        raise StrandlineError(f"Cannot write {report}: end the report's name in .html.")
    given = parsed_options(options)
    resources_for(**machine)
    suites = [_with_tree(stores, one) for one in ([suite] if suite else STANDARD_SUITES)]
    Supply(root)  # refuses a bad --from before anything is stored

    name = name or _name_of(source)
    datasets.ingest(stores, name, source, role="model", **ingest_options)
    model = stores.catalog.resolve(exactly(name))
    chosen = max(suites, key=lambda one: sum(can_give(model, leaf.variable) for leaf in one.rollup))
    missing = ingest_references(stores, references_for(chosen.rollup, [model]), root)
    outcome = evaluate_tree(stores, chosen, [f"{model.name}@{model.version}"], given, machine)
    rows = stores.warehouse.rows(
        "SELECT category, title, variable, reference, score, coverage FROM rollup "
        "WHERE suite = ? AND model = ? AND version = ?",
        [outcome.label, model.name, model.version],
    )
    if any(row["n"] for row in outcome.rows):
        reporting.report(stores, report)
    else:
        from strandline.api.portrait import write_portrait

        write_portrait(stores, model, report, **machine)
        note(f"No reference could be used, so the report shows {model.label} alone.")

    unscored = [
        (leaf, missing.get(leaf.reference, why) if why == ABSENT else why)
        for leaf, why in outcome.unscored
    ]
    unscored.sort(key=lambda item: item[1] == LACKS)
    count = len(chosen.rollup) - len(unscored)
    note(f"Scored {count} of the {len(chosen.rollup)} comparisons of the suite {chosen.name}.")
    if unscored:
        note("\n  ".join(["Not scored:", *why_unscored(unscored)]))
    note(f"The report is {report}")
    return rows


def ingest_suite(
    stores: Stores, suite: FilePath, root: str | None, *, replace: bool = False
) -> None:
    """Get what the catalog's models can be scored on; with no model or from a folder, all."""
    leaves = _with_tree(stores, suite).rollup
    models = [] if Supply(root).is_folder else stores.catalog.entries("model")
    names = references_for(leaves, models) if models else [leaf.reference for leaf in leaves]
    if not names:
        raise StrandlineError(f"No model in the catalog has a variable of the suite {suite}.")
    failures = ingest_references(stores, dict.fromkeys(names), root, replace=replace)
    lines = why_unscored(
        (one, failures[one.reference]) for one in leaves if one.reference in failures
    )
    if len(failures) == len(set(names)):
        raise StrandlineError("\n  ".join(["No reference could be added:", *lines]))
    if lines:
        note("\n  ".join(["Not added:", *lines]))


def _with_tree(stores: Stores, name: FilePath) -> Suite:
    suite = load_suite(name, stores.path)
    if not suite.rollup and name in STANDARD_SUITES:  # an imported folder may have taken the name
        suite = load_suite(BUILT_IN / f"{name}.yaml")
    if not suite.rollup:
        raise StrandlineError(f"The suite {name} has no `rollup`, as ilamb and iomb have.")
    return suite


def _name_of(source: Any) -> str:
    """The nearest folder whose name says something: `case` for case/lnd/hist."""
    first = source[0] if isinstance(source, list | tuple) and source else source
    if not isinstance(first, str | os.PathLike):
        return "model"
    path = Path(os.path.abspath(first))  # noqa: PTH100 (a link keeps its name)
    for part in [path, *path.parents][0 if path.is_dir() else 1 :]:
        if part.name and part.name.lower() not in _GENERAL_FOLDERS and "*" not in part.name:
            return valid_name(part.name)
    return "model"

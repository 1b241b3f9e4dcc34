"""Find the one selection of a figure that a user asks for, computing little besides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from strandline.common.errors import StrandlineError, unknown
from strandline.common.notes import note
from strandline.metrics import all_metrics
from strandline.reports.detail import DetailRule
from strandline.reports.figure import Figure
from strandline.reports.rows import groups
from strandline.reports.scope import Scope
from strandline.reports.selections import SelectedRows, models_in, selections
from strandline.reports.source import QueryRunner
from strandline.warehouse.regions.region_sets import WHOLE


def choose(
    figure: Figure, source: QueryRunner, rule: DetailRule, wanted: Mapping[str, str]
) -> SelectedRows:
    """A selector that is not given takes its first value, and says so."""
    for scope, unexplored, is_guess in _scopes(figure, rule, wanted):
        if not (found := selections(figure, source.rows(figure, scope), rule.contents)):
            continue
        try:
            selection, varied = _first(figure, found, wanted)
        except StrandlineError:
            if is_guess:
                continue
            raise
        for name, value in selection.key.items():
            if name not in wanted and name in varied | unexplored:
                note(f"Showing {name} {value or 'none'}; for another, --select {name}=VALUE.")
        return selection
    raise StrandlineError(f"No stored result gives the figure {figure.name} for this selection.")


def _scopes(
    figure: Figure, rule: DetailRule, wanted: Mapping[str, str]
) -> Iterator[tuple[Scope, set[str], bool]]:
    """Where to look, each with the selectors whose other values it leaves out.

    Cells and regions are costly, so for each variable a guess at the selection is tried first.
    """
    contents = rule.contents
    if wanted.get("metric") in all_metrics():  # any metric may be asked for, not only the usual
        rule = replace(rule, metrics=[wanted["metric"]])
    variables: Sequence[str | None] = [None]
    if "variable" in figure.by:
        runs = contents.runs
        for name, column in (("variable", "variable"), ("reference", "reference_label")):
            if name in wanted and wanted[name] not in (known := {run[column] for run in runs}):
                raise unknown(f"evaluated {name}", wanted[name], known)
            runs = [run for run in runs if run[column] == wanted.get(name, run[column])]
        variables = list(dict.fromkeys(run["variable"] for run in runs))
    for variable in variables:
        whole, others = Scope.of(rule, variable), {"variable"} if variables[1:] else set()
        offered = {
            "reference": list(dict.fromkeys(run["reference_label"] for run in whole.runs)),
            "metric": whole.detail.metrics,
            "region_set": whole.detail.region_sets,
            "season": whole.detail.seasons,
        }
        likely = {
            name: [value for value in values if value == wanted.get(name)]
            or sorted(values, key=lambda value: contents.sort_key(name, value, figure.prefer))[:1]
            for name, values in offered.items()
            if name in figure.by
        }
        unexplored = {name for name in likely if len(offered[name]) > 1}
        if "region" in figure.by and wanted.get("region", WHOLE) == WHOLE:
            likely["region_set"] = [WHOLE]
            unexplored.add("region")
        if unexplored:
            yield _within(whole, rule, offered | likely), others | unexplored, True
        yield whole, others, False


def _within(whole: Scope, rule: DetailRule, only: Mapping[str, list[str]]) -> Scope:
    runs = [run for run in whole.runs if run["reference_label"] in only["reference"]]
    rule = replace(
        rule, metrics=only["metric"], region_sets=only["region_set"], seasons=only["season"]
    )
    return replace(whole, runs=runs, detail=rule.detail(runs))


def _first(
    figure: Figure, found: Sequence[SelectedRows], wanted: Mapping[str, str]
) -> tuple[SelectedRows, set[str]]:
    """The first that is wanted, and the selectors that had other values."""
    varied = set()
    if "model" in wanted and "model" not in figure.by:
        found = _with_model(figure, found, wanted["model"])
    for name in sorted(figure.by, key=lambda name: name not in wanted):
        options = list(dict.fromkeys(one.key[name] for one in found))
        value = wanted.get(name, options[0])
        if value not in options:
            raise unknown(f"{figure.name} figure for the {name}", value, options)
        varied |= {name} if options[1:] else set()
        found = [one for one in found if one.key[name] == value]
    if figure.repeat and figure.repeat in wanted:
        names = [name for (name,), _ in groups(found[0].rows, [figure.repeat])]
        if wanted[figure.repeat] not in names:
            raise unknown(
                f"{figure.name} figure for the {figure.repeat}", wanted[figure.repeat], names
            )
    return found[0], varied


def _with_model(figure: Figure, found: Sequence[SelectedRows], model: str) -> list[SelectedRows]:
    models = [models_in(one.rows) or [] for one in found]
    if kept := [one for one, own in zip(found, models, strict=True) if model in own]:
        return kept
    raise unknown(f"{figure.name} figure for the model", model, set().union(*models))

"""What a query looks at: some runs, and the values of its placeholders."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import Any

from strandline.metrics import all_metrics
from strandline.reports.detail import Detail, DetailRule, Runs
from strandline.warehouse.regions.membership import in_regions
from strandline.warehouse.regions.region_sets import WHOLE
from strandline.warehouse.sql_text import identifier, literal, literals

PLACES_AT_ONCE = 1_500_000
ROUNDING = 1e-6  # of a value: large runs are stored in single precision, so less is no difference
# The placeholders whose values depend on how many places a variable has.
OF_SIZE = {
    "cell_values", "few_metrics", "region_sets", "globe_and_region_sets", "seasons", "with_means",
}  # fmt: skip
NAMED = ("run_id", "model_label", "reference_label", "title", "written_unit")


@dataclass(frozen=True)
class Scope:
    runs: Runs
    detail: Detail
    models: Sequence[str]
    pairs: Sequence[tuple[str, str]]
    layer_titles: Mapping[tuple[str, str, str], str]

    @classmethod
    def of(cls, rule: DetailRule, variable: str | None = None) -> "Scope":
        """One variable's runs, or all."""
        contents = rule.contents
        runs = [run for run in contents.runs if variable in (None, run["variable"])]
        return cls(runs, rule.detail(runs), contents.models, contents.pairs, contents.layer_titles)

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(run["variable"] for run in self.runs))

    def left_out(self) -> set[str]:
        """The placeholders of costly figures that stand for nothing here."""
        detail = self.detail
        kept = {
            "few_metrics": detail.derived,
            "region_sets": detail.region_sets,
            "with_means": detail.with_means,
            "with_sources": detail.with_sources,
            "station_pages": any(run["kind"] != "grid" for run in self.runs),
        }
        return {name for name, values in kept.items() if not values}

    def placeholders(self) -> Mapping[str, str]:
        detail = self.detail
        named = ([*(run[name] for name in NAMED), at] for at, run in enumerate(self.runs))
        layers = (
            [*key, title] for key, title in self.layer_titles.items() if key[0] in self.variables
        )
        return {
            "layer_titles": _table(layers, 4),
            "regions_of_stations": dedent(in_regions("stations", "stations", "place")).strip(),
            "runs": _listed(run["run_id"] for run in self.runs),
            "named_runs": _table(named, len(NAMED) + 1),
            "models": _listed(self.models),
            "variables": _listed(self.variables),
            "references": _listed(dict.fromkeys(run["reference_label"] for run in self.runs)),
            "pairs": _table(self.pairs, 2),
            "comparisons": _listed([f"{a} against {b}" for a, b in self.pairs] or [""]),
            "cell_values": _unpivot(detail.mapped, detail.metrics),
            "station_values": _unpivot(detail.metrics, detail.metrics),
            "metrics": _listed(detail.metrics),
            "whole_series_metrics": _listed(m.id for m in all_metrics().values() if m.compute),
            "few_metrics": _listed(detail.derived),
            "region_sets": _listed(detail.region_sets),
            "globe_and_region_sets": _listed([WHOLE, *detail.region_sets]),
            "seasons": _listed(detail.seasons),
            "with_means": str(detail.with_means),
            "with_sources": str(detail.with_sources),
            "rounding": str(ROUNDING),
            "station_pages": str(detail.station_pages),
        }


def batches(rule: DetailRule) -> list[Scope]:
    """All variables, with small ones of equal detail together: a query has a fixed cost too."""
    waiting: list[Scope] = []
    for variable in rule.contents.variables:
        scope = Scope.of(rule, variable)
        for index, other in enumerate(waiting):
            runs = [*other.runs, *scope.runs]
            if other.detail == scope.detail and _size(rule, runs) <= PLACES_AT_ONCE:
                waiting[index] = replace(scope, runs=runs)
                break
        else:
            waiting.append(scope)
    return waiting


def by_metrics(rule: DetailRule) -> list[Scope]:
    """For figures that use none of `OF_SIZE`: all variables that show the same metrics together."""
    found: dict[tuple[str, ...], Scope] = {}
    for variable in rule.contents.variables:
        scope = Scope.of(rule, variable)
        if other := found.get(key := tuple(scope.detail.metrics)):
            scope = replace(other, runs=[*other.runs, *scope.runs])
        found[key] = scope
    return list(found.values())


def _size(rule: DetailRule, runs: Runs) -> float:
    """In places. A station's series weighs more than its metrics."""
    return rule.places_of(runs) + sum(r["pairs"] for r in runs if r["kind"] == "stations") / 4


def _listed(texts: Iterable[str]) -> str:
    """For use within IN (...), which the views can apply before they read anything."""
    return ", ".join(map(literal, texts)) or "NULL"


def _table(rows: Iterable[Sequence[Any]], width: int) -> str:
    listed = [", ".join(str(v) if isinstance(v, int) else literal(v) for v in row) for row in rows]
    if not listed:
        return f"(SELECT {', '.join(['NULL::VARCHAR'] * width)} LIMIT 0)"
    return "(VALUES\n    (" + "),\n    (".join(listed) + ")\n)"


def _unpivot(metrics: Sequence[str], among: Sequence[str]) -> str:
    """An ENUM takes a byte a row, and there are millions of rows."""
    return (
        f"unnest({literals(metrics)}::ENUM({_listed(among or [''])})[]) AS metric,\n"
        f"    unnest([{', '.join(map(identifier, metrics))}]::DOUBLE[]) AS value"
    )

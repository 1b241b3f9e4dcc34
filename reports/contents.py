"""Which runs a report or figure shows, under which names, and in which order."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import exactly
from strandline.config.options import value_in_words
from strandline.metrics import all_metrics
from strandline.reports.wording import (
    REGION_SETS,
    SEASONS,
    STATISTICS,
    in_words,
    layer_in_words,
    metric_unit,
    with_unit,
    written_unit,
)
from strandline.warehouse.comparison.runs import RunIndex
from strandline.warehouse.comparison.sample import FindStale
from strandline.warehouse.storage.store import Warehouse

MOST_MODELS = 12
MOST_PAIRS = 6
FIRST_METRICS = (
    "bias", "rmse", "overall_score", "r", "kgess", "nse", "pbias", "kge", "separation_km",
)  # fmt: skip
LATEST_RUNS = """
    SELECT runs.*, concat_ws('@', model, nullif(version, '')) AS model_label,
        coalesce(pairs, 0) AS pairs, coalesce(places, 0) AS places, layers, metrics, skipped,
        coalesce(findings, []) AS findings
    FROM runs LEFT JOIN (
        SELECT run_id, sum(n) FILTER (metric = 'n')::BIGINT AS pairs,
            max(n_points) FILTER (metric = 'n') AS places,
            list(DISTINCT (coalesce(depth, 0), layer)) FILTER (layer IS NOT NULL) AS layers,
            list(DISTINCT metric) FILTER (value IS NOT NULL) AS metrics
        FROM scores GROUP BY run_id
    ) USING (run_id) LEFT JOIN (
        SELECT run_id, list(coalesce(station, layer, reason)) AS skipped FROM exclusions GROUP BY 1
    ) USING (run_id) LEFT JOIN (
        SELECT run_id, list(concat_ws(' ', message, remedy)) AS findings FROM findings GROUP BY 1
    ) USING (run_id)
    WHERE is_latest ORDER BY ingested_at, model_label, created_at"""


class ReportContents:
    """The latest runs of the chosen models (names or globs) and variables; by default, of all.

    `compare` names two models in place of `models`: the first is held against the second.
    `find_stale` names the runs whose model has changed since, which get no rank or verdict.
    """

    def __init__(
        self,
        warehouse: Warehouse,
        models: Sequence[str],
        variables: Sequence[str],
        compare: Sequence[str],
        find_stale: FindStale,
    ) -> None:
        self.find_stale = find_stale
        if compare and (models or len(compare) != 2):
            raise StrandlineError("--compare takes two models, and goes without --model.")
        runs = warehouse.rows(LATEST_RUNS)
        self.notes: list[str] = []
        for variable in variables:
            if variable not in (known := {run["variable"] for run in runs}):
                raise unknown("evaluated variable", variable, known)
        runs = [run for run in runs if not variables or run["variable"] in variables]
        # Baselines have figures of their own, and stand among the models only when named.
        proper = [run for run in runs if "role" not in (run["details"] or {})]
        if named := models or compare[::-1]:
            present = {run["model_label"] for run in runs}
            self.models = [
                label for label in RunIndex(warehouse).matching(named) if label in present
            ]
        else:
            self.models = self._newest(proper)
        self.runs = [run for run in runs if run["model_label"] in self.models]
        for run in self.runs:
            run["written_unit"] = written_unit(run["unit"], run["variable"])
            run["title"] = _title(run)
        _label_references(self.runs)
        # A total's title is longer. A variable that was also scored plainly goes by its plain one.
        longest_first = sorted(self.runs, key=lambda run: -len(run["title"]))
        self._titles = {run["variable"]: run["title"] for run in longest_first}
        self.runs.sort(key=self._position)
        self.pairs = _pairs(self.models, self.runs)
        if compare and (len(self.models) != 2 or not self.pairs):
            raise StrandlineError(
                "--compare needs two models that share a variable, reference and protocol, "
                f"which {' and '.join(compare)} are not."
            )
        self.is_comparison = bool(compare)
        self.is_invented = any((run["tags"] or {}).get("data") == "invented" for run in self.runs)
        self.options = _options(self.models if named else [], variables, self.is_comparison)
        self.variables = {run["variable"]: self._titles[run["variable"]] for run in self.runs}
        self._quantities = {
            (run["variable"], run["reference_label"]): (run["title"], run["written_unit"])
            for run in self.runs
        }
        self.layer_titles = _layer_titles(self.runs)
        layers = sorted({tuple(layer) for run in self.runs for layer in run["layers"] or ()})
        self._order = {
            "variable": list(self.variables),
            "reference": [run["reference_label"] for run in self.runs],
            "model": self.models,
            "metric": [*FIRST_METRICS, *all_metrics()],
            "layer": ["", *(layer for _, layer in layers)],
            "season": list(SEASONS),
            "region_set": list(REGION_SETS),
            "region": ["global"],
        }

    def _newest(self, runs: Sequence[dict[str, Any]]) -> list[str]:
        """Every model's newest version, then the versions before them, up to a readable number."""
        names = {run["model_label"]: run["model"] for run in runs}
        age, seen = {}, defaultdict[str, int](int)
        for label, name in reversed(names.items()):
            age[label] = seen[name]
            seen[name] += 1
        kept = sorted(age, key=age.__getitem__)[:MOST_MODELS]
        if len(kept) < len(names):
            self.notes.append(
                f"This shows the newest {len(kept)} of {len(names)} model versions. "
                "Choose others with --model."
            )
        return [label for label in names if label in kept]

    def _position(self, run: Mapping[str, Any]) -> tuple[Any, ...]:
        return (
            bool(run["is_forecast"]), self._titles[run["variable"]].casefold(), run["variable"],
            run["kind"] != "grid", run["reference_label"], self.models.index(run["model_label"]),
        )  # fmt: skip

    def sort_key(self, selector: str, value: str, prefer: Sequence[str] = ()) -> tuple[Any, ...]:
        """Known values stand in their own order; others as text, with numbers by size."""
        known = [*prefer, *self._order.get(selector, ())]
        pieces = re.split(r"(\d{1,18})", value)
        natural = [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
        return known.index(value) if value in known else len(known), natural

    def titles(self, key: Mapping[str, str]) -> dict[str, str]:
        """A selection's values in a reader's words."""
        return {name: self._title_of(name, value, key) for name, value in key.items()}

    def _title_of(self, selector: str, value: str, key: Mapping[str, str]) -> str:
        if selector == "layer":
            case = key.get("variable", ""), key.get("reference", ""), value
            return self.layer_titles.get(case, value)
        if selector == "metric" and value in all_metrics():
            return all_metrics()[value].title
        if selector == "statistic":
            return STATISTICS.get(value, in_words(value))
        known: Mapping[str, Mapping[str, str]] = {
            "variable": self.variables,
            "metric": {"abs_bias": "Size of the bias"},
            "lead_day": {"": "Simulations"},
            "season": SEASONS,
            "region_set": REGION_SETS,
            "region": {"global": "Whole domain"},
        }
        return known.get(selector, {}).get(value, value)

    def facts(self, key: Mapping[str, str]) -> dict[str, Any]:
        """The titles, unit and bounds that follow from a selection."""
        variable = key.get("variable", "")
        plain = self.variables.get(variable, ""), ""
        title, unit = self._quantities.get((variable, key.get("reference")), plain)
        quantity = with_unit(title, unit)
        facts = {"unit": unit, "quantity": quantity, "label": quantity}
        if metric := all_metrics().get(key.get("metric", "")):
            unit = metric_unit(metric.unit, unit)
            bounds = {"best": metric.best, "lowest": metric.lowest, "highest": metric.highest}
            return facts | bounds | {"unit": unit, "label": with_unit(metric.title, unit)}
        return facts


def _title(run: Mapping[str, Any]) -> str:
    return in_words(run["title"] or run["variable"])


def _layer_titles(runs: Sequence[Mapping[str, Any]]) -> dict[tuple[str, str, str], str]:
    """By variable, reference and label: the true depths of the layers whose labels hide them."""
    depths, bounds = defaultdict(list), {}
    for run in runs:
        bins = json.loads(run["options"] or "{}").get("conventions", {}).get("bins", {})
        for depth, label in run["layers"] or ():
            key = run["variable"], run["reference_label"], label
            depths[key].append(depth)
            bounds[key] = bins.get(run["variable"], {}).get(label)
    titles = {key: layer_in_words(key[2], depths[key], bounds[key]) for key in depths}
    return {key: title for key, title in titles.items() if title != key[2]}


def _options(models: Sequence[str], variables: Sequence[str], is_comparison: bool) -> list[str]:
    """The words that make `strandline figure` show the same runs, also after a new version."""
    exact = [exactly(label) for label in models]
    words = ["--compare", *exact[::-1]] if is_comparison else [f"--model={m}" for m in exact]
    return words + [f"--variable={variable}" for variable in variables]


def _label_references(runs: Sequence[dict[str, Any]]) -> None:
    """Give each version and protocol of a reference its own name, so that none are mixed."""
    protocols = defaultdict[tuple[str, str], dict[str, str]](dict)
    labels = {run["protocol"]: run["label"] for run in runs if run["label"]}
    for run in runs:
        run["reference_label"] = "@".join(
            filter(None, (run["reference"], run["reference_version"]))
        )
        options = json.loads(run["options"] or "{}")
        options.pop("metrics", None)
        words = ", ".join(f"{name} {value_in_words(value)}" for name, value in options.items())
        words = labels.get(run["protocol"], words)
        protocols[run["variable"], run["reference_label"]].setdefault(run["protocol"], words)
    for run in runs:
        others = protocols[run["variable"], run["reference_label"]]
        words = others[run["protocol"]]
        is_unique = list(others.values()).count(words) == 1
        if run["protocol"] in labels and is_unique:
            run["reference_label"] += f" ({words})"
            continue
        if len(words) > 40 or not is_unique:
            words = f"protocol {run['protocol']}"
        if len(others) > 1 and words:
            run["reference_label"] += f" ({words.replace('_', ' ')})"


def _pairs(models: Sequence[str], runs: Sequence[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """The models to compare, later one first: all pairs that share a reference, or if those are
    too many, each model and the last such one before it."""
    scored: dict[str, set[tuple[str, str]]] = {model: set() for model in models}
    for run in runs:
        scored[run["model_label"]].add((run["variable"], run["reference_label"]))
    pairs = [(b, a) for a, b in combinations(models, 2) if scored[a] & scored[b]]
    position = models.index
    pairs.sort(key=lambda pair: position(pair[0]) - position(pair[1]))
    return pairs if len(pairs) <= MOST_PAIRS else list(dict(reversed(pairs)).items())[::-1]

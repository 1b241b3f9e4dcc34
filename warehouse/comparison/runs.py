"""Find the latest runs of models, and group those that may be compared."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from strandline.common.errors import StrandlineError, unknown
from strandline.common.names import label_of, one_or_many
from strandline.common.notes import note
from strandline.common.schema import SELECTED_BY_MODEL
from strandline.config.options import Options
from strandline.metrics import Metric, all_metrics, metric_id
from strandline.warehouse.storage.store import Warehouse

Row = dict[str, Any]


class Case(NamedTuple):
    """What runs must share to be compared."""

    variable: str
    reference: str
    protocol: str
    reference_version: str = ""

    @property
    def subject(self) -> tuple[str, str]:
        """The variable and the reference, whatever the options."""
        return self.variable, self.reference


@dataclass(frozen=True, eq=False)
class StoredRun:
    """A run's header: which model met which reference, for which variable, and how."""

    run_id: str
    model: str
    version: str
    reference: str
    reference_version: str
    variable: str
    unit: str
    protocol: str
    kind: str
    is_forecast: bool
    period_start: datetime
    period_end: datetime
    step: str
    grid: str
    options: str | None
    created_at: datetime
    ingested_at: datetime | None
    common_with: list[str] | None
    tags: dict[str, str] | None
    details: dict[str, str] | None
    reference_digest: str | None
    model_digest: str | None

    @property
    def is_baseline(self) -> bool:
        return (self.details or {}).get("role") == "baseline"

    @property
    def model_grid(self) -> str | None:
        """The model's own grid, in words, where it was averaged onto another."""
        return (self.details or {}).get("model_grid")

    @property
    def land_share(self) -> float | None:
        """The mean land fraction by which the model's own cells were weighted in that average."""
        return float((self.details or {}).get("land_share", 0)) or None

    @property
    def label(self) -> str:
        return label_of(self.model, self.version)

    @property
    def case(self) -> Case:
        return Case(self.variable, self.reference, self.protocol, self.reference_version)

    @property
    def made_from(self) -> tuple[str | None, ...]:
        """A run on a common sample shares this with the run that it stands in for."""
        return self.label, self.model_digest, self.reference_digest

    @property
    def over_steps(self) -> bool:
        """Whether its means and medians are over starts or days, and not over places."""
        return self.is_forecast or self.kind == "observations"

    @cached_property
    def options_key(self) -> str:
        """The options that change a number, as JSON.

        Runs with the same key are ranked and adjusted together. The protocol would not do for
        that, as it differs from variable to variable.
        """
        counted = {option.name for option in fields(Options) if option.metadata["protocol"]}
        given = json.loads(self.options or "{}")
        given.pop("derives", None)  # which tells what a variable is, not how it is scored
        return json.dumps({key: given[key] for key in given.keys() & counted}, sort_keys=True)


@dataclass(frozen=True)
class Selection:
    """Which runs to look at. An empty list stands for all."""

    variables: Sequence[str] = ()
    against: Sequence[str] = ()  # references
    protocols: Sequence[str] = ()

    def of(self, runs: Sequence[StoredRun]) -> list[StoredRun]:
        for kind, wanted in (
            ("variable", one_or_many(self.variables)),
            ("reference", one_or_many(self.against)),
            ("protocol", one_or_many(self.protocols)),
        ):
            known = {name for run in runs for name in _names(run, kind)}
            for name in set(wanted) - known:
                raise unknown(f"evaluated {kind}", name, known)
            runs = [run for run in runs if not wanted or _names(run, kind) & set(wanted)]
        return list(runs)


def _names(run: StoredRun, kind: str) -> set[str]:
    """A reference's bare name chooses all its versions, and NAME@VERSION one."""
    name = getattr(run, kind)
    if kind == "protocol":  # which may also go by its label
        return {name, json.loads(run.options or "{}").get("label", name)}
    return {name, f"{name}@{run.reference_version}"} if kind == "reference" else {name}


class RunIndex:
    """The runs that a comparison can draw on: the latest, and those on a common sample."""

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.by_label: dict[str, list[StoredRun]] = defaultdict(list)
        self.common: dict[Case, list[StoredRun]] = defaultdict(list)
        for run in self.read("is_latest OR common_with IS NOT NULL"):
            (self.common[run.case] if run.common_with else self.by_label[run.label]).append(run)
        self._noted: set[str] = set()

    def read(self, condition: str) -> list[StoredRun]:
        """Runs in the order in which their models were ingested."""
        names = ", ".join(field.name for field in fields(StoredRun))
        query = f"SELECT {names} FROM runs WHERE {condition} ORDER BY ingested_at, created_at"
        return [StoredRun(**row) for row in self.warehouse.rows(query)]

    def versions(self, model: str) -> list[str]:
        """The labels of a model's evaluated versions, oldest first."""
        labels = [label for label, runs in self.by_label.items() if runs[0].model == model]
        if not labels:
            raise self._unknown(model)
        return labels

    def label(self, name: str) -> str:
        """A bare name is the newest version, and "NAME@" the model that has none."""
        if name.removesuffix("@") in self.by_label:
            return name.removesuffix("@")
        return self.versions(name)[-1]

    def matching(self, patterns: Iterable[str]) -> list[str]:
        labels = []
        for pattern in patterns:
            found = [label for label in self.by_label if fnmatchcase(label, pattern)]
            labels += found or [self.label(pattern)]
        return list(dict.fromkeys(labels))

    def runs(self, labels: Iterable[str]) -> list[StoredRun]:
        """Without those whose model chose its own pairs, as it could choose the easy ones."""
        runs = [run for label in labels for run in self.by_label[label]]
        chosen = [run for run in runs if SELECTED_BY_MODEL in (run.details or {})]
        for label in sorted({run.label for run in chosen} - self._noted):
            self._noted.add(label)
            note(f"Left out: the runs of {label} whose --where reads that model's own values.")
        runs = [run for run in runs if run not in chosen]
        return [run for run in runs if self.warehouse.is_intact(run.run_id, quickly=True)]

    def _unknown(self, name: str) -> StrandlineError:
        error = unknown("evaluated model", name.removesuffix("@"), self.by_label)
        return StrandlineError(f"{error} `strandline evaluate` scores one that is ingested.")


def subject_in_words(variable: str, reference: str, layer: str | None, lead_day: int | None) -> str:
    """Such as "temperature against argo, 0-100m, lead day 3"."""
    parts = [f"{variable} against {reference}", layer, f"lead day {lead_day}" if lead_day else None]
    return ", ".join(filter(None, parts))


def by_case(runs: Iterable[StoredRun]) -> dict[Case, list[StoredRun]]:
    cases = defaultdict(list)
    for run in runs:
        cases[run.case].append(run)
    return dict(sorted(cases.items()))


def without_stray_baselines(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The runs of one case, less the baselines that no model here could be held against.

    A baseline must be made of the reference's files that a model was scored on, and be a forecast
    just if that model is one.
    """

    def basis(run: StoredRun) -> tuple[str | None, bool]:
        return run.reference_digest, run.is_forecast

    of_models = {basis(run) for run in runs if not run.is_baseline}
    return [run for run in runs if not of_models or basis(run) in of_models]


def metrics_named(names: Iterable[str]) -> list[Metric]:
    """Metrics that have a best value, so that one model can be better than another."""
    known, wanted = all_metrics(), list(dict.fromkeys(map(metric_id, one_or_many(names))))
    if "all" in wanted:
        return [metric for metric in known.values() if metric.best is not None]
    for name in wanted:
        if name not in known:
            raise unknown("metric", name, known)
        if known[name].best is None:
            raise StrandlineError(f"{name} has no best value to compare by. Give another --metric.")
    return [known[name] for name in wanted]

"""What is scored in a model's place without being ingested: a baseline, or another reference."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from strandline.catalog.entries.entry import Entry
from strandline.common.errors import unknown
from strandline.evaluator.baselines.recipes import BASELINES, GROUPS

BY_LEAD = "by-lead"  # the version of a baseline for forecasts, where simulations have one too


@dataclass(frozen=True, kw_only=True)
class StandIn(Entry):
    """Its role is "baseline" or "reference"."""

    source: Entry  # whose files it is made from
    forecasts: tuple[Entry, ...]  # whose starts and leads it has
    asked_for: str  # the label of a model that it is scored for

    @classmethod
    def of(cls, name: str | None, source: Entry, models: Sequence[Entry]) -> StandIn:
        """The baseline of this name, or with None the source itself, to stand beside `models`."""
        forecasts = tuple(model for model in models if model.kind == "forecast")
        version = source.version
        if name:
            version = BY_LEAD if forecasts and not BASELINES[name].only_forecasts else ""
        return cls(
            name or source.name, version, "baseline" if name else "reference", source.sources,
            source.ingested_at, kind="forecast" if forecasts else source.kind,
            variables=source.variables, source=source, forecasts=forecasts,
            asked_for=models[0].label,
        )  # fmt: skip

    @property
    def flags(self) -> list[str]:
        if self.role == "baseline":
            return ["--baseline", self.name]
        return ["--reference-floor", "--against", self.label]


def behind(entry: Entry) -> tuple[Entry, ...]:
    """The ingested datasets that an entry depends on. The first holds its values."""
    return (entry.source, *entry.forecasts) if isinstance(entry, StandIn) else (entry,)


def identity(entry: Entry) -> tuple[str, ...]:
    """A label is not enough: each reference has a climatology of its own."""
    return entry.label, entry.role, *(other.label for other in behind(entry))


def in_common_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Models first, as the first decides the grid of `--grid model`."""
    distinct = {entry.label: entry for entry in entries}.values()
    return tuple(sorted(distinct, key=lambda entry: (isinstance(entry, StandIn), entry.label)))


def role_of(run: Mapping[str, Any]) -> str | None:
    """Of a stored run; None for a model's."""
    return (run["details"] or {}).get("role")


def baseline_names(asked: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The baselines that each name or group stands for."""
    known = {name: (name,) for name in BASELINES} | GROUPS
    for name in asked:
        if name.lower() not in known:
            raise unknown("baseline", name, known)
    return {name.lower(): known[name.lower()] for name in asked}

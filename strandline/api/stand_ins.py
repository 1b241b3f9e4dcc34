"""What is scored in a model's place without being ingested: a baseline, or another reference."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from strandline.catalog.entries.entry import Entry
from strandline.common.errors import StrandlineError, unknown
from strandline.evaluator.baselines.recipes import BASELINES, GROUPS

FROM_ANY_DATASET = ("climatology", "persistence")
BY_LEAD = "by-lead"  # the version of a baseline for forecasts, where simulations have one too


@dataclass(frozen=True, kw_only=True)
class StandIn(Entry):
    """A catalog entry that exists only while it is scored, with the role baseline or reference."""

    source: Entry  # whose files it is made from
    forecasts: tuple[Entry, ...]  # whose starts and leads it has
    asked_for: str  # the label of a model that it is scored for
    asked_as: str  # its name in `skill_scores`, such as "climatology" or "climatology=woa"
    is_apart: bool  # whether it is a baseline that is made from another dataset than the reference

    @classmethod
    def of(
        cls, asked: str | None, source: Entry, models: Sequence[Entry], *, is_apart: bool = False
    ) -> StandIn:
        """The baseline so asked for, or with None the source itself, to stand beside `models`."""
        forecasts = tuple(model for model in models if model.kind == "forecast")
        name, _, named = (asked or "").partition("=")
        version = source.version
        if name:
            is_own = named or (is_apart and name == "persistence")
            by_lead = forecasts and not BASELINES[name].only_forecasts
            words = [source.label.replace("@", "-")] if is_own else []
            version = "-".join([*words, BY_LEAD] if by_lead else words)
        return cls(
            name or source.name, version, "baseline" if name else "reference", source.sources,
            source.ingested_at, kind="forecast" if forecasts else source.kind,
            variables=source.variables, source=source, forecasts=forecasts,
            asked_for=models[0].label, asked_as=asked or source.name, is_apart=is_apart,
        )  # fmt: skip

    @property
    def flags(self) -> list[str]:
        if self.role == "baseline":
            return ["--baseline", self.asked_as]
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
    """What a stored run scored in a model's place: "baseline", "reference", or else None."""
    return (run["details"] or {}).get("role")


def baseline_names(asked: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The baselines that each name or group stands for. NAME=DATASET says what it is made from."""
    known, found = {name: (name,) for name in BASELINES} | GROUPS, {}
    for words in asked:
        name, equals, source = words.partition("=")
        if (name := name.lower()) not in known:
            raise unknown("baseline", name, known)
        if equals and not (source and name in FROM_ANY_DATASET):
            forms = " or ".join(f"{one}=DATASET" for one in FROM_ANY_DATASET)
            raise StrandlineError(f"--baseline {words} is neither a name nor {forms}.")
        found[name + equals + source] = (f"{name}={source}",) if source else known[name]
    return found

"""What an importer found: datasets to ingest, a suite, and what has no counterpart here."""

import re
from dataclasses import dataclass, field
from typing import Any


@dataclass
class PlannedDataset:
    name: str
    role: str
    paths: list[str]
    options: dict[str, Any] = field(default_factory=dict)  # of `ingest`
    expected: tuple[str, ...] = ()  # the variables that it should turn out to hold


@dataclass
class ImportPlan:
    name: str
    datasets: list[PlannedDataset] = field(default_factory=list)
    suite: dict[str, Any] = field(default_factory=dict)  # without the models and references
    profiles: dict[str, Any] = field(default_factory=dict)  # for the workspace's registry
    variables: dict[str, Any] = field(default_factory=dict)  # likewise
    left: list[tuple[str, str]] = field(default_factory=list)  # what, and why
    failed: list[tuple[str, str]] = field(default_factory=list)  # datasets that it needed

    def free_name(self, wanted: str) -> str:
        """A valid name that no planned dataset has, even where case does not count."""
        taken = {dataset.name.lower() for dataset in self.datasets}
        name, count = valid_name(wanted), 1
        while name.lower() in taken:
            count += 1
            name = f"{valid_name(wanted)}-{count}"
        return name


def valid_name(text: str) -> str:
    """Fit for a dataset and for a file."""
    return re.sub(r"[^\w.+-]+", "_", text).lstrip(".+-")[:70] or "imported"

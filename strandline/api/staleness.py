"""The one rule for whether a stored run still speaks for its datasets.

A run is stale when anything that it was made from has been replaced: the files of its model,
reference or static datasets, their ingest options, what the workspace's registry makes of them,
or its region. What is merely gone, or has passed to a later dataset, casts no doubt on it.

Files are known by name, size and time of modification. A run also stays good when its reference was
downloaded again and a later run has found the same sample in it, and when its folder has only
gained files. A run on a common sample is out of date as soon as one of its models has a newer run.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from strandline.api.input_files import Difference, Header, InputFiles
from strandline.api.provenance import ingest_options_of, stored_ingest_options
from strandline.api.stand_ins import role_of
from strandline.common.errors import StrandlineError
from strandline.common.names import label_of
from strandline.common.notes import note

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry
    from strandline.catalog.entries.store import Catalog
    from strandline.warehouse.comparison.runs import StoredRun
    from strandline.warehouse.storage.store import Warehouse

NEEDED = (
    "run_id", "model", "version", "reference", "reference_version", "variable", "created_at",
    "details", "options", "region", "model_digest", "reference_digest", "registry_digest",
    "region_digest", "statics", "readings", "protocol", "sample_id",
)  # fmt: skip


def stale_runs(
    catalog: Catalog, warehouse: Warehouse, runs: Sequence[StoredRun]
) -> dict[StoredRun, str]:
    """The reason for each run that is stale."""
    rule, by_id = Staleness(InputFiles(catalog, warehouse)), {run.run_id: run for run in runs}
    if not rule.files.entries:
        return {}
    reasons = rule.reasons(warehouse.headers(NEEDED, run_id=list(by_id)))
    for label in sorted(rule.grown):
        note(f"{label} has gained files since it was scored. They count once it is evaluated.")
    return {by_id[run_id]: reason for run_id, reason in reasons.items()}


class Staleness:
    """Applies the rule to rows of the view `runs`."""

    def __init__(self, files: InputFiles) -> None:
        self.files, self.catalog = files, files.catalog
        self.grown: set[str] = set()  # the labels of datasets that have only gained files
        self._registry = self.catalog.own_registry_digest()
        self._differences: dict[object, Difference] = {}
        self._newest: dict[object, list[dict[str, Any]]] = {}
        self._statics: dict[object, list[str]] = {}
        self._region_digest = cache(self._find_region_digest)

    def reasons(self, runs: Sequence[Header]) -> dict[str, str]:
        """By run id, for the stale ones."""
        firsts = {_use(run, *used): run for run in reversed(runs) for used in self._datasets(run)}
        self.files.load(run["run_id"] for run in firsts.values())
        found = {run["run_id"]: next(self._changes(run), None) for run in runs}
        return {run_id: reason for run_id, reason in found.items() if reason}

    def obstacle_to_rescoring(self, run: Header) -> str | None:
        """Scoring a run again asks more: each of its files must be there, and no other."""
        if reason := next(self._changes(run), None):
            return reason
        for role, entry in self._datasets(run):
            if any(self._difference(run, role, entry)):
                if not self.files.now(entry):
                    return f"{entry.sources[0]} is gone. If it has moved, `relocate` {entry.label}."
                return f"The files of {entry.label} are no longer those that were scored."
        return None

    def has_lost_files(self, run: Header) -> bool:
        """Whether a file that the run read has changed, gone, or left the catalog."""
        datasets = self._datasets(run)
        own = {"reference"} if role_of(run) else {"model", "reference"}
        return not own <= dict(datasets).keys() or any(
            self._difference(run, role, entry).lacks_some for role, entry in datasets
        )

    def _datasets(self, run: Header) -> list[tuple[str, Entry]]:
        """Those that are still in the catalog, by role. A baseline's source is its model."""
        labels = [("reference", label_of(run["reference"], run["reference_version"]))]
        if not role_of(run):
            labels.insert(0, ("model", label_of(run["model"], run["version"])))
        elif source := run["details"].get("made_from"):
            labels.insert(0, ("model", source))
        labels += [("static", label) for label in run["statics"] or ()]
        entries = self.files.entries
        return [(role, entries[label]) for role, label in labels if label in entries]

    def _difference(self, run: Header, role: str, entry: Entry) -> Difference:
        if (use := _use(run, role, entry)) not in self._differences:
            self._differences[use] = self.files.difference(entry, run, role)
        return self._differences[use]

    def _changes(self, run: Header) -> Iterator[str]:
        model = label_of(run["model"], run["version"])
        again = f"Evaluate {model} again"
        if role_of(run):
            again = f"Evaluate with --baseline {run['details'].get('baseline', run['model'])} again"
        for role, entry in self._datasets(run):
            since = f"since {'it' if role == 'model' else model} was scored"
            difference = self._difference(run, role, entry)
            if ingest_options_of(entry) != stored_ingest_options(run, role, entry):
                yield f"The ingest options of {entry.label} have changed {since}. {again}."
            if not difference.unread:
                if not difference.lacks_some and self._is_read_otherwise(run, entry):
                    yield f"The registry reads {entry.label} in another way {since}. {again}."
            elif self.files.successor(entry, run, difference) or (
                role == "reference" and self._gives_the_same_sample(run, entry)
            ):
                continue
            elif difference.lacks_some:
                name = PurePath(difference.unread[0].path).name
                yield (
                    f"The files of {entry.label}, such as {name}, have changed {since}. "
                    f"{again}, or ingest them as a new version if they are one."
                )
            else:
                self.grown.add(entry.label)
        for label in self._new_statics(run):
            yield f"{label} would now be used for {model}, and was not. {again}."
        if run["region_digest"] and self._region_digest(run["region"]) not in (
            None, run["region_digest"],
        ):  # fmt: skip
            yield f"The region {run['region']} has changed since {model} was scored. {again}."

    def _gives_the_same_sample(self, run: Header, reference: Entry) -> bool:
        """Whether a later run found the same values in the new files, as after a fresh download."""
        alike = ("reference", "reference_version", "variable", "protocol", "sample_id")
        if (key := tuple(run[name] for name in alike)) not in self._newest:
            wanted = dict(zip(alike, key, strict=True))
            self._newest[key] = self.files.warehouse.headers(NEEDED, **wanted)[-1:]
        return any(
            not any(self._difference(later, "reference", reference)) for later in self._newest[key]
        )

    def _is_read_otherwise(self, run: Header, entry: Entry) -> bool:
        """Most edits of the registry concern other datasets, so the files are inspected to see."""
        before = (run["readings"] or {}).get(entry.label)
        if before is None or run["registry_digest"] == self._registry:
            return False
        try:
            return self.catalog.open(entry).index.reading_of(run["variable"]) != before
        except StrandlineError:
            return True

    def _new_statics(self, run: Header) -> list[str]:
        """Such as a later version of the run's mask."""
        used = dict(self._datasets(run))
        has_statics = any(entry.role == "static" for entry in self.files.entries.values())
        if not has_statics or run["statics"] is None or {"model", "reference"} - used.keys():
            return []
        model, reference = used["model"], used["reference"]
        key = model.kind, model.variables, reference.label, run["variable"], run["options"]
        if key not in self._statics:
            from strandline.api.planning import Planner
            from strandline.config.options import Options

            self._statics[key] = []
            with suppress(StrandlineError):  # one that it needs is gone
                planner = Planner(self.catalog, Options.parse(json.loads(run["options"])))
                statics = planner.statics(model, reference, run["variable"])
                self._statics[key] = [entry.label for entry in statics.values()]
        return [label for label in self._statics[key] if label not in run["statics"]]

    def _find_region_digest(self, region: str) -> str | None:
        from strandline.warehouse.regions.lookup import find_region

        with suppress(StrandlineError):
            return find_region(self.files.warehouse, *region.split(":", 1)).digest()
        return None


def _use(run: Header, role: str, entry: Entry) -> tuple[str, ...]:
    """Runs that agree in this read the same files of the dataset, so one stands for all."""
    stamp = run["reference_digest" if role == "reference" else "model_digest"]
    return role, entry.label, stamp or run["run_id"]

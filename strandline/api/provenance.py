"""What a run records of where it came from."""

from __future__ import annotations

import getpass
import json
import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from strandline.api.input_files import Header
from strandline.api.planning import Job, Planner
from strandline.api.stand_ins import StandIn, behind
from strandline.catalog.entries.entry import Entry
from strandline.common.schema import Run
from strandline.common.version import VERSION
from strandline.config.options import Options, flag_of
from strandline.metrics import requested


def option_words(given: Mapping[str, Any]) -> list[str]:
    """Options as they would be typed."""
    words = []
    for name, value in given.items():
        if isinstance(value, Mapping):
            value = [f"{key}={item}" for key, item in value.items()]
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not False:
                words += [flag_of(name)] if item is True else [flag_of(name), str(item)]
    return words


def with_provenance(run: Run, job: Job, planner: Planner, words: list[str]) -> Run:
    options = planner.options
    command = ["strandline", "evaluate", job.model.label, "--against", job.reference.label]
    details = {
        "model_ingest_options": ingest_options_of(job.model),
        "reference_ingest_options": ingest_options_of(job.reference),
    }
    if isinstance(job.model, StandIn):
        command[2:3] = job.model.asked_for, *job.model.flags
        details["role"] = job.model.role
        if job.model.is_apart:
            details |= {"baseline": job.model.asked_as, "made_from": job.model.source.label}
            details["model_ingest_options"] = ingest_options_of(job.model.source)
    if given := {name: value for name, value in details.items() if value}:
        run.header["details"] = {**run.header.get("details", {}), **given}
    header = {
        "model": job.model.name,
        "version": job.model.version,
        "reference": job.reference.name,
        "reference_version": job.reference.version,
        "variable": job.variable,
        "protocol": job.protocol,
        "fingerprint": job.fingerprint,
        "reference_digest": job.reference_digest,
        "model_digest": job.model_digest,
        "registry_digest": planner.catalog.own_registry_digest(),
        "region_digest": planner.region_digest or None,
        "statics": {entry.label: ingest_options_of(entry) for entry in job.statics.values()},
        "readings": {
            entry.label: planner.reading(entry, job.variable)
            for entry in (behind(job.model)[0], job.reference, *job.statics.values())
        },
        "common_with": [entry.label for entry in job.common_with] or None,
        "region": options.region,
        "weights": options.weights,
        "tags": dict(job.model.tags),
        "ingested_at": job.model.ingested_at,
        "options": json.dumps(options.changed(), sort_keys=True),
        "label": options.label or None,
        "extra_metrics": extra_metrics(options),
        "user_name": _user(),
        "software_version": VERSION,
        "command": shlex.join([*command, "--variable", job.variable, *words]),
    }
    return Run(header | run.header, run.tables | {"inputs": _inputs(job, planner)})


def ingest_options_of(entry: Entry) -> str | None:
    """A dataset's ingest options as JSON, less the paths, which change when it moves."""
    given = entry.options.given()
    names = given.keys() - {"stations", "coordinates"}
    return json.dumps({name: given[name] for name in names}, sort_keys=True) if names else None


def stored_ingest_options(run: Header, role: str, entry: Entry) -> str | None:
    """What `ingest_options_of` gave when the run was made."""
    if role == "static":
        return run["statics"][entry.label]
    return (run["details"] or {}).get(f"{role}_ingest_options")


def extra_metrics(options: Options) -> list[str]:
    return [metric.id for metric in requested(options.metrics)]


def _inputs(job: Job, planner: Planner) -> Any:
    import numpy as np

    from strandline.evaluator.tables import table

    uses = [("model", job.model), ("reference", job.reference)]
    uses += [("static", entry) for entry in job.statics.values()]
    snapshots = [(role, planner.snapshot(entry)) for role, entry in uses]
    rows = [(role, *f[:4], one.content_hash(f)) for role, one in snapshots for f in one.inputs]
    role, path, size, modified, changed, content = zip(*rows, strict=True)
    return table(
        {
            "role": role,
            "path": path,
            "size": np.array(size, np.int64),
            "modified_at": np.array(modified, "datetime64[ns]"),
            "changed_at": np.array(changed, "datetime64[ns]"),
            "content_hash": content,
        }
    )


def _user() -> str | None:
    with suppress(KeyError, OSError):  # a container may run as a user who has no name
        return getpass.getuser()
    return None

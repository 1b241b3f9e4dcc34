"""What a run records of where it came from."""

from __future__ import annotations

import getpass
import json
import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from strandline.api.planning import Job, Planner
from strandline.api.stand_ins import StandIn
from strandline.catalog.entries.entry import Entry
from strandline.common.schema import Run
from strandline.common.version import VERSION
from strandline.config.options import Options, flag_of
from strandline.metrics import requested

MODEL_READING = "model_ingest_options"  # a key of `details`


def option_words(given: Mapping[str, Any]) -> list[str]:
    """Options as they would be typed."""
    words = []
    for name, value in given.items():
        if isinstance(value, Mapping):
            value = [f"{key}={item}" for key, item in value.items()]
        for item in value if isinstance(value, list | tuple) else [value]:
            words += [flag_of(name), str(item)]
    return words


def with_provenance(run: Run, job: Job, planner: Planner, words: list[str]) -> Run:
    options = planner.options
    command = ["strandline", "evaluate", job.model.label, "--against", job.reference.label]
    details = {
        MODEL_READING: reading_of(job.model),
        "reference_ingest_options": reading_of(job.reference),
    }
    if isinstance(job.model, StandIn):
        command[2:3] = job.model.asked_for, *job.model.flags
        details["role"] = job.model.role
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
        "common_with": [entry.label for entry in job.common_with] or None,
        "region": options.region,
        "weights": options.weights,
        "tags": dict(job.model.tags),
        "ingested_at": job.model.ingested_at,
        "options": json.dumps(options.changed(), sort_keys=True),
        "extra_metrics": extra_metrics(options),
        "user_name": _user(),
        "software_version": VERSION,
        "command": shlex.join([*command, "--variable", job.variable, *words]),
    }
    return Run(header | run.header, run.tables | {"inputs": _inputs(job, planner)})


def reading_of(entry: Entry) -> str | None:
    """A dataset's ingest options as JSON, less the paths, which change when it moves."""
    given = entry.options.given()
    names = given.keys() - {"stations", "coordinates"}
    return json.dumps({name: given[name] for name in names}, sort_keys=True) if names else None


def extra_metrics(options: Options) -> list[str]:
    return [metric.id for metric in requested(options.metrics)]


def _inputs(job: Job, planner: Planner) -> Any:
    import numpy as np

    from strandline.evaluator.tables import table

    uses = [("model", job.model), ("reference", job.reference)]
    uses += [("static", entry) for entry in job.statics.values()]
    rows = [(role, *file[:4]) for role, entry in uses for file in planner.snapshot(entry).files]
    role, path, size, modified, changed = zip(*rows, strict=True)
    return table(
        {
            "role": role,
            "path": path,
            "size": np.array(size, np.int64),
            "modified_at": np.array(modified, "datetime64[ns]"),
            "changed_at": np.array(changed, "datetime64[ns]"),
        }
    )


def _user() -> str | None:
    with suppress(KeyError, OSError):  # a container may run as a user who has no name
        return getpass.getuser()
    return None

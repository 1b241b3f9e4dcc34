"""Which dataset a baseline is made from.

At fixed places it is the reference. Observations that move have no record at any place, so there
persistence comes from the forecast itself, and the climatology from an atlas in the catalog.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from strandline.common.errors import StrandlineError
from strandline.evaluator.variables import inputs_of, shared_variables

if TYPE_CHECKING:
    from strandline.api.planning import Job, Planner
    from strandline.catalog.entries.entry import Entry


def source_of(asked: str, job: Job, planner: Planner) -> Entry:
    """`asked` is a baseline's name, or NAME=DATASET."""
    name, _, named = asked.partition("=")
    if named:
        source = planner.catalog.resolve(named)
        if source.kind not in ("grid", job.reference.kind) or source.kind == "observations":
            raise StrandlineError(f"{source.label} is no gridded analysis or atlas.")
        if source.label == job.reference.label:
            raise StrandlineError(f"{source.label} is the reference: give --baseline {name}.")
        if not _gives(source, job, planner):
            raise StrandlineError(f"{source.label} has no {job.variable}.")
        return source
    if job.reference.kind != "observations":
        return job.reference
    return job.model if name == "persistence" else _only_atlas(job, planner)


def _gives(source: Entry, job: Job, planner: Planner) -> bool:
    return job.variable in shared_variables(source, job.reference, planner.options.rules)


def _only_atlas(job: Job, planner: Planner) -> Entry:
    newest = {entry.name: entry for entry in planner.catalog.entries()}
    atlases = [
        entry
        for entry in newest.values()
        if entry.kind == "grid"
        and _gives(entry, job, planner)
        and _is_climatology(entry, job.variable, planner)
    ]
    if len(atlases) > 1:
        names = " and ".join(atlas.label for atlas in atlases)
        raise StrandlineError(
            f"{names} are climatologies of {job.variable}. Choose one, as in "
            f"--baseline climatology={atlases[0].label}."
        )
    if not atlases:
        raise StrandlineError(
            f"{job.reference.label} moves, so it has no climatology of {job.variable}. Ingest one, "
            "such as the World Ocean Atlas, or name a long reanalysis with "
            "--baseline climatology=DATASET."
        )
    return atlases[0]


def _is_climatology(entry: Entry, variable: str, planner: Planner) -> bool:
    if (index := planner.catalog.stored_index(entry)) is None:
        index = planner.catalog.open(entry).index
    held = {variable, *inputs_of(variable)} & index.variables.keys()
    streams = [stream for name in held for stream in index.plans[index.variables[name]]]
    return any(stream.parts[0].kind == "climatology" for stream in streams)

"""Suggest the next command."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

import click

from strandline.common.names import label_of
from strandline.common.notes import note


def suggest(*commands: str) -> None:
    """Each runs as shown, in this command's workspace. A program that reads the table gets none."""
    context = click.get_current_context()
    if context.params.get("format") not in (None, "table") and not context.params.get("output"):
        return
    workspace = context.meta.get("workspace")
    program = shlex.join(["strandline", *(["--workspace", workspace] if workspace else [])])
    note("Next: " + ", or ".join(f"{program} {command}" for command in commands))


def suggest_for_catalog(datasets: Sequence[Mapping[str, Any]], about: str = "") -> None:
    """Ingest what is missing; else evaluate a model that fits the dataset named `about`.

    For a model, that is itself. For a reference, it is the newest that shares a variable with it,
    and otherwise the newest that shares one with any reference.
    """
    models, references = (
        [row for row in datasets if row["role"] == role] for role in ("model", "reference")
    )
    name = about.partition("@")[0]
    if not (models and references):
        suggest(f"ingest NAME PATH --role {'reference' if models else 'model'}")
    elif any(row["name"] == name for row in models):
        suggest(f"evaluate {about}")
    else:
        references = [row for row in references if row["name"] == name] or references
        held = {variable for row in references for variable in row["variables"].split(", ")}
        if fitting := [row for row in models if held.intersection(row["variables"].split(", "))]:
            suggest(f"evaluate {label_of(fitting[-1]['name'], fitting[-1]['version'])}")
        else:
            suggest("ingest NAME PATH --role model", "evaluate MODEL")

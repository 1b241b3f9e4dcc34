import shlex
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

import click

from strandline.catalog.ingest_options import ROLES, IngestOptions
from strandline.cli.hints import suggest, suggest_for_catalog
from strandline.cli.options import key_values, with_workspace
from strandline.workspace import Workspace


def ingest_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for declared in reversed(fields(IngestOptions)):
        said = declared.metadata
        flag = said["flag"] or declared.name.replace("_", "-")
        settings = {"help": said["help"], "metavar": said.get("metavar"), "type": said.get("type")}
        if declared.default is MISSING:
            settings |= {"multiple": True, "callback": key_values}
        elif "choices" in said:
            settings["type"] = click.Choice(said["choices"])
        elif said.get("type") is bool:
            flag, settings["default"] = f"{flag}/--no-{flag}", None
        function = click.option(f"--{flag}", declared.name, **settings)(function)
    return function


@click.command("ingest")
@click.argument("name", metavar="NAME[@VERSION]")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option("--role", type=click.Choice(ROLES), required=True, help="What the dataset is for.")
@click.option("--replace", is_flag=True, help="Take the place of a dataset of this name.")
@click.option(
    "--tag", "tags", metavar="KEY=VALUE", multiple=True, callback=key_values,
    help="A label to store with its runs.",
)  # fmt: skip
@click.option(
    "--versions", metavar="TABLE",
    help="Ingest a version for each row, with its other cells as tags. Put {COLUMN} in PATH.",
)  # fmt: skip
@ingest_options
@click.option(
    "--draft-profile", is_flag=True,
    help="Only write a first draft of a profile for these files, in the workspace's registry.",
)  # fmt: skip
@with_workspace
def command(
    workspace: Workspace, name: str, paths: tuple[str, ...], draft_profile: bool, **options: Any
) -> None:
    """Add a dataset to the catalog, and say what was understood.

    PATH is a file, a folder, a glob or an fsspec URL. The files stay where they are.

    \b
    strandline ingest clm@v2 runs/v2/history --role model
    strandline ingest mine 'out/*.nc' --role model --variable gpp=GPP --time-label end
    """
    if draft_profile:
        draft = workspace.draft_profile(name, paths, role=options["role"])
        click.echo(draft)
        suggest(
            shlex.join(["ingest", name, *paths, "--role", options["role"], "--profile", draft.stem])
        )
        return
    added = workspace.ingest(name, paths, **options)
    click.echo(f"Ingested {added}")
    if not options["versions"]:
        suggest_for_catalog(workspace.datasets(), name)

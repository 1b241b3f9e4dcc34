import click

from strandline.cli.completion import DATASETS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.workspace import Workspace


@click.command("relocate")
@click.argument("name", metavar="NAME[@VERSION]", shell_complete=DATASETS)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--stations",
    metavar="TABLE",
    type=click.Path(),
    help="Its station table, if that has moved too.",
)
@with_workspace
def command(workspace: Workspace, name: str, paths: tuple[str, ...], stations: str | None) -> None:
    """Point a dataset at new paths. Its options, tags and runs stay.

    \b
    strandline relocate clm@v1 archive/clm-v1
    """
    workspace.relocate(name, paths, stations=stations)
    suggest(f"show {name}")

import click

from strandline.cli.completion import DATASETS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.workspace import Workspace


@click.command("remove")
@click.argument("name", metavar="NAME[@VERSION]", shell_complete=DATASETS)
@with_workspace
def command(workspace: Workspace, name: str) -> None:
    """Take a dataset out of the catalog. Its files and its runs stay.

    \b
    strandline remove clm@v1
    """
    workspace.remove(name)
    suggest("list", "runs list")

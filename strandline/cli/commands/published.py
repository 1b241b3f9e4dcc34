import shlex

import click

from strandline.cli.hints import suggest, suggest_for_catalog
from strandline.cli.options import with_workspace, workspace_option
from strandline.cli.output import format_option, print_table
from strandline.workspace import Workspace

names_argument = click.argument("names", nargs=-1, required=True, metavar="NAME...")
start_option = click.option(
    "--start",
    "starts",
    multiple=True,
    metavar="DATE",
    help="A forecast start, such as 2024-01-03.  [default: all 52]",
)
root_option = click.option(
    "--from", "root", metavar="DIR|URL", help="A copy to use in place of the public bucket."
)


@click.group("published")
@workspace_option
def command() -> None:
    """Use OceanBench's published forecasts, references and mask.

    \b
    strandline published list
    strandline published copy glonet ocean_mask --to /scratch/oceanbench
    strandline published ingest glonet ocean_mask --from /scratch/oceanbench
    """


@command.command("list")
@format_option
@with_workspace
def list_(workspace: Workspace, format: str | None) -> None:
    """Name the stores. This needs no network.

    \b
    strandline published list
    """
    print_table(workspace.published(), format)
    suggest("published ingest NAME...")


@command.command()
@names_argument
@start_option
@root_option
@click.option("--replace", is_flag=True, help="Replace an entry of the same name.")
@with_workspace
def ingest(
    workspace: Workspace,
    names: tuple[str, ...],
    starts: tuple[str, ...],
    root: str | None,
    replace: bool,
) -> None:
    """Add stores to the catalog. Without --from, they are read over the network.

    \b
    strandline published ingest glonet ocean_mask --from /scratch/oceanbench
    """
    workspace.ingest_published(*names, starts=starts, root=root, replace=replace)
    suggest_for_catalog(workspace.datasets())


@command.command()
@names_argument
@click.option(
    "--to", "folder", required=True, type=click.Path(file_okay=False), help="Where the copy goes."
)
@start_option
@root_option
@with_workspace
def copy(
    workspace: Workspace,
    names: tuple[str, ...],
    folder: str,
    starts: tuple[str, ...],
    root: str | None,
) -> None:
    """Copy stores for nodes with no network. Run it again to resume.

    \b
    strandline published copy glonet ocean_mask --to /scratch/oceanbench
    """
    workspace.copy_published(folder, *names, starts=starts, root=root)
    dates = [f"--start={start}" for start in starts]
    suggest(shlex.join(["published", "ingest", *names, "--from", folder, *dates]))

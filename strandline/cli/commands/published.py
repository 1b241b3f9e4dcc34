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
    "--from", "root", metavar="DIR|URL", help="A copy to use in place of the public hosts."
)
suite_option = click.option("--suite", metavar="NAME", help="The references of ilamb or iomb.")


@click.group("published")
@workspace_option
def command() -> None:
    """Use the references of ILAMB and IOMB, and OceanBench's forecasts, references and mask.

    \b
    strandline published ingest --suite ilamb --from $ILAMB_ROOT
    strandline published list
    strandline published copy glonet ocean_mask --to /scratch/oceanbench
    strandline published ingest glonet ocean_mask --from /scratch/oceanbench
    """


@command.command("list")
@suite_option
@format_option
@with_workspace
def list_(workspace: Workspace, suite: str | None, format: str | None) -> None:
    """Name the stores, or a suite's files with their terms. This needs no network.

    \b
    strandline published list
    """
    print_table(workspace.published(suite), format)
    suggest(f"published ingest --suite {suite}" if suite else "published ingest NAME...")


@command.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@suite_option
@start_option
@root_option
@click.option("--replace", is_flag=True, help="Replace an entry of the same name.")
@with_workspace
def ingest(
    workspace: Workspace,
    names: tuple[str, ...],
    suite: str | None,
    starts: tuple[str, ...],
    root: str | None,
    replace: bool,
) -> None:
    """Add stores to the catalog. Without --from, they are read over the network.

    A suite's references are downloaded, if a model in the catalog can be scored on them.

    \b
    strandline published ingest --suite ilamb
    strandline published ingest glonet ocean_mask --from /scratch/oceanbench
    """
    if not (names or suite):
        raise click.UsageError("Name some stores, or a --suite.")
    workspace.ingest_published(*names, starts=starts, suite=suite, root=root, replace=replace)
    if suite:
        suggest(shlex.join(["evaluate", "MODEL", "--suite", suite]))
    else:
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

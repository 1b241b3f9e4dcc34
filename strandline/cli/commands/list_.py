import click

from strandline.catalog.ingest_options import ROLES
from strandline.cli.hints import suggest_for_catalog
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, print_table
from strandline.workspace import Workspace


@click.command("list")
@click.option("--role", type=click.Choice(ROLES), help="Only datasets with this role.")
@format_option
@with_workspace
def command(workspace: Workspace, role: str | None, format: str | None) -> None:
    """List the datasets in the catalog.

    \b
    strandline list --role model
    """
    datasets = workspace.datasets()
    print_table([row for row in datasets if role in (None, row["role"])], format)
    suggest_for_catalog(datasets)

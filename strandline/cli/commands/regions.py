import click

from strandline.cli.hints import suggest
from strandline.cli.options import key_values, with_workspace, workspace_option
from strandline.cli.output import format_option, print_table
from strandline.workspace import Workspace


@click.group("regions")
@workspace_option
def command() -> None:
    """Manage the region sets by which the view sliced_scores slices every run.

    \b
    strandline regions add catchments catchments.geojson
    strandline regions list catchments
    """


@command.command("add")
@click.argument("name")
@click.argument("source", metavar="FILE|DATASET", type=click.Path())
@click.option("--key", metavar="NAME", help="The property or variable that tells regions apart.")
@click.option(
    "--label", "labels", multiple=True, metavar="CODE=NAME", callback=key_values,
    help="Name a class of the map.",
)  # fmt: skip
@click.option("--replace", is_flag=True, help="Replace a set of this name.")
@with_workspace
def add(
    workspace: Workspace,
    name: str,
    source: str,
    key: str | None,
    labels: dict[str, str],
    replace: bool,
) -> None:
    """Add a set from GeoJSON polygons or from a class map.

    \b
    strandline regions add soils soil_types.nc --label 1=sand --label 2=clay
    """
    workspace.add_regions(name, source, key=key, labels=labels, replace=replace)
    suggest(f"regions list {name}", _table_of(name))


@command.command("list")
@click.argument("name", required=False)
@format_option
@with_workspace
def list_(workspace: Workspace, name: str | None, format: str) -> None:
    """List the sets, or the regions of one.

    \b
    strandline regions list koppen
    """
    print_table(workspace.regions(name), format)
    suggest(_table_of(name) if name else "regions list koppen")


@command.command("remove")
@click.argument("name")
@with_workspace
def remove(workspace: Workspace, name: str) -> None:
    """Remove a set. Runs are untouched.

    \b
    strandline regions remove soils
    """
    workspace.remove_regions(name)
    suggest("regions list")


def _table_of(region_set: str) -> str:
    return f"figure class_table --select region_set={region_set}"

from typing import Any

import click

from strandline.cli.completion import MODELS, REFERENCES, VARIABLES
from strandline.cli.options import evaluation_options, machine_options, with_workspace
from strandline.workspace import Workspace


@click.command("pairs")
@click.argument("model", metavar="MODEL[@VERSION]", shell_complete=MODELS)
@click.option(
    "--against", "reference", metavar="REFERENCE", shell_complete=REFERENCES,
    help="[default: the only one that has the variable]",
)  # fmt: skip
@click.option(
    "--variable", required=True, metavar="ID", help="The one to match.", shell_complete=VARIABLES
)
@click.option("-o", "--output", required=True, metavar="FILE", help="A .nc, .parquet or .csv file.")
@evaluation_options()
@click.option("--suite", metavar="NAME|FILE", help="A set of these options. Those given here win.")
@machine_options
@with_workspace
def command(workspace: Workspace, output: str, **options: Any) -> None:
    """Write the matched values that `evaluate` scores with the same options, and their weights.

    \b
    strandline pairs mymodel --against towers --variable latent_heat -o pairs.csv
    """
    click.echo(workspace.export_pairs(output, **options))

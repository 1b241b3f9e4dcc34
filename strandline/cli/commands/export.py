from pathlib import Path
from typing import Any

import click

from strandline.cli.comparing import selection_options
from strandline.cli.completion import MODELS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.cli.output import print_table
from strandline.common.notes import note
from strandline.workspace import Workspace


@click.command("export")
@click.argument("models", metavar="[MODEL|GLOB]...", nargs=-1, shell_complete=MODELS)
@click.option("--view", metavar="NAME", help="What to export.  [default: scores; NetCDF: cells]")
@click.option(
    "--layout", type=click.Choice(["oceanbench", "cmec"]), help="Another tool's table instead."
)
@selection_options
@click.option(
    "--format", type=click.Choice(["csv", "parquet", "json", "table", "netcdf"]),
    help="[default: by the ending of the file, else csv]",
)  # fmt: skip
@click.option(
    "-o", "--output", type=click.Path(path_type=Path),
    help="The file; for NetCDF of several runs, a folder.",
)  # fmt: skip
@with_workspace
def command(
    workspace: Workspace,
    models: tuple[str, ...],
    format: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Write a view as CSV, Parquet or JSON, or the metrics of each cell as CF NetCDF.

    \b
    strandline export -o scores.csv
    strandline export mymodel --view station_metrics -o stations.parquet
    strandline export mymodel --variable gpp --against fluxcom -o gpp.nc
    """
    options = {name: value for name, value in options.items() if value}
    if output is not None:
        for file in workspace.export(output, *models, format=format, **options):
            note(f"Wrote {file}")
        suggest("report", 'sql "show tables"')
    elif format == "netcdf":
        raise click.UsageError("NetCDF is not text. Name a file for it with -o.")
    else:
        print_table(workspace.export_table(*models, **options), format or "csv")

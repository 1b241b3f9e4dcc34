from pathlib import Path
from typing import Any

import click

from strandline.cli.comparing import print_rows, selection_options
from strandline.cli.completion import METRICS, MODELS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, output_option
from strandline.workspace import Workspace


@click.command("history")
@click.argument("model", shell_complete=MODELS)
@click.option(
    "--metric",
    "metrics",
    metavar="ID",
    multiple=True,
    help="A metric.  [default: rmse]",
    shell_complete=METRICS,
)
@selection_options
@click.option("--test-all", is_flag=True, help="Test every change, not only the newest 200 runs'.")
@format_option
@output_option
@with_workspace
def command(workspace: Workspace, format: str | None, output: Path | None, **options: Any) -> None:
    """Show a model's scores across its versions, and where a clear change came in.

    Versions stand in the order of ingest. Each is tested against the one before it.

    \b
    strandline history mymodel --variable latent_heat
    """
    rows = workspace.history(**options)
    print_rows(rows, format, output, hidden=("model", "unit"))
    suggest(
        "figure history -o history.svg" if len({row["version"] for row in rows}) > 1 else "report"
    )

from typing import Any

import click

from strandline.cli.hints import suggest
from strandline.cli.options import shown_options, with_workspace
from strandline.workspace import Workspace


@click.command("report")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False), metavar="FILE.html",
    help="Where to write it.  [default: report.html in the workspace]",
)  # fmt: skip
@shown_options
@click.option("--detail", default=1.0, metavar="FACTOR", help="Multiply the limits on its size.")
@with_workspace
def command(workspace: Workspace, **options: Any) -> None:
    """Write the report, one HTML file that works offline in a browser.

    \b
    strandline report
    strandline report --compare alder@2 alder@1 -o change.html
    """
    path = workspace.report(**options)
    suggest("figure", "export -o scores.csv")
    click.echo(path)

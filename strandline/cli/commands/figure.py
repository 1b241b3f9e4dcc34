from typing import Any

import click

from strandline.cli.completion import FIGURES
from strandline.cli.hints import suggest
from strandline.cli.options import key_values, shown_options, with_workspace
from strandline.cli.output import format_option, print_table
from strandline.workspace import Workspace


@click.command("figure")
@click.argument("name", required=False, shell_complete=FIGURES)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False), metavar="FILE",
    help="A .svg, .pdf or .png, with a .csv beside it; or only a .csv.  [default: NAME.svg]",
)  # fmt: skip
@click.option(
    "--select", multiple=True, callback=key_values, metavar="SELECTOR=VALUE",
    help="Choose a variable, reference, metric and so on.",
)  # fmt: skip
@shown_options
@click.option("--width", metavar="LENGTH", help="Of the whole picture: 89mm, 7in, 600px.")
@click.option("--height", metavar="LENGTH", help="Likewise.")
@click.option("--dpi", default=300.0, show_default=True, help="Of a PNG.")
@click.option("--title", help="In place of the figure's own; '' for none.")
@click.option(
    "--limits", nargs=2, type=float, metavar="LOW HIGH",
    help="Of the colour scale, or else of the value axis.",
)  # fmt: skip
@click.option("--colours", metavar="RAMP|LIST", help="A ramp's name, or colours with commas.")
@click.option("--font", metavar="FAMILY", help="An installed font.")
@click.option("--font-size", type=float, metavar="PIXELS", help="[default: 12, which is 9 pt]")
@click.option(
    "--projection", metavar="NAME", help="Of a map: lon-lat, robinson, north-polar or south-polar."
)
@format_option
@with_workspace
def command(
    workspace: Workspace, name: str | None, output: str | None, format: str, **options: Any
) -> None:
    """Write one figure for a paper. Without NAME, list the figures.

    \b
    strandline figure taylor --variable gpp -o taylor.pdf --width 89mm
    strandline figure cell_map --select metric=bias --limits -2 2 -o bias.png
    """
    if name is None:
        print_table(workspace.figures(), format)
        suggest("figure metric_table -o metrics.pdf --width 183mm")
        return
    if format:
        raise click.UsageError("--format is for the list. The ending of -o gives a figure's.")
    output = output or f"{name}.svg"
    workspace.figure(name, output, **{k: v for k, v in options.items() if v is not None})
    suggest("figure", "report")
    click.echo(output)

import sys
from typing import Any

import click

from strandline.cli.commands.ingest import ingest_options
from strandline.cli.hints import suggest
from strandline.cli.options import machine_options, with_workspace
from strandline.cli.output import format_option, print_table
from strandline.workspace import Workspace


@click.command("benchmark")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option("--name", metavar="NAME[@VERSION]", help="The model's name.  [default: its folder's]")
@click.option("--suite", metavar="NAME|FILE", help="[default: ilamb, or iomb for an ocean model]")
@click.option("--from", "root", metavar="DIR|URL", help="A mirror, or an $ILAMB_ROOT.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Where the report goes.")
@click.option("--period", metavar="FROM/TO", help="Score only these years.")
@ingest_options
@machine_options
@format_option
@with_workspace
def command(workspace: Workspace, paths: tuple[str, ...], format: str, **options: Any) -> None:
    """Ingest a model, get the standard references, score it, and write the report.

    Without --from, the references that the model can be scored on are downloaded.

    \b
    strandline benchmark archive/mycase/lnd/hist
    strandline benchmark runs/new --name clm@2 --from $ILAMB_ROOT -o clm.html
    """
    rows = workspace.benchmark(paths, progress=sys.stderr.isatty(), **options)
    if rows:
        categories = [row for row in rows if not row["title"]]
        shown = ("score", "coverage")
        table = [
            {"category": row["category"] or "All"} | {name: row[name] for name in shown}
            for row in categories
        ]
        print_table(table, format)
        suggest('sql "from rollup"')

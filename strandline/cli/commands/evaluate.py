import sys
from typing import Any

import click

from strandline.cli.completion import MODELS, REFERENCES, VARIABLES
from strandline.cli.hints import suggest
from strandline.cli.options import evaluation_options, machine_options, with_workspace
from strandline.cli.output import format_option, print_table
from strandline.common.errors import EvaluationError
from strandline.workspace import Workspace


@click.command("evaluate")
@click.argument("models", nargs=-1, metavar="MODEL[@VERSION]...", shell_complete=MODELS)
@click.option(
    "--against", multiple=True, metavar="REFERENCE", help="[default: every reference]",
    shell_complete=REFERENCES,
)  # fmt: skip
@click.option(
    "--variable",
    "variables",
    multiple=True,
    metavar="ID",
    help="[default: all shared]",
    shell_complete=VARIABLES,
)
@evaluation_options()
@click.option(
    "--baseline", "baselines", multiple=True, metavar="NAME",
    help="Also score climatology, persistence, 1lin, 2lin, 3km27, plumber (those three) or all. "
    "climatology=DATASET and persistence=DATASET make it from an atlas or an analysis.",
)  # fmt: skip
@click.option("--reference-floor", is_flag=True, help="Also score references against each other.")
@click.option("--suite", metavar="NAME|FILE", help="A set of these options. Those given here win.")
@click.option("--force", is_flag=True, help="Score again what is up to date.")
@machine_options
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@format_option
@with_workspace
def command(workspace: Workspace, models: tuple[str, ...], format: str, **options: Any) -> None:
    """Score models against references, and store the runs.

    \b
    strandline evaluate mymodel
    strandline evaluate mymodel@2 --against towers --period 2001/2010 --metric all
    strandline evaluate 'mymodel@*'
    strandline evaluate mymodel --baseline climatology --reference-floor
    """
    try:
        print_table(workspace.evaluate(*models, progress=sys.stderr.isatty(), **options), format)
    except EvaluationError as error:
        if error.done:
            print_table(error.done, format)
        raise
    view = "reference_floors" if options["reference_floor"] else "scores"
    view = "skill_scores" if options["baselines"] else view
    pair = (
        [f"compare {models[1]} {models[0]}"]
        if len(models) == 2 and "*" not in "".join(models)
        else []
    )
    suggest(*pair, "report", f'sql "from {view}"')

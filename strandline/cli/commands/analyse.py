from typing import Any

import click

from strandline.cli.completion import DATASETS
from strandline.cli.hints import suggest
from strandline.cli.options import evaluation_options, machine_options, with_workspace
from strandline.cli.output import format_option, print_table
from strandline.config.analyses import ALIGNING_OPTIONS, METHODS, Parameters
from strandline.workspace import Workspace

DEFAULTS = Parameters()
LISTED = "\n".join(f"  {method.id:<22} {method.summary}" for method in METHODS.values())


@click.command("analyse", epilog=f"\b\nMethods:\n{LISTED}")
@click.argument(
    "method", shell_complete=lambda _, __, typed: [m for m in METHODS if m.startswith(typed)]
)
@click.argument(
    "datasets", nargs=-1, metavar="DATASET[@VERSION][:VARIABLE]...", shell_complete=DATASETS
)
@click.option(
    "--variable", metavar="ID", help="For datasets that name none.  [default: the shared]"
)
@click.option("--alpha", type=float, help=f"The level of a test.  [default: {DEFAULTS.alpha}]")
@click.option("--bins", type=int, help=f"The bins of a histogram.  [default: {DEFAULTS.bins}]")
@click.option("--window", type=int, help=f"Steps in a rolling mean.  [default: {DEFAULTS.window}]")
@click.option(
    "--independent-steps",
    is_flag=True,
    default=None,
    help="Test as if there were no seasons and no autocorrelation.",
)
@evaluation_options(*ALIGNING_OPTIONS)
@click.option("--suite", metavar="NAME|FILE", help="Take datasets, variables and options from it.")
@machine_options
@format_option
@with_workspace
def command(
    workspace: Workspace, method: str, datasets: tuple[str, ...], format: str, **options: Any
) -> None:
    """Compute a statistic along time for each place, and store it.

    \b
    strandline analyse mann_kendall mymodel --variable gpp --step year
    strandline analyse correlation mymodel:gpp mymodel:precipitation
    """
    print_table(workspace.analyse(method, *datasets, **options), format)
    suggest('sql "from analysis_results"', "figure statistic -o map.png")

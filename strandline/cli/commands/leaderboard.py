from pathlib import Path
from typing import Any

import click

from strandline.cli.comparing import print_rows, selection_options, share
from strandline.cli.completion import METRICS, MODELS
from strandline.cli.hints import suggest
from strandline.cli.options import key_values, with_workspace
from strandline.cli.output import format_option, output_option
from strandline.common.names import label_of
from strandline.workspace import Workspace


def _weights(
    ctx: click.Context, option: click.Parameter, items: tuple[str, ...]
) -> dict[str, float]:
    pairs = key_values(ctx, option, items)
    return {
        name: click.FloatRange(0)(click.FLOAT(value, option), option)
        for name, value in pairs.items()
    }


@click.command("leaderboard")
@click.argument("models", metavar="[MODEL|GLOB]...", nargs=-1, shell_complete=MODELS)
@click.option(
    "--metric",
    default="rmse",
    show_default=True,
    metavar="ID",
    help="What to rank by.",
    shell_complete=METRICS,
)
@selection_options
@click.option("--suite", metavar="NAME|FILE", help="Take models and ranking weights from a suite.")
@click.option(
    "--weight", "weights", metavar="VARIABLE=W", multiple=True, callback=_weights,
    help="A variable's weight in the overall rank.  [default: 1]",
)  # fmt: skip
@click.option("--select", metavar="FROM/TO", help="Choose the best model on this period.")
@click.option("--test", metavar="FROM/TO", help="Rank again on this one, to test the choice.")
@click.option(
    "--min-share", type=click.FloatRange(0, 1), default=0.5, show_default=True,
    help="A run with less of the usual sample is listed as unranked.",
)  # fmt: skip
@click.option(
    "--max-lost", default="5%", show_default=True, metavar="SHARE", callback=share,
    help="A run that lacks more of it is ranked only if every whole run clearly beats it.",
)  # fmt: skip
@format_option
@output_option
@with_workspace
def command(
    workspace: Workspace,
    models: tuple[str, ...],
    format: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Rank models on their common sample, for each variable and overall.

    Models share a rank when no paired test tells them apart. The overall rank follows from the
    clear wins and losses, weighted by variable.

    \b
    strandline leaderboard
    strandline leaderboard 'net@*' --select 2001/2005 --test 2006/2010
    """
    rows = workspace.leaderboard(*models, **options)
    has_baselines = any(row["is_baseline"] for row in rows)
    hidden = ["reversal"] if has_baselines else ["reversal", "is_baseline"]
    if print_rows(rows, format, output, hidden):
        for variable, text in dict.fromkeys((row["variable"], row["reversal"]) for row in rows):
            if text:
                click.echo(f"The ranking for {variable} depends on the reference: {text}")
    first = [label_of(row["model"], row["version"]) for row in rows[:2]]
    if len(set(first)) == 2 and rows[0]["variable"] == rows[1]["variable"]:
        suggest(f"compare {' '.join(first)}", "report")
    else:
        suggest("report")

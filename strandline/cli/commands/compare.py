from collections import Counter
from pathlib import Path
from typing import Any

import click

from strandline.cli.comparing import print_brief, print_rows, selection_options
from strandline.cli.completion import METRICS, MODELS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, output_option
from strandline.common.notes import note
from strandline.workspace import Workspace

SHOWN_PARTS = 3


@click.command("compare")
@click.argument("a", shell_complete=MODELS)
@click.argument("b", shell_complete=MODELS)
@click.option(
    "--metric", "metrics", metavar="ID", multiple=True, shell_complete=METRICS,
    help="A metric, or 'all'.  [default: rmse, mae, bias, separation_km, r, kge, overall_score]",
)  # fmt: skip
@click.option(
    "--regions", default="latitude", show_default=True, metavar="SET",
    help="The region set by which to locate the change, such as koppen, igbp or basin.",
)  # fmt: skip
@selection_options
@format_option
@output_option
@with_workspace
def command(workspace: Workspace, format: str | None, output: Path | None, **options: Any) -> None:
    """Is model A really better than B? A scorecard of paired tests on their common sample.

    \b
    strandline compare mymodel@2 mymodel@1
    strandline compare mymodel other --metric kge --format csv
    """
    card = workspace.scorecard(**options)
    note(f"a is {card.a} and b is {card.b}. Verdicts speak of a; low to high is a 95% interval.")
    if not print_rows(card.rows, format, output, hidden=("run_a", "run_b", "p", "test", "unit")):
        return
    what = ("variable", "reference", "protocol", "layer")
    changed = {
        tuple(row[name] for name in what)
        for row in card.rows
        if row["verdict"] in ("better", "worse", "too short")
    }
    shown, seen = [], Counter[tuple[str, ...]]()
    for row in card.sources:
        key = tuple(row[name] for name in (*what, "split"))
        seen[key] += 1
        if key[:-1] in changed and seen[key] <= SHOWN_PARTS:
            shares = {name: f"{row[name]:.0%}" for name in ("share_of_change", "share_of_sample")}
            shown.append(row | shares)
    if shown:
        click.echo("\nWhere the change in mean squared error comes from:")
        print_brief(shown)
    suggest(f"report --compare {options['a']} {options['b']}")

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
WHAT = ("variable", "reference", "protocol", "layer")


def _print_accounts(accounts: list[dict[str, Any]], changed: set[tuple[str, ...]]) -> None:
    """The kinds of error of what has `changed`, and then each budget."""
    kinds: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in accounts:
        key = tuple(row[name] for name in WHAT)
        if not row["account"].endswith("budget") and key in changed:
            own = kinds.setdefault(key, {name: row[name] for name in WHAT} | {"mse_change": 0})
            own["mse_change"] += row["change"]
            own[row["term"]] = f"{round(100 * row['share'])}%"
    if kinds:
        click.echo("\nHow the change in mean squared error is shared among kinds of error:")
        print_brief([*kinds.values()])
    terms = [
        {"budget": row["account"].removesuffix(" budget")}
        | {name: row[name] for name in ("term", "reference", "unit")}
        | {"bias_a": row["a"], "bias_b": row["b"], "change": row["change"]}
        | {"share": f"{round(100 * row['share']):+}%"}
        for row in accounts
        if row["account"].endswith("budget")
    ]
    if terms:
        click.echo("\nHow the change is shared among budget terms. This is accounting, not cause:")
        print_brief(terms)
    for row in (row for row in accounts if row["note"]):
        click.echo(f"{row['account'].capitalize()}: {row['note']}")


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
    changed = {
        tuple(row[name] for name in WHAT)
        for row in card.rows
        if row["verdict"] in ("better", "worse", "too short")
    }
    shown, seen = [], Counter[tuple[str, ...]]()
    for row in card.sources:
        key = tuple(row[name] for name in (*WHAT, "split"))
        seen[key] += 1
        if key[:-1] in changed and seen[key] <= SHOWN_PARTS:
            shares = {name: f"{row[name]:.0%}" for name in ("share_of_change", "share_of_sample")}
            shown.append(row | shares)
    if shown:
        click.echo("\nWhere the change in mean squared error comes from:")
        print_brief(shown)
    _print_accounts(card.accounts, changed)
    suggest(f"report --compare {options['a']} {options['b']}")

import json
from collections.abc import Mapping
from typing import Any

import click

from strandline.cli.completion import DATASETS
from strandline.cli.hints import suggest, suggest_for_catalog
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, print_table
from strandline.common.errors import StrandlineError, unknown
from strandline.workspace import Workspace


@click.command("show")
@click.argument("name", metavar="NAME[@VERSION]|RUN", shell_complete=DATASETS)
@format_option
@with_workspace
def command(workspace: Workspace, name: str, format: str | None) -> None:
    """Describe a dataset, or a run by the start of its id.

    \b
    strandline show towers
    """
    datasets = workspace.datasets()
    known = {row["name"] for row in datasets}
    if name.partition("@")[0] not in known:
        try:
            run = workspace.describe_run(name)
        except StrandlineError as not_a_run:
            raise StrandlineError(f"{unknown('dataset', name, known)} {not_a_run}") from None
        _show_run(run, format)
        suggest(f"sql \"from score_history where run_id = '{run['run_id']}'\"")
        return
    if format not in (None, "table"):
        print_table(workspace.show(name), format)
        return
    click.echo(workspace.describe_dataset(name))
    suggest_for_catalog(datasets, name)


def _show_run(run: Mapping[str, Any], format: str | None) -> None:
    tables = {key: value for key, value in run.items() if isinstance(value, list)}
    facts = {key: value for key, value in run.items() if key not in tables}
    if format == "json":
        click.echo(json.dumps([run], default=str))
    elif format not in (None, "table"):
        print_table([facts], format)
    else:
        click.echo("\n".join(f"{key}: {value}" for key, value in facts.items()))
        for key, rows in tables.items():
            click.echo(f"\n{key}:")
            print_table(rows, format)

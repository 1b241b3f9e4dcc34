from collections.abc import Callable
from typing import Any

import click

from strandline.cli.completion import MODELS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace, workspace_option
from strandline.cli.output import format_option, print_table
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.workspace import Workspace


@click.group("runs")
@workspace_option
def command() -> None:
    """List, remove, prune and verify stored runs; rebuild or upgrade the warehouse.

    \b
    strandline runs list --model mymodel
    strandline runs prune --superseded
    """


def conditions(function: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option("--superseded", is_flag=True, help="Only runs that are not the latest."),
        click.option("--before", type=click.DateTime(["%Y-%m-%d", "%Y-%m-%dT%H:%M"]),
                     metavar="DATE", help="Only runs made before this, UTC."),
        click.option("--model", "models", metavar="NAME[@VERSION]", multiple=True,
                     help="Only this model or glob. A bare name means all its versions.",
                     shell_complete=MODELS),
    ):  # fmt: skip
        function = option(function)
    return function


dry_run_option = click.option("--dry-run", is_flag=True, help="Only show what would go.")


def _print_freed(freed: dict[str, int], format: str | None, done: str, dry_run: bool) -> None:
    print_table([{"run_id": run_id, "bytes": size} for run_id, size in freed.items()], format)
    megabytes = sum(freed.values()) / 1e6
    note(f"Runs {'that would be ' if dry_run else ''}{done}: {len(freed)} ({megabytes:.1f} MB).")
    suggest("runs list")


@command.command("list")
@conditions
@format_option
@with_workspace
def list_runs(workspace: Workspace, format: str | None, **which: Any) -> None:
    """List stored runs, oldest first.

    \b
    strandline runs list --model 'mymodel@1*'
    """
    rows = workspace.runs(**which)
    print_table(rows, format)
    suggest(f"show {rows[-1]['run_id']}" if rows else "list")


@command.command("remove")
@click.argument("run_ids", metavar="[RUN]...", nargs=-1)
@conditions
@dry_run_option
@format_option
@with_workspace
def remove(
    workspace: Workspace, run_ids: tuple[str, ...], format: str | None, **which: Any
) -> None:
    """Delete runs for good. A run that one of them superseded becomes the latest again.

    \b
    strandline runs remove --model mymodel@1 --dry-run
    """
    _print_freed(workspace.remove_runs(*run_ids, **which), format, "removed", which["dry_run"])


@command.command("prune")
@click.argument("run_ids", metavar="[RUN]...", nargs=-1)
@conditions
@dry_run_option
@format_option
@with_workspace
def prune(workspace: Workspace, run_ids: tuple[str, ...], format: str | None, **which: Any) -> None:
    """Drop the rows for cells. Scores, stations and the sums that comparisons need stay.

    \b
    strandline runs prune --before 2026-01-01
    """
    _print_freed(workspace.prune_runs(*run_ids, **which), format, "pruned", which["dry_run"])


@command.command("verify")
@format_option
@with_workspace
def verify(workspace: Workspace, format: str | None) -> None:
    """Check every stored file against its checksum. The exit is 2 if one is damaged.

    \b
    strandline runs verify
    """
    damaged = workspace.verify()
    print_table(damaged, format)
    if damaged:
        raise StrandlineError(
            f"Damaged files under {workspace.path / 'runs'}: {len(damaged)}. Restore them from a "
            f"backup, or remove their runs: strandline runs remove {damaged[0]['run_id']}"
        )
    note("Every stored file matches its checksum.")
    suggest("runs list")


@command.command("rebuild")
@with_workspace
def rebuild(workspace: Workspace) -> None:
    """Write warehouse.duckdb again, with this release's views and your plug-ins' metrics.

    \b
    strandline runs rebuild
    """
    workspace.rebuild()
    note(f"Wrote {workspace.path / 'warehouse.duckdb'}")
    suggest('sql "show tables"')


@command.command("upgrade")
@with_workspace
def upgrade(workspace: Workspace) -> None:
    """Bring the stored format up to date.

    \b
    strandline runs upgrade
    """
    before, after = workspace.upgrade()
    note(f"The format is {after}" + (f", from {before}." if before != after else ", as it was."))
    suggest("runs verify")

import shlex
from pathlib import Path

import click

from strandline.catalog.ingest_options import ROLES
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, print_table
from strandline.common.errors import PartialFailure
from strandline.workspace import Workspace


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--name", metavar="NAME", help="The name of the suite.  [default: the setup's own]")
@click.option(
    "--role",
    type=click.Choice(ROLES),
    default="reference",
    show_default=True,
    help="The role of Intake sources whose metadata gives none.",
)
@click.option(
    "--references",
    type=click.Path(dir_okay=False, path_type=Path),
    help="OpenBench's reference_catalog.yaml.  [default: the one under ~/.openbench]",
)
@click.option("--replace", is_flag=True, help="Replace datasets and a suite of the same names.")
@format_option
@with_workspace
def command(
    workspace: Workspace,
    path: Path,
    name: str | None,
    role: str,
    references: Path | None,
    replace: bool,
    format: str | None,
) -> None:
    """Bring along an OpenBench, ILAMB or Intake setup.

    PATH is an OpenBench configuration (current YAML, or the main file of the older JSON, YAML or
    namelist tree), ILAMB's .cfg, YAML or data folder, or an Intake catalog. Its datasets are
    ingested, its settings become a suite, and what has no counterpart is listed. Nothing in it is
    run.

    \b
    strandline import openbench.yaml --name case
    strandline evaluate --suite case
    """
    try:
        rows = workspace.import_setup(
            path, name=name, role=role, references=references, replace=replace
        )
    except PartialFailure as error:
        print_table(error.done, format)
        raise
    print_table(rows, format)
    (suite,) = (row["item"] for row in rows if row["status"] == "suite")
    suggest(f"evaluate --suite {shlex.quote(suite)}")

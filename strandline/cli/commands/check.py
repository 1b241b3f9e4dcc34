from pathlib import Path
from typing import Any

import click

from strandline.cli.comparing import selection_options, share
from strandline.cli.completion import MODELS
from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, print_table
from strandline.common.atomic import staged
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.workspace import Workspace

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("check")
@click.argument("model", shell_complete=MODELS)
@click.option(
    "--baseline", metavar="OTHER", help="The model to hold it against.", shell_complete=MODELS
)
@click.option(
    "--newest", type=click.IntRange(min=1), metavar="N",
    help="Or hold its newest N starts against its own earlier ones.",
)  # fmt: skip
@click.option(
    "--false-alarms", default="1%", show_default=True, metavar="SHARE", callback=share,
    help="With --newest, the share of checks that may fail by chance.",
)  # fmt: skip
@click.option(
    "--tolerance", default="1%", show_default=True, metavar="SHARE", callback=share,
    help="The worsening that is allowed, of the baseline's rmse.",
)  # fmt: skip
@click.option(
    "--max-lost", default="0%", show_default=True, metavar="SHARE", callback=share,
    help="The loss of coverage that is allowed, of the baseline's pairs.",
)  # fmt: skip
@click.option(
    "--max-unclear", default="10%", show_default=True, metavar="SHARE", callback=share,
    help="The growth of a variable's rmse that may pass when the test cannot tell.",
)  # fmt: skip
@selection_options
@click.option("--markdown", type=FILE, help="Also write a summary for a pull request.")
@click.option("--junit", type=FILE, help="Also write JUnit XML.")
@format_option
@with_workspace
def command(
    workspace: Workspace,
    markdown: Path | None,
    junit: Path | None,
    format: str | None,
    **options: Any,
) -> None:
    """Exit 1 if MODEL is clearly worse than the baseline, or has lost coverage or a variable.

    With --newest, exit 1 if its newest starts are unusually bad for it.
    The exit is 2 if nothing failed but something could not be compared or told.

    \b
    strandline check mymodel@2 --baseline mymodel@1 --markdown check.md --junit check.xml
    strandline check mysystem --newest 1
    """
    check = workspace.check(**options)
    for path, text in ((markdown, check.markdown), (junit, check.junit)):
        if path is not None:
            with staged(path) as draft:
                draft.write_text(text(), encoding="utf-8")
    for_a_reader = format in (None, "table")  # who finds the count of the rest in the summary
    shown = [one for one in check.findings if one.status != "passed" or not for_a_reader]
    if shown:
        print_table([finding._asdict() for finding in shown], format)
    pair = options["baseline"] and f"{options['model']} {options['baseline']}"
    if check.having("failed"):
        note(check.summary())
        suggest(f"compare {pair}" if pair else "figure start_error")
        raise SystemExit(1)
    if not check.passed:
        raise StrandlineError(f"{check.summary()}. {check.having('undecided')[0].detail}")
    note(check.summary())
    if pair:
        suggest(f"report --compare {pair}")

import io
import sys
from pathlib import Path

import click

from strandline.cli.hints import suggest
from strandline.cli.options import with_workspace
from strandline.cli.output import format_option, output_option, print_table
from strandline.common.text import as_text
from strandline.workspace import Workspace


@click.command("sql")
@click.argument("query", default="-")
@format_option
@output_option
@with_workspace
def command(workspace: Workspace, query: str, format: str | None, output: Path | None) -> None:
    """Query the warehouse. Without QUERY, or with -, it is read from standard input.

    \b
    strandline sql "select model, variable, value from scores where metric = 'rmse'"
    strandline sql "show tables"
    strandline sql -o cells.parquet < cells.sql
    """
    if query == "-":
        if sys.stdin.isatty():
            raise click.UsageError('Give a query, such as "show tables", or pipe one in.')
        query = as_text(io.BytesIO(sys.stdin.buffer.read())).read()
    if output is None:
        print_table(workspace.sql_arrow(query), format)
    else:
        workspace.export_query(query, output, format)
    if sys.stdout.isatty():  # scripts ask many queries
        suggest('sql "show tables"', 'sql "describe scores"')

"""What `compare` found."""

from functools import partial
from pathlib import Path

from strandline.warehouse.comparison.tables import SAVED
from strandline.warehouse.connections import write_empty
from strandline.warehouse.sql_text import read_parquet
from strandline.warehouse.views import SqlView


def _install(table: str, workspace: Path) -> None:
    write_empty({workspace / "comparisons" / f".schema.{table}.parquet": SAVED[table]})


def _saved(name: str, table: str, comment: str) -> SqlView:
    files = read_parquet(f"workspace_glob('comparisons/*.{table}.parquet')", SAVED[table])
    comments = {column.name: column.comment for column in SAVED[table].columns}
    return SqlView(name, comment, f"FROM {files}", comments, install=partial(_install, table))


VIEWS = (
    _saved("comparisons", "card", "The rows of every scorecard that compare has made"),
    _saved(
        "comparison_sources",
        "sources",
        "The regions, seasons and stations that carry most of each comparison's change",
    ),
    _saved(
        "comparison_accounts",
        "accounts",
        "How each comparison's change is shared among kinds of error, and the terms of budgets",
    ),
)

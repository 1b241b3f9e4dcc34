"""The views and macros. Every module of this package lists its own in `VIEWS`.

They are written over `stored_<table>`, which holds that table's rows for every run ever.
Such a module is imported for each query, so it imports nothing heavy.
"""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from strandline.warehouse.sql_text import read_every_run
from strandline.warehouse.storage.index import INDEXED

RUN_KEY = "run_id, model, version, reference, variable, unit, protocol"


@dataclass(frozen=True)
class SqlView:
    """`sql` is a query, or a function that builds it when it is first needed.

    `columns` comments on those that the stored schema and the metrics do not describe.
    With `parameters`, such as "name, wanted := 'rmse'", it is a table macro. A view of other files
    finds them with `workspace_glob('folder/*.parquet')`, and `install` writes what it needs to
    find there when a workspace is created or rebuilt.
    """

    name: str
    comment: str
    sql: str | Callable[[], str]
    columns: Mapping[str, str | None] = field(default_factory=dict)
    parameters: str | None = None
    install: Callable[[Path], None] | None = None

    def query(self) -> str:
        return self.sql if isinstance(self.sql, str) else self.sql()


@cache
def all_views() -> dict[str, SqlView]:
    modules = [
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    return {view.name: view for module in modules for view in module.VIEWS}


def with_runs(table: str, which: str = "true") -> str:
    """A relation of a stored table's rows, with the columns of the runs that `which` chooses.

    Joining by the file's name lets a filter on runs skip the others' files.
    """
    if table in INDEXED:
        return f"stored_{table} JOIN (FROM runs WHERE {which}) runs USING (run_id)"
    return f"""
        {read_every_run(table, ", filename = true")} stored JOIN (
            SELECT runs.*, file AS filename
            FROM glob(workspace_glob('runs/*/{table}.parquet'))
            JOIN runs ON run_id = parse_filename(parse_dirpath(file)) WHERE {which}
        ) runs USING (run_id, filename)"""


def of_latest(table: str, columns: str, where: str = "true") -> str:
    """A query of a stored table's rows for the latest runs, led by the run's key."""
    return f"SELECT {RUN_KEY}, {columns} FROM {with_runs(table, 'is_latest')} WHERE ({where})"

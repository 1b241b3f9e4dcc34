"""Put names and values into SQL text, so that they stay names and values."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from sqlalchemy import Table

from strandline.common.columns import type_name
from strandline.common.schema import TABLES


def literal(text: object) -> str:
    return "NULL" if text is None else "'" + str(text).replace("'", "''") + "'"


def literals(texts: Iterable[object]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def words(sql: str) -> set[str]:
    """The names that a query may use, less the columns that `read_parquet` is told of."""
    return set(re.findall(r"\w+", re.sub(r"schema = MAP \{.*?\}\}", "", sql).lower()))


def exact_pattern(path: Path) -> str:
    """DuckDB takes every path for a glob. This one matches `path` alone."""
    return re.sub(r"[\[*?]", r"[\g<0>]", path.as_posix())


def read_parquet(patterns: str, table: Table | None = None, options: str = "") -> str:
    """Read the files that an SQL expression names, with the columns and types of `table`."""
    declared = "" if table is None else _declared(table)
    return f"read_parquet({patterns}, hive_partitioning = false{declared}{options})"


@cache
def _declared(table: Table) -> str:
    """A file from before a column was declared gives NULL for it."""
    columns = (
        f"'{c.name}': {{name: '{c.name}', type: '{type_name(c)}', default_value: NULL}}"
        for c in table.columns
    )
    return f", schema = MAP {{{', '.join(columns)}}}"


def read_files(paths: Iterable[Path], table: Table, options: str = "") -> str:
    return read_parquet(literals(map(exact_pattern, paths)), table, options)


def usual_size(table: str) -> str:
    """DuckDB sizes a scan by its first file, the empty one, and would then join the wrong way."""
    rows = {"run": 10**3, "scores": 10**5}.get(table, 10**7)
    return f", explicit_cardinality = {rows}"


def read_every_run(table: str, options: str = "") -> str:
    files = f"workspace_glob('runs/*/{table}.parquet')"
    return read_parquet(files, TABLES[table], usual_size(table) + options)

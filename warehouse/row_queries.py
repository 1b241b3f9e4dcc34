"""Ask SQL of rows of statistics that lie in memory, and get arrays back.

Planning such a query takes DuckDB longer than running it on thousands of rows. It keeps a plan
only if that reads no table, so a few rows are given as the parameters of a prepared statement.
"""

import json
import os
import re
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from strandline.common import mapped_pages
from strandline.common.columns import type_name
from strandline.common.schema import TABLES
from strandline.metrics import Metric
from strandline.warehouse.aggregate import in_stages
from strandline.warehouse.connections import shared_cursor
from strandline.warehouse.spread import Floats
from strandline.warehouse.sql_text import identifier

FEW = 250  # rows, which are quicker to spell out than to plan a query for
_BATCH = 16_384  # rows
_TERM = re.compile(r"map_extract\(extra, '(\w+)'\)\[1\]|extra\['(\w+)'\]")
_TYPES = {c.name: type_name(c) for table in ("points", "steps") for c in TABLES[table].c}
_NUMBERS = {name for name, kind in _TYPES.items() if kind in ("DOUBLE", "INTEGER", "BIGINT")}


def term_column(key: str) -> str:
    """The column that stands for one key of the map `extra`, as DuckDB is slow with maps."""
    return f"extra.{key}"


class RowQuery:
    """The SQL expressions `values` over `rows`, a relation that is made from the table `given`.

    `inputs` are the columns of `given` that it reads: stored numbers, `term_column`s, and `keys`.
    """

    def __init__(self, values: Sequence[str], rows: str, keys: Sequence[str] = ()) -> None:
        named = ", ".join(f"({value})::DOUBLE AS c{index}" for index, value in enumerate(values))
        query = f"SELECT {named} FROM {rows}"
        terms = {term_column(one or other) for one, other in _TERM.findall(query)}
        stored = _NUMBERS.intersection(re.findall(r"\w+", _TERM.sub("", query).lower()))
        self.inputs = (*sorted(stored | terms), *keys)
        self._query = _TERM.sub(lambda term: identifier(term_column(term[1] or term[2])), query)
        types = _TYPES | dict.fromkeys(keys, "INTEGER")
        self._types = tuple(types.get(name, "DOUBLE") for name in self.inputs)
        self._width = len(values)

    def __call__(self, given: pa.Table, threads: int, out: Floats | None = None) -> Floats:
        """[value, row], with NaN for NULL. A column that `given` lacks is NULL.

        `out` is room that a large result may be written to, if its shape is known beforehand.
        """
        names = set(given.column_names).intersection(self.inputs)
        known = {name: given[name] for name in names if given[name].null_count < len(given)}
        if len(given) <= FEW:
            return self._of_few(known, len(given), threads)
        typed = (
            f"{identifier(name) if name in known else 'NULL'}::{kind} AS {identifier(name)}"
            for name, kind in zip(self.inputs, self._types, strict=True)
        )
        query = f"WITH given AS (SELECT {', '.join(['0', *typed])} FROM held) {self._query}"
        with shared_cursor(threads) as connection:
            connection.register("held", given.select(sorted(known) or [0]))
            batches, done = connection.sql(query).to_arrow_reader(_BATCH), 0
            if out is None:
                batches = list(batches)
                out = np.empty((self._width, sum(map(len, batches))))
            for batch in batches:
                for row, column in zip(out, batch.columns, strict=True):
                    row[done : done + len(batch)] = as_numbers(column)
                done += len(batch)
        mapped_pages.release()
        return out

    def _of_few(self, known: Mapping[str, pa.ChunkedArray], size: int, threads: int) -> Floats:
        lists = (f"'{json.dumps(known[n].to_pylist() if n in known else [])}'" for n in self.inputs)
        connection, lock = _prepared(self._query, self.inputs, self._types, threads, os.getpid())
        with lock:
            rows = connection.execute(f"EXECUTE few({', '.join([str(size), *lists])})").fetchall()
        return np.array(rows, float).reshape(-1, self._width).T.copy()


@lru_cache(64)
def _prepared(
    query: str, inputs: tuple[str, ...], types: tuple[str, ...], threads: int, process: int
) -> tuple[DuckDBPyConnection, threading.Lock]:
    """A connection with the statement `few`. A forked process needs its own.

    The first parameter is the number of rows, to which `unnest` pads the lists with NULL.
    """
    columns = ["unnest(range($1::INTEGER))"] + [
        f"unnest(${number}::VARCHAR::DOUBLE[])::{kind} AS {identifier(name)}"
        for number, (name, kind) in enumerate(zip(inputs, types, strict=True), 2)
    ]
    connection = shared_cursor(threads)
    connection.execute(f"PREPARE few AS WITH given AS (SELECT {', '.join(columns)}) {query}")
    return connection, threading.Lock()


@lru_cache(64)
def metrics_query(metrics: tuple[Metric, ...]) -> RowQuery:
    """These metrics of each row."""
    rows, values = in_stages("given", metrics)
    return RowQuery(values, rows)


def as_numbers(column: pa.Array) -> Floats:
    """Doubles, with NaN for NULL. Arrow's own `to_numpy` imports pandas."""
    if column.null_count == len(column):
        return np.full(len(column), np.nan)
    (valid, data), first, end = column.buffers(), column.offset, column.offset + len(column)
    values = np.frombuffer(data, np.float64, end)[first:]
    if not column.null_count:
        return values
    known = np.unpackbits(np.frombuffer(valid, np.uint8), count=end, bitorder="little")[first:]
    return np.where(known.view(bool), values, np.nan)


def as_column(values: NDArray[Any]) -> pa.Array:
    """The inverse of `as_numbers`, for numbers of any type."""
    values = np.ascontiguousarray(values)
    valid = pa.py_buffer(np.packbits(~np.isnan(values), bitorder="little"))
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [valid, pa.py_buffer(values)])


def as_table(columns: Mapping[str, NDArray[Any]]) -> pa.Table:
    return pa.Table.from_arrays([as_column(own) for own in columns.values()], list(columns))

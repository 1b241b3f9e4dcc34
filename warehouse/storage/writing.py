"""Write one run as a folder of Parquet files, which appears whole or not at all."""

import os
import secrets
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from strandline.common import mapped_pages
from strandline.common.atomic import staged
from strandline.common.columns import type_name
from strandline.common.schema import TABLES, Run
from strandline.warehouse.connections import shared_cursor
from strandline.warehouse.scoring import derive_scores, scored_table
from strandline.warehouse.storage.arrow_types import arrow_schema
from strandline.warehouse.storage.checksums import checksum, write_checksums
from strandline.warehouse.storage.layout import CHECKSUMS, Layout

ROW_GROUP = 1 << 19
_PAGE = 1 << 16  # rows
_WRITERS = 2  # the largest tables, "points" and "seasons", are written side by side


def write_run(layout: Layout, run: Run, threads: int) -> str:
    created_at = datetime.now(UTC)
    run_id = f"{created_at:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
    header = _header_table({**run.header, "run_id": run_id, "created_at": created_at}, threads)
    identity = header["run_id"].combine_chunks()
    tables = {name: _complete(name, table, identity) for name, table in run.tables.items()}
    with staged(layout.runs / run_id, layout.staging, durable=True) as draft:
        draft.mkdir()
        with ThreadPoolExecutor(_WRITERS) as writers:
            written = _start_writing(writers, {"run": header, **tables}, draft)
            scores = _with_scores(run, tables, identity, threads)["scores"]
            written |= _start_writing(writers, {"scores": scores}, draft)
            checksums = {name: done.result() for name, done in written.items()}
        write_checksums(draft / CHECKSUMS, checksums)
    return run_id


def unstored(run: Run, threads: int) -> dict[str, pa.Table]:
    """The run's "points", "steps" and "scores" as they would be stored, with an empty id."""
    identity = pa.array([""])
    tables = {
        name: _complete(name, run.tables[name], identity)
        for name in {"points", "steps"} & run.tables.keys()
    }
    return _with_scores(run, tables, identity, threads)


def _with_scores(
    run: Run, tables: dict[str, pa.Table], identity: pa.Array, threads: int
) -> dict[str, pa.Table]:
    """A run with no pairs gets an empty table to derive them from."""
    if (scored := scored_table(run.header)) not in tables:
        tables = tables | {scored: _complete(scored, pa.Table.from_arrays([], []), identity)}
    scores = _complete("scores", derive_scores(run.header, tables, threads), identity)
    return tables | {"scores": scores}


def _start_writing(
    writers: ThreadPoolExecutor, tables: Mapping[str, pa.Table], folder: Path
) -> dict[str, Future[str]]:
    """Each file's checksum, once it is written."""
    paths = {folder / f"{name}.parquet": table for name, table in tables.items() if len(table)}
    return {path.name: writers.submit(_write_parquet, table, path) for path, table in paths.items()}


def _header_table(header: Mapping[str, Any], threads: int) -> pa.Table:
    """DuckDB builds the row, because Arrow's own converter imports pandas."""
    _refuse_unknown("run", list(header))
    header = {"version": "", "reference_version": "", "is_forecast": False, **header}
    items: list[str] = []
    parameters: list[Any] = []
    for column in TABLES["run"].columns:
        name, kind, value = column.name, type_name(column), header.get(column.name)
        if isinstance(value, Mapping):
            items.append(f"MAP(?::VARCHAR[], ?::VARCHAR[]) AS {name}")
            parameters += [list(value), [None if v is None else str(v) for v in value.values()]]
            continue
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC).replace(tzinfo=None)
        elif isinstance(value, np.datetime64):
            value = value.astype("datetime64[us]").item()
        items.append(f"?::{kind} AS {name}")
        parameters.append(value)
    with shared_cursor(threads) as connection:
        return connection.sql(f"SELECT {', '.join(items)}", params=parameters).to_arrow_table()


def _refuse_unknown(name: str, given: list[str]) -> None:
    if extra := set(given) - set(TABLES[name].columns.keys()):
        raise ValueError(f"The table {name!r} has no column {sorted(extra)}")


def _complete(name: str, table: pa.Table, run_id: pa.Array) -> pa.Table:
    """Give a table all the schema's columns. float32 and dictionaries stay as they are."""
    _refuse_unknown(name, table.column_names)
    codes = pa.Array.from_buffers(pa.int8(), ROW_GROUP, [None, pa.py_buffer(bytes(ROW_GROUP))])
    columns = {
        "run_id": _repeated(pa.DictionaryArray.from_arrays(codes, run_id, safe=False), len(table))
    }
    for column in list(arrow_schema(TABLES[name].columns))[1:]:
        wanted = column.type
        given = table[column.name] if column.name in table.column_names else None
        if given is None or given.null_count == len(table):
            given = _repeated(pa.nulls(min(len(table), ROW_GROUP), wanted), len(table))
        compact = (wanted == pa.float64() and given.type == pa.float32()) or (
            wanted == pa.string() and pa.types.is_dictionary(given.type)
        )
        columns[column.name] = given if compact or given.type == wanted else given.cast(wanted)
    return pa.Table.from_arrays(list(columns.values()), names=list(columns))


def _repeated(block: pa.Array, rows: int) -> pa.ChunkedArray:
    """A constant column that takes the memory of one block."""
    return pa.chunked_array(
        [block[: rows - done] for done in range(0, rows, ROW_GROUP)], block.type
    )


def _write_parquet(table: pa.Table, path: Path) -> str:
    """Returns the file's checksum."""
    floats = [field.name for field in table.schema if pa.types.is_floating(field.type)]
    if len(table) > _PAGE // 8:  # a column that cannot hold NULL is written twice as fast
        fields = [field.with_nullable(table[field.name].null_count > 0) for field in table.schema]
        table = pa.Table.from_arrays(table.columns, schema=pa.schema(fields))
    settings = {
        "compression": "lz4",
        "use_dictionary": [name for name in table.column_names if name not in (*floats, "n")],
        "use_byte_stream_split": floats,
        "write_statistics": ["run_id"],
        "store_schema": False,
        "write_batch_size": _PAGE,
        "max_rows_per_page": _PAGE,
    }
    with path.open("wb") as file:
        with pq.ParquetWriter(file, table.schema, **settings) as writer:
            for first in range(0, len(table), ROW_GROUP):
                writer.write_table(table[first : first + ROW_GROUP])
                mapped_pages.release()
        if len(table) > ROW_GROUP // 4:  # now, while the scores are still being derived
            file.flush()
            os.fsync(file.fileno())
    return checksum(path)

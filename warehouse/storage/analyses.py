"""Store each analysis as a folder of Parquet under analyses/, which appears whole or not at all."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strandline.common import schema
from strandline.common.atomic import staged
from strandline.common.columns import (
    DOUBLE,
    TIMESTAMP,
    VARCHAR,
    column,
    declare,
)
from strandline.common.version import VERSION
from strandline.warehouse.aggregate import weighted_mean
from strandline.warehouse.connections import write_empty
from strandline.warehouse.sql_text import read_files

if TYPE_CHECKING:
    import pyarrow as pa
    from sqlalchemy import Column

    from strandline.warehouse.storage.store import Warehouse


def _of(table: str, *names: str) -> list[Column[Any]]:
    """Columns that mean the same as in a run's table."""
    return [schema.TABLES[table].c[name] for name in names]


ID = column("analysis_id", VARCHAR, "The analysis: one method on some datasets")
TABLES = declare(
    analysis=(
        ID,
        column("method", VARCHAR, "The method of `strandline analyse`"),
        column("datasets", VARCHAR, "Its inputs in order, each as NAME[@VERSION]:VARIABLE"),
        column("units", VARCHAR, "Their units, in the same order"),
        column("kind", VARCHAR, "Its places: grid or stations"),
        *_of("run", "step", "grid"),
        column("period_start", TIMESTAMP, "Start of the first common step"),
        column("period_end", TIMESTAMP, "End of the last common step, excluded"),
        column("parameters", VARCHAR, "Its parameters and changed options, as JSON"),
        column("created_at", TIMESTAMP, "When it was stored, UTC"),
        *_of("run", "software_version"),
    ),
    results=(
        ID,
        column("statistic", VARCHAR, "Which of the method's outputs this is"),
        column("term", VARCHAR, "The dataset, or pair of them, that it describes; else NULL"),
        *_of("points", "station", "lat", "lon", "height", "width"),
        column("time", TIMESTAMP, "For a series, the start of the step, UTC; else NULL"),
        column("value", DOUBLE, "NULL where it is undefined; a series omits such steps"),
    ),
)


def install(root: Path) -> None:
    folder = root / "analyses" / ".schema"
    write_empty({folder / f"{name}.parquet": table for name, table in TABLES.items()})


def commit(warehouse: Warehouse, header: Mapping[str, Any], results: Iterable[pa.Table]) -> str:
    """Write the results as they come, so that a long series need not fit in memory."""
    import pyarrow as pa

    warehouse.create()
    now = datetime.now(UTC).replace(tzinfo=None)
    analysis_id = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
    row = pa.Table.from_pylist([{**header, "created_at": now, "software_version": VERSION}])
    with staged(_folder(warehouse, analysis_id), warehouse.layout.staging, durable=True) as draft:
        draft.mkdir()
        _write(draft, "results", analysis_id, results)
        _write(draft, "analysis", analysis_id, [row])
    return analysis_id


def _folder(warehouse: Warehouse, analysis_id: str) -> Path:
    return warehouse.layout.root / "analyses" / analysis_id


def _write(folder: Path, table: str, analysis_id: str, parts: Iterable[pa.Table]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from strandline.warehouse.storage.arrow_types import arrow_schema

    fields = arrow_schema(TABLES[table].columns)
    repetitive = [name for name in fields.names if name != "value"]
    with (
        (folder / f"{table}.parquet").open("wb") as file,
        pq.ParquetWriter(file, fields, compression="lz4", use_dictionary=repetitive) as writer,
    ):
        for part in parts:
            given = dict(zip(part.column_names, part.columns, strict=True))
            given[ID.name] = pa.repeat(analysis_id, len(part))
            columns = [given.get(f.name, pa.nulls(len(part), f.type)) for f in fields]
            writer.write_table(pa.table(columns, fields.names).cast(fields))


def summary(warehouse: Warehouse, analysis_id: str) -> list[dict[str, Any]]:
    """The count, mean and range of each statistic's defined values. Cells weigh by area."""
    area = "cos(radians(lat)) * height * width"
    mean = weighted_mean("value", f"CASE WHEN isfinite({area}) THEN {area} ELSE 1 END")
    return warehouse.rows(f"""
        SELECT statistic, term, count(value) AS n, {mean} AS mean, min(value) AS min,
            max(value) AS max, analysis_id
        FROM {read_files([_folder(warehouse, analysis_id) / "results.parquet"], TABLES["results"])}
        GROUP BY ALL ORDER BY min(file_row_number)""")

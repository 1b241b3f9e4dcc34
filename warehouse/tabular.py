"""Write a table as aligned text, CSV, JSON or Parquet."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, time
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO, TypeAlias

from strandline.common.atomic import staged

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from sqlalchemy import Column

Tabular: TypeAlias = "pa.Table | pd.DataFrame | Sequence[Mapping[str, Any]]"
FORMATS = ("table", "csv", "json", "parquet")
# A spreadsheet runs a cell that starts like this, unless it is only a signed number.
FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")
NESTED = (dict, list, tuple)
BATCH = 20_000  # rows that are written at once
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def as_arrow(table: Tabular) -> pa.Table:
    import pyarrow as pa

    if isinstance(table, pa.Table):
        return table
    if isinstance(table, Sequence):
        return pa.Table.from_pylist(list(table))
    return pa.Table.from_pandas(table, preserve_index=False)


def typed_table(rows: Sequence[Mapping[str, Any]], columns: Iterable[Column[Any]]) -> pa.Table:
    import pyarrow as pa

    from strandline.warehouse.storage.arrow_types import arrow_schema

    return pa.Table.from_pylist(list(rows), arrow_schema(columns))


def without_decimals(table: pa.Table) -> pa.Table:
    """DuckDB gives a sum of integers as a decimal, which pandas and JSON take for an object."""
    import pyarrow as pa

    for index, field in enumerate(table.schema):
        if pa.types.is_decimal(field.type):
            # By way of text, which rounds correctly.
            plain = table.column(index).cast(pa.string()).cast(pa.float64())
            if field.type.scale == 0:
                with suppress(pa.ArrowInvalid):
                    plain = table.column(index).cast(pa.int64())
            table = table.set_column(index, field.name, plain)
    return table


def as_frame(table: Tabular) -> pd.DataFrame:
    return as_arrow(table).to_pandas(maps_as_pydicts="lossy")


def write_table(table: Tabular, format: str, file: BinaryIO) -> None:
    if format == "parquet":
        import pyarrow.parquet as pq

        pq.write_table(as_arrow(table), file, compression="zstd")
        return
    table = table if isinstance(table, Sequence) else as_arrow(table)
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        {"table": _write_aligned, "csv": _write_csv, "json": _write_json}[format](table, text)
    finally:
        text.detach()


def cell_text(value: Any) -> str:
    """A value for people to read: six digits, and one line."""
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 1e15
        return f"{value:.0f}" if whole else f"{value:.6g}"
    if isinstance(value, dict):
        value = ", ".join(f"{key}={cell_text(item)}" for key, item in value.items())
    elif isinstance(value, list | tuple):
        value = ", ".join(map(cell_text, value))
    return "" if value is None else CONTROL.sub(" ", str(value))


def _names(table: Tabular) -> list[str]:
    if isinstance(table, Sequence):
        return list(dict.fromkeys(name for row in table for name in row))
    return list(table.column_names)


def _rows(table: Tabular, convert: Callable[[Any], Any]) -> Iterator[Sequence[Any]]:
    """Each row's converted values. An Arrow table becomes Python objects a batch at a time."""
    if isinstance(table, Sequence):
        names = _names(table)
        yield from ([convert(row.get(name)) for name in names] for row in table)
        return
    for batch in table.to_batches(BATCH):
        columns = (map(convert, c.to_pylist(maps_as_pydicts="lossy")) for c in batch.columns)
        yield from zip(*columns, strict=True)


def _write_aligned(table: Tabular, file: TextIO) -> None:
    from tabulate import tabulate

    rows, names = list(_rows(table, lambda value: value)), _names(table)
    numeric = [any(type(row[i]) in (int, float) for row in rows) for i in range(len(names))]
    text = tabulate(
        [[*map(cell_text, row)] for row in rows],
        [*map(cell_text, names)],
        disable_numparse=True,
        colalign=["right" if is_number else "left" for is_number in numeric] if rows else None,
    )
    file.write(text and f"{text}\n")


def _write_csv(table: Tabular, file: TextIO) -> None:
    # The writer quotes the characters of its line ending. So it keeps CR LF, and the CR goes here.
    lines = SimpleNamespace(write=lambda line: file.write(line.removesuffix("\r\n") + "\n"))
    csv.writer(lines).writerows(chain([map(_csv, _names(table))], _rows(table, _csv)))


def _write_json(table: Tabular, file: TextIO) -> None:
    keys: list[str] = []
    for name in _names(table):
        while name in keys:  # a join can repeat a name, which an object cannot
            name += "_"
        keys.append(name)
    objects = (_ENCODER.encode(dict(zip(keys, row, strict=True))) for row in _rows(table, _plain))
    file.write("[")
    file.writelines((",\n " if index else "") + text for index, text in enumerate(objects))
    file.write("]\n")


def _csv(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return _ENCODER.encode(_plain(value)) if isinstance(value, NESTED) else value


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.isoformat() if isinstance(value, date | time) else value


def save_table(table: Tabular, format: str | None, path: Path) -> None:
    """Write a file whole or not at all. Without a format, its name's ending gives one."""
    ending = path.suffix.lower().lstrip(".")
    with staged(path) as draft, draft.open("wb") as file:
        write_table(table, format or (ending if ending in FORMATS else "table"), file)

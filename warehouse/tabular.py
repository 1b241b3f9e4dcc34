"""Write a table as aligned text, CSV, JSON or Parquet."""

from __future__ import annotations

import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, time
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO, TypeAlias

from strandline.common.atomic import staged
from strandline.warehouse.sql_text import literal

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from sqlalchemy import Column

Tabular: TypeAlias = "pa.Table | pd.DataFrame | Sequence[Mapping[str, Any]]"
FORMATS = ("table", "csv", "json", "parquet")
# A spreadsheet runs a cell that starts like this, unless it is only a signed number.
FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")
QUOTED = re.compile(r'[,"\r\n]')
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


def _columns(table: Tabular) -> list[list[Any]]:
    if isinstance(table, Sequence):
        return [[row.get(name) for row in table] for name in _names(table)]
    return [column.to_pylist(maps_as_pydicts="lossy") for column in table.columns]


def _write_aligned(table: Tabular, file: TextIO) -> None:
    names = _names(table)
    if not names:
        return
    columns = []
    for name, values in zip(names, _columns(table), strict=True):
        texts = [cell_text(value) for value in (name, *values)]
        width = max(map(len, texts))
        texts.insert(1, "-" * width)
        numeric = any(type(value) in (int, float) for value in values)
        columns.append([text.rjust(width) if numeric else text.ljust(width) for text in texts])
    file.writelines("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _write_csv(table: Tabular, file: TextIO) -> None:
    names = _names(table)
    header = ",".join(map(_csv, names))
    lines = _lines(table, [""] * len(names), ",", _csv, "coalesce({0}::VARCHAR, '')")
    file.write(f"{header}\n")
    file.writelines((line or '""') + "\n" for line in lines)  # readers skip an empty line


def _write_json(table: Tabular, file: TextIO) -> None:
    keys: list[str] = []
    for name in _names(table):
        while name in keys:  # a join can repeat a name, which an object cannot
            name += "_"
        keys.append(name)
    double = "CASE WHEN isfinite({0}) THEN {0}::VARCHAR ELSE 'null' END"
    lines = _lines(table, [f"{_json(key)}: " for key in keys], ", ", _json, double)
    file.write("[")
    file.writelines((",\n " if index else "") + f"{{{line}}}" for index, line in enumerate(lines))
    file.write("]\n")


def _lines(
    table: Tabular, labels: Sequence[str], separator: str, write: Callable[[Any], str], double: str
) -> Iterator[str]:
    """Each row's labels and values as text. `double` is SQL that writes one as `write` does."""

    def texts(label: str, values: list[Any]) -> list[str]:
        repeated = {text: label + write(text) for text in {v for v in values if type(v) is str}}
        return [repeated[v] if type(v) is str else label + write(v) for v in values]

    if isinstance(table, Sequence) or len(table) < BATCH:
        yield from map(separator.join, zip(*map(texts, labels, _columns(table)), strict=True))
        return
    from strandline.warehouse.engine import open_database

    # DuckDB writes neighbouring columns of doubles several times faster than Python.
    is_double = [kind == "double" for kind in table.schema.types]
    groups = [list(run) for _, run in groupby(range(len(labels)), is_double.__getitem__)]
    with open_database() as connection:
        for start in range(0, len(table), BATCH):
            batch = table.slice(start, BATCH)
            pieces: list[list[str]] = []
            for group in groups:
                part, own = batch.select(group), [labels[index] for index in group]
                if not is_double[group[0]]:
                    pieces += map(texts, own, _columns(part))
                    continue
                names = [f"c{index}" for index in group]
                cells = map("{} || {}".format, map(literal, own), map(double.format, names))
                joined = f"concat_ws({literal(separator)}, {', '.join(cells)})"
                rows = connection.from_arrow(part.rename_columns(names)).select(joined)
                pieces.append([text for (text,) in rows.fetchall()])
            yield from map(separator.join, zip(*pieces, strict=True))


def _csv(value: Any) -> str:
    if isinstance(value, str) and FORMULA.match(value):
        value = f"'{value}"
    elif isinstance(value, dict | list | tuple):
        value = _json(value)
    text = "" if value is None else str(value)
    return '"' + text.replace('"', '""') + '"' if QUOTED.search(text) else text


def _json(value: Any) -> str:
    return _ENCODER.encode(_plain(value))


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

"""A Parquet table, read a column and a few row groups at a time."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.io.base import plain
from strandline.catalog.io.tables.numbers import parse_numbers
from strandline.catalog.io.tables.roles import split_heading
from strandline.catalog.io.tables.table import TEXT, Column, Table, Texts
from strandline.catalog.settings import SENTINELS, Settings
from strandline.catalog.space import Floats

_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


class ParquetTable(Table):
    has_typed_times = True
    block_starts: Ints

    def __init__(self, path: str, local: Path | pa.Buffer, settings: Settings) -> None:
        self.path, self.settings, self._local = path, settings, local
        with pq.ParquetFile(local) as file:
            self._metadata, self._schema = file.metadata, file.schema_arrow
        sizes = [self._metadata.row_group(at).num_rows for at in range(file.num_row_groups)]
        self.block_starts = np.cumsum([0, *sizes])
        self.is_empty = not len(self)
        self.attrs = _decoded(self._schema.metadata)
        self.attrs.pop("pandas", None)
        self.columns = []
        for position, field in enumerate(self._schema):
            name, unit = split_heading(field.name)
            attrs = ({"units": unit} if unit else {}) | _decoded(field.metadata)
            kind = _kind_of(field.type)
            if kind == "time" and pa.types.is_timestamp(field.type) and field.type.tz:
                attrs["zone"] = field.type.tz
            if kind and (kind == "time" or not field.name.startswith("__index_level_")):
                self.columns.append(Column(name, position, kind, attrs))

    def __len__(self) -> int:
        return int(self.block_starts[-1])

    def where(self, row: int) -> str:
        return f"row {row + 1}"

    def texts(self, column: Column) -> Texts:
        cells = self._read(column, slice(None)).cast(pa.large_string()).to_pylist()
        return np.strings.strip(np.array([cell or "" for cell in cells], TEXT))

    def labels(self, column: Column, rows: slice) -> NDArray[np.str_]:
        cells = self._read(column, rows).cast(pa.large_string()).combine_chunks()
        coded = cells.dictionary_encode(null_encoding="encode")
        names = np.array([name or "" for name in coded.dictionary.to_pylist()], str)
        return names[_floats(coded.indices).astype(np.int64)]

    def numbers(self, column: Column, rows: slice = slice(None)) -> Floats:
        if column.kind == "text":
            return parse_numbers(self, column, self.texts(column), "")[rows]
        values = _floats(self._read(column, rows))
        if column.kind == "number" and np.fmin.reduce(values, initial=0) <= max(SENTINELS):
            values[np.isin(values, [*SENTINELS, *np.array(SENTINELS, np.float32)])] = np.nan
        return values

    def _read(self, column: Column, rows: slice) -> pa.ChunkedArray:
        start, stop, _ = rows.indices(len(self))
        first = int(np.searchsorted(self.block_starts, start, side="right")) - 1
        groups = range(first, int(np.searchsorted(self.block_starts, stop)))
        name = self._schema.names[column.position]
        with pq.ParquetFile(self._local, metadata=self._metadata) as file:
            table = file.read_row_groups(groups, [name], use_threads=False)
        return table.column(0).slice(start - int(self.block_starts[first]), stop - start)


def _decoded(metadata: Mapping[bytes, bytes] | None) -> dict[str, Any]:
    return {plain(key): plain(value) for key, value in (metadata or {}).items()}


def _kind_of(kind: pa.DataType) -> str | None:
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return "time"
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "number"
    return None if pa.types.is_nested(kind) or pa.types.is_binary(kind) else "text"


def _floats(array: pa.Array | pa.ChunkedArray) -> Floats:
    """A new array, with NaN for null. Times are seconds since 1970."""
    divisor = 1.0
    if pa.types.is_date(array.type):
        array = array.cast(pa.timestamp("s"), safe=False)
    if pa.types.is_timestamp(array.type):
        array, divisor = array.cast(pa.int64()), _PER_SECOND[array.type.unit]
    return np.asarray(array.cast(pa.float64(), safe=False)) / divisor

"""Arrow tables as the plain values that a chart takes."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def numbers(rows: pa.Table, name: str) -> NDArray[np.float64]:
    """A column, with NaN for NULL."""
    column = rows[name]
    if column.type != pa.float64():  # a cast that changes nothing is still slow on small tables
        column = column.cast(pa.float64(), safe=False)
    return column.to_numpy()


def plain(column: pa.ChunkedArray) -> list[Any]:
    """Values that JSON can hold. Times are milliseconds since 1970, and NaN is None."""
    kind = column.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("ms"), safe=False).cast(pa.int64()).to_pylist()
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        values = column.cast(pa.float64()).to_numpy()
        listed = values.astype(object)
        listed[~np.isfinite(values)] = None
        return listed.tolist()
    values = column.to_pylist()
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return values
    return [None if value is None else str(value) for value in values]


def as_json(column: pa.ChunkedArray) -> str:
    """The list that `plain` gives. Arrow writes it several times faster than `json` does."""
    if pa.types.is_floating(column.type):
        values = column.cast(pa.float64()).combine_chunks()
        texts = pc.if_else(pc.is_finite(values), values, None).cast(pa.string())
    elif pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        return json.dumps(plain(column))
    else:
        coded = pc.dictionary_encode(column.combine_chunks())
        distinct = plain(pa.chunked_array([coded.dictionary]))
        texts = pa.array(map(json.dumps, distinct), pa.string()).take(coded.indices)
    listed = pa.ListArray.from_arrays([0, len(texts)], texts.fill_null("null"))
    return f"[{pc.binary_join(listed, ',')[0].as_py()}]"


def first_row(rows: pa.Table) -> dict[str, Any]:
    """With values as `plain` gives them."""
    first = {}
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        value = column[0].as_py()
        is_plain = isinstance(value, str | int | None) or (
            isinstance(value, float) and math.isfinite(value)
        )
        first[name] = value if is_plain else plain(column[:1])[0]
    return first


def records(data: pa.Table | list[Any]) -> list[Any]:
    if isinstance(data, list):
        return data
    names = data.column_names
    return [
        dict(zip(names, row, strict=True)) for row in zip(*map(plain, data.columns), strict=True)
    ]


def groups(rows: pa.Table, by: Sequence[str]) -> Iterator[tuple[tuple[str, ...], pa.Table]]:
    """The rows of each combination of `by`, in their order. Keys are text, and '' for NULL."""
    group, count = np.zeros(len(rows), np.int64), 1
    for name in by:
        if rows[name].null_count == len(rows):
            continue
        column = rows[name].combine_chunks()
        if not pa.types.is_dictionary(column.type):
            column = pc.dictionary_encode(column)
        group *= len(column.dictionary) + 1
        group += column.indices.cast(pa.int32()).fill_null(len(column.dictionary)).to_numpy()
        count *= len(column.dictionary) + 1
    # Small integers are sorted by radix, several times faster.
    order = np.argsort(group.astype(np.min_scalar_type(count)), kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    rows = rows.take(order)
    firsts = [rows[name].take(starts).to_pylist() for name in by]
    for index, length in enumerate(np.diff(starts, append=len(rows))):
        key = tuple("" if first[index] is None else str(first[index]) for first in firsts)
        yield key, rows.slice(starts[index], length)

"""Arrow tables from numpy columns.

They are built from buffers, because `pyarrow.array` imports pandas, which costs more than
a small evaluation.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


class Labels(NamedTuple):
    """A text column as a few texts and an index per row."""

    texts: Sequence[str]
    codes: NDArray[Any]


def labelled(texts: NDArray[np.object_]) -> Labels:
    """Equal neighbours, such as the names along a profile, are looked up once."""
    firsts = np.flatnonzero(np.append(True, texts[1:] != texts[:-1]))
    numbers: dict[str, int] = {}
    codes = [numbers.setdefault(text, len(numbers)) for text in texts[firsts].tolist()]
    return Labels([*numbers], np.repeat(codes, np.diff(firsts, append=texts.size)))


def table(columns: Mapping[str, Any], only: NDArray[Any] | None = None) -> pa.Table:
    """A table of arrays, lists of text, `Labels`, scalars (repeated) and dicts of columns (maps).

    What is not finite becomes NULL. A column that is None or an empty dict is left out.
    `only` holds the indexes of the rows to keep.
    """
    given = {
        name: values if only is None else taken(values, only)
        for name, values in columns.items()
        if values is not None and not (isinstance(values, Mapping) and not values)
    }
    rows = max(_length(values) for values in given.values())
    return pa.Table.from_arrays([_column(values, rows) for values in given.values()], list(given))


def exclusions(
    layers: Mapping[Any, str], stations: Mapping[tuple[str | None, str], str]
) -> dict[str, pa.Table]:
    """The table "exclusions" of a run: why a layer, or a station of a layer, is left out."""
    columns = {
        "layer": [*layers, *(layer for layer, _ in stations)],
        "station": [*[None] * len(layers), *(station for _, station in stations)],
        "reason": [*layers.values(), *stations.values()],
    }
    return {"exclusions": table(columns)} if layers or stations else {}


def columns_of(rows: pa.Table) -> dict[str, Any]:
    """The inverse of `table`, less the columns that are all NULL."""
    columns: dict[str, Any] = {}
    for name, column in zip(rows.column_names, rows.columns, strict=True):
        if pa.types.is_map(column.type):
            is_blank = column.null_count == len(column)
            maps = [] if is_blank else [dict(row or ()) for row in column.to_pylist()]
            keys = dict.fromkeys(key for row in maps for key in row)
            columns[name] = {key: np.array([row.get(key) for row in maps], float) for key in keys}
        elif pa.types.is_timestamp(column.type):
            columns[name] = column.to_numpy().astype("datetime64[s]")
        elif pa.types.is_primitive(column.type):
            columns[name] = column.to_numpy()
        elif column.null_count < len(column):
            columns[name] = column.to_numpy().tolist()
    return columns


def joined_columns(parts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The rows of each part after those of the last. What a part lacks is NULL."""
    if not parts[1:]:
        return dict(parts[0])
    sizes = [max(map(_length, part.values()), default=0) for part in parts]
    names = dict.fromkeys(name for part in parts for name in part)
    return {name: _joined([part.get(name) for part in parts], sizes) for name in names}


def _joined(columns: Sequence[Any], sizes: Sequence[int]) -> Any:
    known = next(column for column in columns if column is not None)
    if isinstance(known, Mapping):
        keys = dict.fromkeys(key for column in columns for key in column or ())
        return {
            key: _joined([(column or {}).get(key) for column in columns], sizes) for key in keys
        }
    if isinstance(known, Labels):
        firsts = np.cumsum([0, *(len(column.texts) for column in columns)])
        codes = [column.codes + first for column, first in zip(columns, firsts, strict=False)]
        return Labels([text for column in columns for text in column.texts], np.concatenate(codes))
    both = zip(columns, sizes, strict=True)
    if isinstance(known, list):
        return [item for column, size in both for item in column or [None] * size]
    return np.concatenate([np.full(size, np.nan) if own is None else own for own, size in both])


def concatenated(pieces: Iterable[tuple[str, pa.Table]]) -> dict[str, pa.Table]:
    """One table of each name. Text that is coded in one piece may be plain in another."""
    by_name = defaultdict(list)
    for name, rows in pieces:
        by_name[name].append(rows)
    for own in by_name.values():
        plain = {f.name for rows in own for f in rows.schema if not pa.types.is_dictionary(f.type)}
        own[:] = [_decoded(rows, plain) for rows in own]
    return {n: pa.concat_tables(own, promote_options="permissive") for n, own in by_name.items()}


def _decoded(rows: pa.Table, names: set[str]) -> pa.Table:
    for number, column in enumerate(rows.schema):
        if column.name in names and pa.types.is_dictionary(column.type):
            rows = rows.set_column(number, column.name, rows[number].cast(pa.string()))
    return rows


def taken(values: Any, rows: NDArray[Any]) -> Any:
    """Some rows of a column, or of a dict of columns."""
    if isinstance(values, Labels):
        return Labels(values.texts, values.codes[rows])
    if isinstance(values, Mapping):
        return {name: taken(column, rows) for name, column in values.items()}
    if isinstance(values, list | tuple):
        return [values[row] for row in rows]
    return values.take(rows, axis=0) if np.ndim(values) else values


def _length(values: Any) -> int:
    if isinstance(values, Labels):
        return len(values.codes)
    if isinstance(values, Mapping):
        return max(map(_length, values.values()), default=0)
    return len(values) if isinstance(values, list | tuple) or np.ndim(values) else 0


def _column(values: Any, rows: int) -> pa.Array:
    if isinstance(values, str):
        values = Labels([values], np.zeros(rows, np.int32))
    if isinstance(values, Labels):
        index = _numbers(values.codes.astype(np.int32, copy=False))
        return pa.DictionaryArray.from_arrays(index, _texts(values.texts))
    if isinstance(values, Mapping):
        return _map(values, rows)
    if _is_text(values):
        return _texts(values)
    return _numbers(np.full(rows, values) if np.ndim(values) == 0 else np.asarray(values))


def _is_text(values: Any) -> bool:
    if isinstance(values, list | tuple):
        return all(item is None or isinstance(item, str) for item in values)
    return isinstance(values, np.ndarray) and values.dtype.kind in "OU"


def _bitmap(valid: NDArray[np.bool_]) -> pa.Buffer | None:
    return None if valid.all() else pa.py_buffer(np.packbits(valid, bitorder="little"))


def _numbers(values: NDArray[Any]) -> pa.Array:
    if values.dtype.kind == "M":
        values = values.astype("datetime64[us]")
    valid = _bitmap(np.isfinite(values)) if values.dtype.kind in "fM" else None
    data = pa.py_buffer(np.ascontiguousarray(values).view(np.uint8))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, data])


def _texts(texts: Sequence[str | None]) -> pa.Array:
    encoded = [(text or "").encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)]).astype(np.int32)
    valid = _bitmap(np.array([text is not None for text in texts], bool))
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def _map(columns: Mapping[str, Any], rows: int) -> pa.Array:
    if all(_is_text(column) for column in columns.values()):
        items = _texts([text for row in zip(*columns.values(), strict=True) for text in row])
    else:
        stacked = np.column_stack([np.broadcast_to(column, rows) for column in columns.values()])
        items = _numbers(stacked.ravel())
    key_of_item = np.tile(np.arange(len(columns), dtype=np.int32), rows)
    keys = pa.DictionaryArray.from_arrays(_numbers(key_of_item), _texts(list(columns)))
    offsets = _numbers(np.arange(rows + 1, dtype=np.int32) * np.int32(len(columns)))
    return pa.MapArray.from_arrays(offsets, keys.dictionary_decode(), items)

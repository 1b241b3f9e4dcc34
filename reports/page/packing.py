"""Store the page's data as compressed blobs. Equal ones, such as positions, are stored once."""

import base64
import hashlib
import json
import math
import zlib
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from strandline.reports.charts.maps.image import CellImage
from strandline.reports.rows import as_json

ROWS_TOGETHER = 20_000  # the page unpacks about so many rows to show any of them
DIGITS = 5
MANY_CELLS = 20_000  # of a map, above which its values have a digit less


class Blobs:
    def __init__(self) -> None:
        self.by_id: dict[str, str] = {}
        self.size = 0
        self._of_list: dict[int, tuple[list[Any], str]] = {}
        self._waiting: dict[pa.Schema, list[tuple[pa.Table, dict[str, Any]]]] = {}
        self._waiting_rows = 0
        self._last_pixels: tuple[NDArray[np.int32] | None, str] = None, ""

    def add(self, value: Any) -> str:
        return self._add(_json(value).encode())

    def _add(self, encoded: bytes) -> str:
        name = "b" + hashlib.sha256(encoded).hexdigest()[:16]
        if name not in self.by_id:
            self.by_id[name] = base64.b64encode(zlib.compress(encoded, 4)).decode()
            self.size += len(self.by_id[name]) + 60
        return name

    def pack(self, data: pa.Table | list[Any]) -> Any:
        """As `unpackRows` in data.js reads it, once `flush` has been called.

        Stations give thousands of small tables, so those with the same columns are stored as one.
        """
        if isinstance(data, list):
            if id(data) not in self._of_list:  # many maps share one coastline
                self._of_list[id(data)] = data, self.add(data)
            return self._of_list[id(data)][1]
        alike = self._waiting.setdefault(data.schema, [])
        start = alike[-1][1]["end"] if alike else 0
        packed = {"start": start, "end": start + len(data)}
        alike.append((data, packed))
        self._waiting_rows += len(data)
        if self._waiting_rows >= ROWS_TOGETHER:
            self.flush()
        return packed

    def flush(self) -> None:
        """Store the tables that wait, and name their blob in what `pack` gave for them."""
        while self._waiting:
            self._add_together(self._waiting.popitem()[1])
        self._waiting_rows = 0

    def _add_together(self, waiting: list[tuple[pa.Table, dict[str, Any]]]) -> None:
        rows = pa.concat_tables(table for table, _ in waiting).combine_chunks()
        lengths = np.array([len(table) for table, _ in waiting if len(table)], int)
        columns = []
        for name, column in zip(rows.column_names, rows.columns, strict=True):
            kept = _rounded(column, lengths) if pa.types.is_floating(column.type) else column
            columns.append(f"[{_json(name)},{as_json(kept)}]")
        stored = self._add(f"[{','.join(columns)}]".encode())
        for _, packed in waiting:
            packed["table"] = stored

    def pack_image(self, image: CellImage) -> dict[str, Any]:
        """As `unpackImage` in maps.js reads it."""
        digits = 4 if len(image.cells["value"]) <= MANY_CELLS else 3
        cells = {name: column.astype("<f4") for name, column in image.cells.items()}
        # Bits that are never shown would only fill the file.
        dropped = 23 - math.ceil((digits + 0.5) * math.log2(10))
        cells["value"] = (cells["value"].view("<u4") + (1 << dropped - 1)) >> dropped << dropped
        if self._last_pixels[0] is not image.index:  # the maps of a grid share it
            self._last_pixels = image.index, self._add_words(image.index.astype("<i4"))
        return {
            "box": image.box._asdict(),
            "columns": image.index.shape[1],
            "digits": digits,
            "index": self._last_pixels[1],
            "cells": {name: self._add_words(column) for name, column in cells.items()},
        }

    def _add_words(self, array: NDArray[Any]) -> str:
        """Numbers of four bytes compress better with all their first bytes first, and so on."""
        return self._add(array.reshape(-1, 1).view(np.uint8).T.tobytes())


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _rounded(column: pa.ChunkedArray, lengths: NDArray[np.int64]) -> pa.ChunkedArray:
    """To `DIGITS` digits of each value, or of its range in its own table where that is finer."""
    values, starts = column.cast(pa.float64()).to_numpy(), np.cumsum(lengths) - lengths
    finite = np.where(np.isfinite(values), values, np.nan)
    with np.errstate(all="ignore"):
        ranges = np.fmax.reduceat(finite, starts) - np.fmin.reduceat(finite, starts)
        size = np.minimum(np.abs(values), np.where(ranges > 0, ranges, np.inf).repeat(lengths))
        factor = 10.0 ** np.clip(DIGITS - 1 - np.floor(np.log10(size)), 0, 300)
        rounded = np.rint(values * factor) / factor
    return pa.chunked_array([np.where(np.isfinite(rounded), rounded, values)])

"""Store the page's data as compressed blobs. Equal columns, such as positions, are stored once."""

import base64
import hashlib
import json
import math
import zlib
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from strandline.reports.charts.maps.image import CellImage
from strandline.reports.rows import plain

SHORTEST_BLOB = 300  # characters of JSON; less is cheaper in place
DIGITS = 5
MANY_CELLS = 20_000  # of a map, above which its values have a digit less


class Blobs:
    def __init__(self) -> None:
        self.by_id: dict[str, str] = {}
        self.size = 0
        self._of_list: dict[int, tuple[list[Any], str]] = {}

    def add(self, value: Any) -> str:
        return self._add(_json(value).encode())

    def _add(self, encoded: bytes) -> str:
        name = "b" + hashlib.sha256(encoded).hexdigest()[:16]
        if name not in self.by_id:
            self.by_id[name] = base64.b64encode(zlib.compress(encoded, 4)).decode()
            self.size += len(self.by_id[name]) + 60
        return name

    def pack(self, data: pa.Table | list[Any]) -> Any:
        """As `unpackRows` in data.js reads it."""
        if isinstance(data, list):
            if id(data) not in self._of_list:  # many maps share one coastline
                self._of_list[id(data)] = data, self.add(data)
            return self._of_list[id(data)][1]
        columns = []
        for name, column in zip(data.column_names, data.columns, strict=True):
            text = _rounded(column) if pa.types.is_floating(column.type) else _json(plain(column))
            stored = self._add(text.encode()) if len(text) > SHORTEST_BLOB else json.loads(text)
            columns.append([name, stored])
        return columns

    def pack_image(self, image: CellImage) -> dict[str, Any]:
        """As `unpackImage` in maps.js reads it."""
        digits = 4 if len(image.cells["value"]) <= MANY_CELLS else 3
        cells = {name: column.astype("<f4") for name, column in image.cells.items()}
        # Bits that are never shown would only fill the file.
        dropped = 23 - math.ceil((digits + 0.5) * math.log2(10))
        cells["value"] = (cells["value"].view("<u4") + (1 << dropped - 1)) >> dropped << dropped
        return {
            "box": image.box._asdict(),
            "columns": image.index.shape[1],
            "digits": digits,
            "index": self._add_words(image.index.astype("<i4")),
            "cells": {name: self._add_words(column) for name, column in cells.items()},
        }

    def _add_words(self, array: NDArray[Any]) -> str:
        """Numbers of four bytes compress better with all their first bytes first, and so on."""
        return self._add(array.reshape(-1, 1).view(np.uint8).T.tobytes())


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _rounded(column: pa.ChunkedArray) -> str:
    """As JSON, to `DIGITS` digits of each value, or of the column's range where that is finer."""
    values = column.cast(pa.float64()).to_numpy()
    finite = values[np.isfinite(values)]
    with np.errstate(all="ignore"):
        size = np.minimum(np.abs(values), (np.ptp(finite) if len(finite) else 0) or np.inf)
        factor = 10.0 ** np.clip(DIGITS - 1 - np.floor(np.log10(size)), 0, 300)
        rounded = np.rint(values * factor) / factor
    kept = pa.array(np.where(np.isfinite(rounded), rounded, values), mask=~np.isfinite(values))
    # Arrow writes numbers three times faster than `json` does.
    texts = pa.ListArray.from_arrays([0, len(kept)], kept.cast(pa.string()).fill_null("null"))
    return f"[{pc.binary_join(texts, ',')[0].as_py()}]"

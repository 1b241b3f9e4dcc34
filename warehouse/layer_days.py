"""Which rows of a run's table belong to each layer and lead day."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from strandline.warehouse.row_queries import as_numbers
from strandline.warehouse.spread import SPREAD, Floats, spread_of


class LayerDays:
    """`keys` has each layer and lead day, and `of_row` each row's index among them.

    A table with no rows counts as having one, with no layer or lead day, so that it has scores.
    """

    def __init__(self, rows: pa.Table) -> None:
        self._depth = rows["depth"]
        self.keys: list[tuple[str | None, int | None]] = [(None, None)]
        self.of_row = np.zeros(max(len(rows), 1), np.int32)
        if all(rows[name].null_count == len(rows) for name in ("layer", "lead_day")):
            return
        (layers, layer), (days, day) = _coded(rows["layer"]), _coded(rows["lead_day"])
        code = layer * len(days) + day
        present = np.bincount(code) > 0
        self.of_row = (np.cumsum(present, dtype=np.int32) - np.int32(1))[code]
        self.keys = [(layers[c // len(days)], days[c % len(days)]) for c in np.flatnonzero(present)]

    def rows(self) -> Sequence[slice | NDArray[np.int64]]:
        """The rows of each. Those of an only one are a slice, which takes them with no copy."""
        if len(self.keys) == 1:
            return [slice(None)]
        ends = np.cumsum(np.bincount(self.of_row))
        return np.split(np.argsort(self.of_row, kind="stable"), ends[:-1])

    def layers(self) -> Iterator[tuple[str | None, NDArray[np.bool_]]]:
        """Each layer, and whether each row is of it."""
        for layer in dict.fromkeys(layer for layer, _ in self.keys):
            yield layer, np.array([own == layer for own, _ in self.keys])[self.of_row]

    def depths(self) -> dict[str | None, float | None]:
        """By layer, the median of the depths at which its rows were scored."""
        if self._depth.null_count == len(self._depth):
            return dict.fromkeys(layer for layer, _ in self.keys)
        depth, found = numbers_of(self._depth), {}
        for layer, inside in self.layers():
            spread = spread_of(depth[inside][None], np.ones(inside.sum()))
            median = float(spread[SPREAD.index("median"), 0])
            found[layer] = None if np.isnan(median) else median
        return found


def numbers_of(column: pa.ChunkedArray) -> Floats:
    """A copy as doubles, with NaN for NULL."""
    return np.concatenate([[], *(as_numbers(part.cast(pa.float64())) for part in column.chunks)])


def _coded(column: pa.ChunkedArray) -> tuple[list[Any], NDArray[np.int64]]:
    """The distinct values, None among them, and each row's index into these."""
    known: dict[object, int] = {None: 0}
    codes = []
    for part in column.chunks:
        coded = part.dictionary_encode()
        own = [known.setdefault(value, len(known)) for value in coded.dictionary.to_pylist()]
        index = np.nan_to_num(as_numbers(coded.indices.cast(pa.float64())), nan=-1)
        codes.append(np.array([*own, 0])[index.astype(np.int64)])
    return list(known), np.concatenate(codes)

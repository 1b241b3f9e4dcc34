"""The mean and quartiles of metrics over places, which NumPy finds far faster than DuckDB."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

SPREAD = ("mean", "q25", "median", "q75", "n_points")
FETCHED = 5_000_000  # values that are fetched at once
BLOCK = 100_000  # values that are summarised at once, so that they stay in the cache
_BATCH = 16_384  # rows


def fetch_columns(
    connection: DuckDBPyConnection, rows: str, columns: Sequence[str], result: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Fill `result` [column, row], with NaN for NULL. Batches keep them from being held twice."""
    named = ", ".join(f"({column})::DOUBLE AS c{index}" for index, column in enumerate(columns))
    done = 0
    for batch in connection.sql(f"SELECT {named} FROM {rows}").to_arrow_reader(_BATCH):
        for row, column in zip(result, batch.columns, strict=True):
            row[done : done + len(batch)] = as_numbers(column)
        done += len(batch)
    return result


def as_numbers(column: pa.DoubleArray) -> NDArray[np.float64]:
    """An array that is no slice, with NaN for NULL. Arrow's own `to_numpy` imports pandas."""
    valid, data = column.buffers()
    values = np.frombuffer(data, np.float64, len(column))
    if not column.null_count:
        return values
    known = np.unpackbits(np.frombuffer(valid, np.uint8), count=len(column), bitorder="little")
    return np.where(known.view(bool), values, np.nan)


def spread_of(values: NDArray[np.float64], weight: NDArray[np.float64]) -> NDArray[np.float64]:
    """`SPREAD` of the defined values of [metric, row], which it sorts in place. NaN sorts last."""
    defined = np.isfinite(values)
    count = defined.sum(axis=1)
    filled, totals = values, weight.sum()
    if not defined.all():
        filled, totals = np.where(defined, values, 0), np.einsum("mr,r->m", defined, weight)
        values[~defined] = np.nan
    with np.errstate(invalid="ignore"):
        mean = np.einsum("mr,r->m", filled, weight) / totals
    for row in np.flatnonzero(count):
        values[row].sort()
    rank = np.maximum(count - 1, 0)[:, None] * [0.25, 0.5, 0.75]
    below, above = (
        np.take_along_axis(values, to(rank).astype(int), 1) for to in (np.floor, np.ceil)
    )
    return np.vstack([mean, (below + rank % 1 * (above - below)).T, count])

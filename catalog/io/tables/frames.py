"""A pandas DataFrame or Series, read as the Parquet table that it would be saved as."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.io.tables.layouts import arrange
from strandline.catalog.io.tables.parquet import ParquetTable
from strandline.catalog.settings import Settings
from strandline.common.errors import StrandlineError


def open_frame(path: str, data: pd.DataFrame | pd.Series, settings: Settings) -> MemoryFile:
    return arrange(ParquetTable(path, as_parquet(data), settings))


def as_parquet(data: pd.DataFrame | pd.Series) -> pa.Buffer:
    """A dated or named index becomes a column. `attrs["units"]` is the unit of the values."""
    frame = data.to_frame(data.name or "value") if isinstance(data, pd.Series) else data
    if isinstance(frame.index, pd.PeriodIndex):
        frame = frame.to_timestamp()
    if isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.rename_axis("time")
    has_names = any(name not in (None, *frame.columns) for name in frame.index.names)
    try:
        frame = frame.reset_index(drop=not has_names).rename(columns=str)
        table = pa.Table.from_pandas(frame, preserve_index=False)
    except (ValueError, pa.ArrowException) as error:
        raise StrandlineError(f"The DataFrame cannot be read as a table: {error}") from error
    unit = {"units": str(data.attrs["units"])} if "units" in data.attrs else None
    fields = (f.with_metadata(unit) if unit and _is_value(f) else f for f in table.schema)
    stream = pa.BufferOutputStream()
    pq.write_table(pa.table(table.columns, schema=pa.schema(fields)), stream)
    return stream.getvalue()


def _is_value(field: pa.Field) -> bool:
    is_number = pa.types.is_floating(field.type) or pa.types.is_integer(field.type)
    return is_number and not field.name.lower().startswith(("lat", "lon", "depth"))

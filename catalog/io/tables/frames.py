"""A pandas DataFrame or Series, read as the Parquet table that it would be saved as."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.io.tables.layouts import arrange
from strandline.catalog.io.tables.parquet import ParquetTable
from strandline.catalog.io.tables.roles import NAMES, split_heading, squeezed
from strandline.catalog.settings import Settings
from strandline.common.errors import StrandlineError

# Columns that describe a place, and so are not in the unit of the values.
_OF_PLACE = ("lat", "lon", "depth", "elevation", "drainage_area", "utc_offset")


def open_frame(path: str, data: pd.DataFrame | pd.Series, settings: Settings) -> MemoryFile:
    return arrange(ParquetTable(path, as_parquet(data), settings))


def value_names(frame: MemoryFile) -> list[str]:
    """The variables of an opened frame that hold its values."""
    along_time = (name for name, own in frame.variables.items() if "time" in own.dims[:2])
    return [name for name in along_time if not name.startswith("time")]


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
    name = squeezed(split_heading(field.name)[0])
    return is_number and not any(name in NAMES[role] for role in _OF_PLACE)

"""The Arrow type of each type that a schema names."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
from sqlalchemy import Column

from strandline.common.columns import type_name

ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "DOUBLE": pa.float64(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "UBIGINT": pa.uint64(),
    "BOOLEAN": pa.bool_(),
    "TIMESTAMP": pa.timestamp("us"),
    "VARCHAR[]": pa.list_(pa.string()),
    "MAP(VARCHAR, DOUBLE)": pa.map_(pa.string(), pa.float64()),
    "MAP(VARCHAR, VARCHAR)": pa.map_(pa.string(), pa.string()),
}


def arrow_schema(columns: Iterable[Column[Any]]) -> pa.Schema:
    return pa.schema([(column.name, ARROW_TYPES[type_name(column)]) for column in columns])

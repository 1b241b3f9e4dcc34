"""What the page needs to print a query that runs in `strandline sql`.

A query may read a relation that comes from statistical tests and not from a view. The page writes
out the rows of it that a selection uses.
"""

import math
from typing import Any

import pyarrow as pa

from strandline.warehouse.sql_text import identifier, literal

NARROWING = ("variable", "layer", "lead_day", "metric")  # selectors that are its columns too


def written_out(table: pa.Table) -> dict[str, Any]:
    """`empty` is a query of its columns, and each of `rows` a selection's key and a row as SQL."""
    columns = (f"NULL::{_type(field.type)} AS {identifier(field.name)}" for field in table.schema)
    return {
        "empty": f"SELECT {', '.join(columns)} WHERE false",
        "rows": [
            [_key(row), f"({', '.join(map(_value, row.values()))})"] for row in table.to_pylist()
        ],
    }


def _key(row: dict[str, Any]) -> dict[str, str]:
    key = {name: str(row[name]) for name in NARROWING if row.get(name) is not None}
    return key | (
        {"comparison": "{first} against {second}".format(**row)} if "first" in row else {}
    )


def _type(kind: pa.DataType) -> str:
    if pa.types.is_floating(kind):
        return "DOUBLE"
    if pa.types.is_boolean(kind):
        return "BOOLEAN"
    return "BIGINT" if pa.types.is_integer(kind) else "VARCHAR"


def _value(value: object) -> str:
    if isinstance(value, float):  # an exponent keeps DuckDB from reading it as a decimal
        return f"{value:.9e}" if math.isfinite(value) else f"'{value}'::DOUBLE"
    return str(value) if isinstance(value, int) else literal(value)

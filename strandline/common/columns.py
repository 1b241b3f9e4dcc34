"""The SQLAlchemy types and helpers with which stored tables are declared."""

from functools import cache
from typing import Any

from sqlalchemy import BIGINT, BOOLEAN, DOUBLE, INTEGER, TIMESTAMP, VARCHAR, Column, MetaData, Table
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.types import UserDefinedType

__all__ = ["BIGINT", "BOOLEAN", "DOUBLE", "INTEGER", "TIMESTAMP", "VARCHAR"]


class DuckDBType(UserDefinedType[Any]):
    """A type that standard SQL lacks."""

    cache_ok = True

    def __init__(self, name: str) -> None:
        self.name = name

    def get_col_spec(self, **_: Any) -> str:
        return self.name


DIALECT = DefaultDialect(paramstyle="qmark")
UBIGINT = DuckDBType("UBIGINT")
TEXTS = DuckDBType("VARCHAR[]")
TEXTS_BY_KEY = DuckDBType("MAP(VARCHAR, VARCHAR)")
NUMBERS_BY_KEY = DuckDBType("MAP(VARCHAR, DOUBLE)")


def column(name: str, kind: Any, comment: str | None) -> Column[Any]:
    """A nullable column. Its comment goes to the views and to the manual."""
    return Column(name, kind, comment=comment)


@cache
def type_name(declared: Column[Any]) -> str:
    """The column's type as DuckDB spells it."""
    return declared.type.compile(DIALECT)


def doubles(**comments: str) -> tuple[Column[Any], ...]:
    return tuple(column(name, DOUBLE, comment) for name, comment in comments.items())


def declare(**tables: tuple[Column[Any], ...]) -> dict[str, Table]:
    """Tables by name. Each gets its own copy of a column, so several may list the same one."""
    metadata = MetaData()
    return {
        name: Table(name, metadata, *(column(c.name, c.type, c.comment) for c in columns))
        for name, columns in tables.items()
    }

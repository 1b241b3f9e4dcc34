"""Tables whose times run across, with a column for each month or for each moment."""

import re
from collections.abc import Sequence

import numpy as np

from strandline.catalog.io.tables.dates import looks_like_date
from strandline.catalog.io.tables.roles import find
from strandline.catalog.io.tables.table import TEXT, Column, Table, Texts
from strandline.catalog.space import Floats

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_STAMP = re.compile(r"(19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d")
_KEPT = ("station", "lat", "lon", "year", "variable", "unit")


def _is_moment(heading: str) -> bool:
    return looks_like_date(heading) or bool(_STAMP.fullmatch(heading))


def with_times_down(table: Table) -> Table:
    """The table with a row for each time, if its times run across."""
    months = [c for c in table.columns if re.fullmatch("[a-z]{3,9}", c.name.lower())]
    months = [column for column in months if column.name[:3].lower() in _MONTHS]
    if [column.name[:3].lower() for column in months] == _MONTHS and find(table, "year"):
        return _Unpivoted(table, months, "month", [str(month) for month in range(1, 13)])
    moments = [column for column in table.columns if _is_moment(column.name)]
    if moments and find(table, "station") and not (find(table, "time") or find(table, "year")):
        return _Unpivoted(table, moments, "time", [column.name for column in moments])
    return table


class _Unpivoted(Table):
    """Each row of another table becomes several, one for each of the columns `across`."""

    def __init__(self, table: Table, across: list[Column], role: str, labels: list[str]) -> None:
        self.path, self.settings, self.attrs = table.path, table.settings, table.attrs
        self.preamble, self.is_empty, self.format = table.preamble, table.is_empty, table.format
        self._table, self._across, self._labels = table, across, np.array(labels, TEXT)
        self.columns = [column for kept in _KEPT if (column := find(table, kept))]
        self.columns += [
            Column(role, -1, "number" if role == "month" else "time"),
            Column("value", -2, "number", across[0].attrs),
        ]

    def __len__(self) -> int:
        return len(self._table) * len(self._across)

    def where(self, row: int) -> str:
        own, at = divmod(row, len(self._across))
        return f"{self._table.where(own)}, under {self._across[at].name}"

    def prefetch(self, columns: Sequence[Column]) -> None:
        self._table.prefetch([column for column in columns if column.position >= 0])

    def texts(self, column: Column) -> Texts:
        if column.position == -1:
            return np.tile(self._labels, len(self._table))
        if column.position == -2:
            return np.column_stack([self._table.texts(one) for one in self._across]).ravel()
        return np.repeat(self._table.texts(column), len(self._across))

    def numbers(self, column: Column, rows: slice = slice(None)) -> Floats:
        if column.position == -1:
            return self.texts(column).astype(np.float64)[rows]
        own = self._across if column.position == -2 else [column] * len(self._across)
        self._table.settings = self.settings  # with the marks of gaps that were since added
        self._table.prefetch(own)
        return np.column_stack([self._table.numbers(one) for one in own]).ravel()[rows]

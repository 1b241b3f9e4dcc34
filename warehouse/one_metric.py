"""One metric of a few rows of statistics, by its own SQL, in a fraction of a millisecond."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.metrics import Metric
from strandline.warehouse.aggregate import needs, value_of
from strandline.warehouse.connections import open_database
from strandline.warehouse.sql_text import literal

_FEW = 100  # rows, which are quicker to spell out than to hand over as a table
_TERM = r"map_extract\(extra, '(\w+)'\)\[1\]|extra\['(\w+)'\]"


class PreparedMetric:
    """DuckDB plans it once. `inputs` are the columns and keys of `extra` that it reads."""

    def __init__(self, metric: Metric) -> None:
        terms = [one or other for one, other in re.findall(_TERM, value_of(metric))]
        self.inputs = sorted({*needs(metric), *terms} - {"extra"})
        value = re.sub(_TERM, lambda term: f'"{term[1] or term[2]}"', value_of(metric))
        known = ", ".join(f"""nullif("{name}", 'NaN') AS "{name}\"""" for name in self.inputs)
        self._query = f"SELECT ({value})::DOUBLE FROM (SELECT {known} FROM given)"
        lists = (f'unnest(${n}::DOUBLE[]) AS "{name}"' for n, name in enumerate(self.inputs, 1))
        self._connection = open_database()
        self._connection.execute("SET threads = 1")
        self._connection.execute(
            f"PREPARE few AS WITH given AS (SELECT {', '.join(lists)}) {self._query}"
        )

    def __call__(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[np.float64]:
        """A value for each row, NaN where it is undefined."""
        given = {name: np.asarray(columns[name], float) for name in self.inputs}
        if given[self.inputs[0]].size <= _FEW:
            lists = (f"{literal(str(own.tolist()))}::DOUBLE[]" for own in given.values())
            rows = self._connection.execute(f"EXECUTE few({', '.join(lists)})").fetchall()
            return np.array(rows, float).reshape(-1)
        self._connection.register("given", given)
        (values,) = self._connection.execute(self._query).fetchnumpy().values()
        return np.ma.filled(values, np.nan)

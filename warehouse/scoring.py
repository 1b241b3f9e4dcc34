"""Derive the rows of `scores` from a run's statistics."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from strandline.common import mapped_pages
from strandline.common.columns import type_name
from strandline.common.schema import TABLES
from strandline.metrics import Metric
from strandline.metrics.of_ocean import OF_PLANES
from strandline.warehouse.aggregate import (
    HEADLINE,
    can_pool,
    headline,
    in_stages,
    is_extra,
    metrics_of,
    pool,
    same,
)
from strandline.warehouse.spread import BLOCK, FETCHED, SPREAD, as_numbers, fetch_columns, spread_of
from strandline.warehouse.sql_text import literal, literals

BY = ("layer", "lead_day")
MISSING = ("missing", "missing_fraction")
_ROW = {
    "layer": "VARCHAR", "lead_day": "INTEGER", "n": "BIGINT", "metric": "VARCHAR",
    "aggregation": "VARCHAR", "pooled": "DOUBLE", **dict.fromkeys(SPREAD, "DOUBLE"),
    "n_points": "BIGINT",
}  # fmt: skip


class _Level(NamedTuple):
    """The rows of one layer and lead day."""

    layer: str | None
    lead_day: int | None
    size: int  # rows
    n: int  # pairs
    pooled: dict[str, float | None]  # by metric


def _spread_over_steps(name: str) -> str:
    return f"""avg({name}) AS mean, median({name}) AS median, quantile_cont({name}, 0.25) AS q25,
        quantile_cont({name}, 0.75) AS q75, sum(n)::BIGINT AS n, count({name}) AS n_points"""


# Ocean benchmarks quote this as one number for a layer. Its row has no lead day.
MISSING_OVER_ALL_LEADS = f"""
    SELECT layer, 'missing_fraction' AS metric, 'mean' AS aggregation,
        {_spread_over_steps("missing_fraction")}, mean AS value
    FROM typed WHERE lead_day IS NOT NULL GROUP BY layer HAVING n_points > 0"""


def scored_table(header: Mapping[str, Any]) -> str:
    """The stored table whose rows a run's scores summarise."""
    return "steps" if header.get("is_forecast") or header["kind"] == "observations" else "points"


def derive_scores(
    connection: DuckDBPyConnection, header: Mapping[str, Any], tables: Mapping[str, pa.Table]
) -> pa.Table:
    """The table "scores", less `run_id`. `tables` have all their columns, and hold `scored_table`.

    A few metrics lie in the other table: a forecast's whole series are those of its places, and a
    simulation's spectra are those of its steps.
    """
    table = scored_table(header)
    other = "points" if table == "steps" else "steps"
    asked = [m for m in metrics_of(other) if m.id in (header.get("extra_metrics") or ())]
    apart = [m for m in asked if (m.compute if other == "points" else m in OF_PLANES)]
    apart = apart if other in tables else []
    found = [_derived(connection, header, table, tables, lambda metric: metric not in apart)]
    if apart:
        found.append(_derived(connection, header, other, tables, apart.__contains__))
    return pa.concat_tables(found, promote_options="permissive")


def _derived(
    connection: DuckDBPyConnection,
    header: Mapping[str, Any],
    table: str,
    tables: Mapping[str, pa.Table],
    is_wanted: Callable[[Metric], bool],
) -> pa.Table:
    rows, steps, is_main = tables[table], tables.get("steps"), table == scored_table(header)
    connection.register("given", rows)
    typed = ", ".join(f"{c.name}::{type_name(c)} AS {c.name}" for c in TABLES[table].c)
    blank = "" if len(rows) else "UNION ALL BY NAME SELECT 0 AS n"
    connection.execute(f"CREATE OR REPLACE TEMP VIEW typed AS SELECT {typed} FROM given {blank}")
    extras = _map_columns(rows["extra"])
    named = {*extras, *(header.get("extra_metrics") or ())}
    metrics = [m for m in metrics_of(table) if (not is_extra(m) or m.id in named) and is_wanted(m)]
    levels = _levels(connection, table, metrics)
    spreads = _spreads(connection, table, metrics, extras, levels)
    over_steps, gridded = table == "steps", header["kind"] == "grid"
    aggregations = [headline(m, over_steps=over_steps, gridded=gridded) for m in metrics]
    found = [
        {"layer": level.layer, "lead_day": level.lead_day, "n": level.n}
        | {"metric": metric.id, "aggregation": how, "pooled": level.pooled.get(metric.id)}
        | {name: None if math.isnan(x) else x for name, x in zip(SPREAD, own, strict=True)}
        for level, spread in zip(levels, spreads, strict=True)
        for metric, how, own in zip(metrics, aggregations, spread.T.tolist(), strict=True)
    ]
    scores = f"""SELECT *, {HEADLINE} AS value
        FROM (SELECT unnest(from_json($found, {literal(json.dumps([_ROW]))}), recursive := true))"""
    if is_main and header.get("is_forecast"):
        scores += f" UNION ALL BY NAME {MISSING_OVER_ALL_LEADS}"
    elif is_main and table == "points" and steps and steps["missing"].null_count < len(steps):
        connection.register("given_steps", steps.select(["layer", "n", *MISSING]))
        scores += "".join(f" UNION ALL BY NAME {_missing_from_steps(name)}" for name in MISSING)
    # By way of a table, as `sql` would plan the query twice.
    connection.execute(
        f"""CREATE OR REPLACE TEMP TABLE derived AS SELECT s.*, d.depth FROM ({scores}) s
        JOIN (SELECT layer, median(depth) AS depth FROM typed GROUP BY ALL) d
            ON {same(["layer"], "s", "d")}
        ORDER BY d.depth, s.layer, s.lead_day,
            list_position({literals(metric.id for metric in metrics)}, s.metric)""",
        {"found": json.dumps(found)},
    )
    return connection.sql("FROM derived").to_arrow_table()


def _missing_from_steps(metric: str) -> str:
    """A place that the model lacks altogether has no row in "points", so the steps tell."""
    total, value = ("sum(missing)", "pooled") if metric == "missing" else ("NULL", "mean")
    return f"""
        SELECT layer::VARCHAR AS layer, '{metric}' AS metric, '{value}' AS aggregation,
            {total}::DOUBLE AS pooled, {_spread_over_steps(metric)}, {value} AS value
        FROM given_steps GROUP BY layer"""


def _levels(connection: DuckDBPyConnection, table: str, metrics: Sequence[Metric]) -> list[_Level]:
    poolable = [metric for metric in metrics if can_pool(metric)]
    whole = pool("typed", BY, table, metrics, also={"size": "count(*)"})
    staged, values = in_stages(f"({whole})", poolable)
    columns = ["layer", "lead_day", "size", "n", *(f"({value})::DOUBLE" for value in values)]
    rows = connection.execute(f"SELECT {', '.join(columns)} FROM {staged}").fetchall()
    ids = [metric.id for metric in poolable]
    return [
        _Level(layer, lead_day, size, n, dict(zip(ids, pooled, strict=True)))
        for layer, lead_day, size, n, *pooled in rows
    ]


def _map_columns(maps: pa.ChunkedArray) -> dict[str, NDArray[np.float64]]:
    """Each key's values, NaN for NULL. DuckDB takes six times as long to import Arrow's maps."""
    if maps.null_count == len(maps):
        return {}
    whole = pa.concat_arrays(maps.chunks)
    keys, items = whole.keys.dictionary_encode(), whole.items
    offsets = np.frombuffer(whole.buffers()[1], np.int32, len(whole) + 1)
    key = np.frombuffer(keys.indices.buffers()[1], np.int32, len(items))
    columns = np.full((len(keys.dictionary), len(whole)), np.nan)
    columns[key, np.arange(len(whole)).repeat(offsets[1:] - offsets[:-1])] = as_numbers(items)
    return dict(zip(keys.dictionary.to_pylist(), columns, strict=True))


def _spreads(
    connection: DuckDBPyConnection,
    table: str,
    metrics: Sequence[Metric],
    extras: dict[str, NDArray[np.float64]],
    levels: Sequence[_Level],
) -> list[NDArray[np.float64]]:
    """Each level's [`SPREAD`, metric].

    The metrics of each row come from SQL, but NumPy finds their quartiles four times faster.
    """
    cases = " ".join(
        f"WHEN layer IS NOT DISTINCT FROM {literal(layer)} "
        f"AND lead_day IS NOT DISTINCT FROM {'NULL' if lead is None else lead} THEN {index}"
        for index, (layer, lead, *_) in enumerate(levels)
    )
    size = sum(level.size for level in levels)
    weighing = "1" if table == "steps" else "coalesce(place_weight, 0)"
    level, weight = _fetch(
        connection, "typed", [f"CASE {cases} END", weighing], np.empty((2, size))
    )
    rows_of = [np.flatnonzero(level == index) for index in range(len(levels))]
    spreads: list[list[NDArray[np.float64]]] = [[] for _ in levels]
    buffer = np.empty((min(max(FETCHED // size, 1), len(metrics)), size))
    for first in range(0, len(metrics), len(buffer)):
        some = metrics[first : first + len(buffer)]
        staged, columns = in_stages("typed", some)
        columns = [
            "NULL" if m.id in extras else "nullif(n, 0)" if m.id == "n" else column
            for m, column in zip(some, columns, strict=True)
        ]
        fetched = _fetch(connection, staged, columns, buffer[: len(some)])
        for row, metric in zip(fetched, some, strict=True):
            if metric.id in extras:
                row[:] = extras.pop(metric.id)
        for rows, parts in zip(rows_of, spreads, strict=True):
            values, own = (fetched[:, rows], weight[rows]) if levels[1:] else (fetched, weight)
            many = max(1, BLOCK // rows.size)
            parts += [spread_of(values[i : i + many], own) for i in range(0, len(values), many)]
    return [np.hstack(parts) for parts in spreads]


def _fetch(
    connection: DuckDBPyConnection, rows: str, columns: Sequence[str], result: NDArray[np.float64]
) -> NDArray[np.float64]:
    fetch_columns(connection, rows, columns, result)
    mapped_pages.release()
    return result

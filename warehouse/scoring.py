"""Derive the rows of `scores` from a run's statistics."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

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
    is_extra,
    metrics_of,
    pool,
    same,
    value_of,
)
from strandline.warehouse.spread import BLOCK, FETCHED, SPREAD, fetch_columns, spread_of
from strandline.warehouse.sql_text import literal, literals

BY = ("layer", "lead_day")
MISSING = ("missing", "missing_fraction")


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
    scores = _scores(table, metrics, _spread(connection, table, metrics, extras), header["kind"])
    if is_main and header.get("is_forecast"):
        scores += f" UNION ALL BY NAME {MISSING_OVER_ALL_LEADS}"
    elif is_main and table == "points" and steps and steps["missing"].null_count < len(steps):
        connection.register("given_steps", steps.select(["layer", "n", *MISSING]))
        scores += "".join(f" UNION ALL BY NAME {_missing_from_steps(name)}" for name in MISSING)
    # By way of a table, as `sql` would plan the long query twice.
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE derived AS SELECT s.*, d.depth FROM ({scores}) s
        JOIN (SELECT layer, median(depth) AS depth FROM typed GROUP BY ALL) d
            ON {same(["layer"], "s", "d")}
        ORDER BY d.depth, s.layer, s.lead_day,
            list_position({literals(metric.id for metric in metrics)}, s.metric)""")
    return connection.sql("FROM derived").to_arrow_table()


def _missing_from_steps(metric: str) -> str:
    """A place that the model lacks altogether has no row in "points", so the steps tell."""
    total, value = ("sum(missing)", "pooled") if metric == "missing" else ("NULL", "mean")
    return f"""
        SELECT layer::VARCHAR AS layer, '{metric}' AS metric, '{value}' AS aggregation,
            {total}::DOUBLE AS pooled, {_spread_over_steps(metric)}, {value} AS value
        FROM given_steps GROUP BY layer"""


def _scores(table: str, metrics: Sequence[Metric], spread: str, kind: str) -> str:
    pooled = [f"({value_of(m) if can_pool(m) else 'NULL'})::DOUBLE" for m in metrics]
    headlines = [headline(m, over_steps=table == "steps", gridded=kind == "grid") for m in metrics]
    return f"""
        SELECT *, {HEADLINE} AS value
        FROM (
            SELECT whole.layer, whole.lead_day, n,
                unnest({literals(metric.id for metric in metrics)}) AS metric,
                unnest({literals(headlines)}) AS aggregation,
                unnest([{", ".join(pooled)}]) AS pooled, unnest(n_points)::BIGINT AS n_points,
                {", ".join(f"nullif(unnest({name}), 'NaN') AS {name}" for name in SPREAD[:-1])}
            FROM ({pool("typed", BY, table, metrics)}) whole
            JOIN ({spread}) parts ON {same(BY, "whole", "parts")}
        )"""


def _map_columns(maps: pa.ChunkedArray) -> dict[str, NDArray[np.float64]]:
    """Each key's values, NaN for NULL. DuckDB takes six times as long to import Arrow's maps."""
    if maps.null_count == len(maps):
        return {}
    whole = pa.concat_arrays(maps.chunks)
    keys, items = whole.keys.dictionary_encode(), whole.items
    valid, data = items.buffers()
    values = np.frombuffer(data, np.float64, len(items))
    if items.null_count:
        known = np.unpackbits(np.frombuffer(valid, np.uint8), count=len(items), bitorder="little")
        values = np.where(known, values, np.nan)
    offsets = np.frombuffer(whole.buffers()[1], np.int32, len(whole) + 1)
    key = np.frombuffer(keys.indices.buffers()[1], np.int32, len(items))
    columns = np.full((len(keys.dictionary), len(whole)), np.nan)
    columns[key, np.arange(len(whole)).repeat(offsets[1:] - offsets[:-1])] = values
    return dict(zip(keys.dictionary.to_pylist(), columns, strict=True))


def _spread(
    connection: DuckDBPyConnection,
    table: str,
    metrics: Sequence[Metric],
    extras: dict[str, NDArray[np.float64]],
) -> str:
    """A query of each level's `SPREAD`, as lists with an item for each metric.

    The metrics of each row come from SQL, but NumPy finds their quartiles four times faster.
    """
    levels = connection.execute(
        "SELECT layer, lead_day, count(*) FROM typed GROUP BY ALL"
    ).fetchall()
    cases = " ".join(
        f"WHEN layer IS NOT DISTINCT FROM {literal(layer)} "
        f"AND lead_day IS NOT DISTINCT FROM {'NULL' if lead is None else lead} THEN {index}"
        for index, (layer, lead, _) in enumerate(levels)
    )
    size = sum(count for *_, count in levels)
    weighing = "1" if table == "steps" else "coalesce(place_weight, 0)"
    level, weight = _fetch(connection, [f"CASE {cases} END", weighing], np.empty((2, size)))
    rows_of = [np.flatnonzero(level == index) for index in range(len(levels))]
    spreads: list[list[NDArray[np.float64]]] = [[] for _ in levels]
    buffer = np.empty((min(max(FETCHED // size, 1), len(metrics)), size))
    for first in range(0, len(metrics), len(buffer)):
        some = metrics[first : first + len(buffer)]
        columns = [
            "NULL" if m.id in extras else "nullif(n, 0)" if m.id == "n" else value_of(m)
            for m in some
        ]
        fetched = _fetch(connection, columns, buffer[: len(some)])
        for row, metric in zip(fetched, some, strict=True):
            if metric.id in extras:
                row[:] = extras.pop(metric.id)
        for rows, parts in zip(rows_of, spreads, strict=True):
            values, own = (fetched[:, rows], weight[rows]) if levels[1:] else (fetched, weight)
            many = max(1, BLOCK // rows.size)
            parts += [spread_of(values[i : i + many], own) for i in range(0, len(values), many)]
    found = [
        {"layer": layer, "lead_day": lead_day}
        | dict(zip(SPREAD, np.hstack(parts).tolist(), strict=True))
        for (layer, lead_day, _), parts in zip(levels, spreads, strict=True)
    ]
    shape = {"layer": "VARCHAR", "lead_day": "INTEGER"} | {name: ["DOUBLE"] for name in SPREAD}
    parsed = f"from_json({literal(json.dumps(found))}, {literal(json.dumps([shape]))})"
    return f"SELECT unnest({parsed}, recursive := true)"


def _fetch(
    connection: DuckDBPyConnection, columns: Sequence[str], result: NDArray[np.float64]
) -> NDArray[np.float64]:
    fetch_columns(connection, "typed", columns, result)
    mapped_pages.release()
    return result

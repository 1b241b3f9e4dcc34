"""Derive the rows of `scores` from a run's statistics."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from strandline.common.schema import TABLES
from strandline.metrics import Metric
from strandline.metrics.of_ocean import OF_PLANES
from strandline.warehouse.aggregate import (
    POOLED_COLUMNS,
    can_pool,
    columns_of,
    headline,
    is_extra,
    is_of_places,
    metrics_of,
    pool,
    pooled_terms,
)
from strandline.warehouse.layer_days import LayerDays, numbers_of
from strandline.warehouse.row_queries import (
    RowQuery,
    as_column,
    as_numbers,
    as_table,
    metrics_query,
    term_column,
)
from strandline.warehouse.spread import SPREAD, Floats, spread_of
from strandline.warehouse.storage.arrow_types import arrow_schema

HELD = 5_000_000  # metrics' values that may be in memory at once
Row = dict[str, Any]


def scored_table(header: Mapping[str, Any]) -> str:
    """The stored table whose rows a run's scores summarise."""
    return "steps" if header.get("is_forecast") or header["kind"] == "observations" else "points"


def derive_scores(
    header: Mapping[str, Any], tables: Mapping[str, pa.Table], threads: int
) -> pa.Table:
    """The table "scores", less `run_id`. `tables` have all their columns, and hold `scored_table`.

    A few metrics lie in the other table: a forecast's whole series are those of its places, as is
    most of a forecast at stations. A simulation's spectra are those of its steps.
    """
    table = scored_table(header)
    other = "points" if table == "steps" else "steps"
    asked = [m for m in metrics_of(other) if m.id in (header.get("extra_metrics") or ())]
    if other == "points":
        offered = [m for m in metrics_of(other) if m in asked or not m.compute]
        apart = [m for m in offered if is_of_places(m, header["kind"])]
    else:
        apart = [m for m in asked if m in OF_PLANES]
    apart = apart if other in tables else []
    own = [metric for metric in metrics_of(table) if metric not in apart]
    found = _scores(header, table, tables[table], own, _missing(header, tables), threads)
    if apart:
        found += _scores(header, other, tables[other], apart, [], threads)
    return _as_arrow(found)


def _scores(
    header: Mapping[str, Any],
    table: str,
    rows: pa.Table,
    offered: Sequence[Metric],
    of_layers: Sequence[Row],
    threads: int,
) -> list[Row]:
    """The scores of those `offered` metrics that the rows can give, with `of_layers` among them.

    They are in order of depth, layer and lead day.
    """
    layer_days, terms = LayerDays(rows), _map_columns(rows["extra"])
    named = {*terms, *(header.get("extra_metrics") or ())}
    metrics = tuple(metric for metric in offered if not is_extra(metric) or metric.id in named)
    given = rows if len(rows) else as_table({"n": np.zeros(1)})
    given = given.append_column("layer_day", as_column(layer_days.of_row))
    for key in list(terms):
        given = given.append_column(term_column(key), as_column(terms.pop(key)))
    over_steps, gridded = table == "steps", header["kind"] == "grid"
    if over_steps or not len(rows):
        weight = np.ones(len(given))
    else:
        weight = np.nan_to_num(numbers_of(rows["place_weight"]), copy=False)
    pairs, pooled = _pooled(table, metrics, given, len(layer_days.keys), threads)
    spreads = _spreads(metrics, given, layer_days, weight, threads)
    aggregations = [headline(m, over_steps=over_steps, gridded=gridded) for m in metrics]
    found = [
        _row(layer, lead_day, metric.id, how, n, whole, spread)
        for (layer, lead_day), n, wholes, of_layer_day in zip(
            layer_days.keys, pairs, pooled.T.tolist(), spreads, strict=True
        )
        for metric, how, whole, spread in zip(
            metrics, aggregations, wholes, of_layer_day.T.tolist(), strict=True
        )
    ]
    depths = layer_days.depths()
    found += [row for row in of_layers if row["layer"] in depths]
    found = [row | {"depth": depths[row["layer"]]} for row in found]
    keys = ("depth", "layer", "lead_day")
    return sorted(found, key=lambda row: [(row[key] is None, row[key]) for key in keys])


def _row(
    layer: str | None,
    lead_day: int | None,
    metric: str,
    aggregation: str,
    n: float,
    pooled: float,
    spread: Sequence[float],
) -> Row:
    """One row of the table "scores", less its depth."""
    numbers = {"pooled": pooled, **dict(zip(SPREAD, spread, strict=True))}
    row: Row = {name: None if math.isnan(value) else value for name, value in numbers.items()}
    row |= {"value": row[aggregation], "n": int(n), "n_points": int(row["n_points"])}
    return dict(row, layer=layer, lead_day=lead_day, metric=metric, aggregation=aggregation)


def _as_arrow(rows: Sequence[Row]) -> pa.Table:
    """By way of JSON, because Arrow's own converter imports pandas."""
    schema = arrow_schema(list(TABLES["scores"].columns)[1:])
    return pyarrow.json.read_json(
        pa.BufferReader("\n".join(map(json.dumps, rows)).encode()),
        pyarrow.json.ReadOptions(use_threads=False),
        pyarrow.json.ParseOptions(explicit_schema=schema),
    )


def _missing(header: Mapping[str, Any], tables: Mapping[str, pa.Table]) -> list[Row]:
    """What the model lacks of each layer, from the steps.

    Ocean benchmarks quote a forecast's missing fraction as one number over all its lead days.
    And a place that a simulation lacks altogether has no row in "points".
    """
    steps, is_forecast = tables.get("steps"), header.get("is_forecast")
    if not steps or (not is_forecast and scored_table(header) == "steps"):
        return []
    if not is_forecast and steps["missing"].null_count == len(steps):
        return []
    layer_days, found = LayerDays(steps), []
    n, missing, fraction = (numbers_of(steps[c]) for c in ("n", "missing", "missing_fraction"))
    has_lead = np.isfinite(numbers_of(steps["lead_day"]))
    for layer, inside in layer_days.layers():
        own = inside & has_lead if is_forecast else inside
        if is_forecast and np.isnan(fraction[own]).all():
            continue
        pairs, values = np.nansum(n[own]), np.stack([missing[own], fraction[own]])
        of_counts, of_fractions = spread_of(values, np.ones(own.sum())).T.tolist()
        if not is_forecast:
            total = float(np.nansum(missing[own])) if of_counts[-1] else math.nan
            found.append(_row(layer, None, "missing", "pooled", pairs, total, of_counts))
        found.append(_row(layer, None, "missing_fraction", "mean", pairs, math.nan, of_fractions))
    return found


def _map_columns(maps: pa.ChunkedArray) -> dict[str, Floats]:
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


def _pooled(
    table: str, metrics: tuple[Metric, ...], given: pa.Table, layer_days: int, threads: int
) -> tuple[Floats, Floats]:
    """The pairs of each layer and lead day as one sample: their number, and [metric, each]."""
    names, query = _pooling(table, metrics, is_split=layer_days > 1)
    statistics = dict(zip(names, query(given, threads), strict=True))
    values = metrics_query(metrics)(as_table(statistics), threads)
    values[[not can_pool(metric) for metric in metrics]] = np.nan
    return statistics["n"], values


@lru_cache(64)
def _pooling(table: str, metrics: tuple[Metric, ...], is_split: bool) -> tuple[list[str], RowQuery]:
    """The query that pools the rows by layer and lead day, and the names of its statistics."""
    terms, by = pooled_terms(metrics), ["layer_day"] if is_split else []
    totals = {f"term_{index}": total for index, total in enumerate(terms.values())}
    stored = sorted(POOLED_COLUMNS.intersection(columns_of(table)))
    rows = f"({pool('given', by, table, also=totals)}) {'ORDER BY layer_day' * is_split}"
    return [*stored, *map(term_column, terms)], RowQuery([*stored, *totals], rows, by)


def _spreads(
    metrics: tuple[Metric, ...],
    given: pa.Table,
    layer_days: LayerDays,
    weight: Floats,
    threads: int,
) -> list[Floats]:
    """[`SPREAD`, metric] by layer and lead day. A large table gives a few metrics at a time."""
    rows_of, most = layer_days.rows(), min(max(HELD // len(given), 1), len(metrics))
    room, found = np.empty((most, len(given))), []
    for first in range(0, len(metrics), most):
        some = metrics[first : first + most]
        values = metrics_query(some)(given, threads, out=room[: len(some)])
        for metric, own in zip(some, values, strict=True):
            if metric.id == "n":
                own[own == 0] = np.nan  # a row with no pairs counts for no metric
        found.append([spread_of(values[:, rows], weight[rows]) for rows in rows_of])
    return [np.hstack(parts) for parts in zip(*found, strict=True)]

"""SQL that pools rows of statistics and derives their metrics: for runs and slices alike."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from strandline.common.schema import BASE, CYCLE, EXTREMES, TABLES
from strandline.metrics import OTHER_METRIC, Metric, all_metrics, expression
from strandline.metrics.of_ensembles import OUTCOMES, term
from strandline.metrics.of_forecasts import OF_FORECASTS
from strandline.metrics.of_ocean import OF_PLANES
from strandline.warehouse.sql_text import identifier, literals, words

ROUNDING = 1e-12
SIDES = ("model", "reference")
COUNTS = ("n", "missing", *OUTCOMES)
NULLABLE_KEYS = ("layer", "depth", "lead_day", "station", "lat", "lon")
SEASON = "['DJF', 'MAM', 'JJA', 'SON'][month(time) % 12 // 3 + 1]"
WEIGHT = "place_weight * time_weight"
HEADLINE = "CASE aggregation WHEN 'pooled' THEN pooled WHEN 'mean' THEN mean ELSE median END"
POOLED_COLUMNS = {column.name for column in (*BASE, *EXTREMES)} | {"missing"}
STATISTICS = POOLED_COLUMNS | {column.name for column in CYCLE} | {"missing_fraction", "extra"}


def columns_of(table: str) -> list[str]:
    return TABLES[table].columns.keys()


def value_of(metric: Metric) -> str:
    """A metric as SQL over a row of statistics, which may hold it as a column."""
    if metric.id in STATISTICS:
        return metric.id
    return term(metric.id) if metric.sql is None else expression(metric.id)


@cache
def needs(metric: Metric) -> set[str]:
    """The stored columns that a metric is derived from."""
    return words(value_of(metric)) & STATISTICS


def is_extra(metric: Metric) -> bool:
    """Whether it is read from the column `extra`, which only some runs fill."""
    return "extra" in needs(metric)


def is_of_terms(metric: Metric) -> bool:
    """Whether it is derived from terms in `extra`, and so pooled from their totals."""
    return is_extra(metric) and metric.sql is not None


def pooled_terms(metrics: Iterable[Metric]) -> dict[str, str]:
    """The aggregate of each key of `extra` that these metrics read."""
    texts = (value_of(metric) for metric in metrics if is_extra(metric) and can_pool(metric))
    return {
        name: f"sum({term(name)})" if name in COUNTS else weighted_mean(term(name), WEIGHT)
        for text in texts
        for name in re.findall(r"extra, '(\w+)'", text)
    }


def metrics_of(table: str) -> list[Metric]:
    """The metrics that the rows of a stored table can give."""
    stored, of_steps = set(columns_of(table)), {m.id for m in (*OF_FORECASTS, *OF_PLANES)}
    return [
        metric
        for metric in all_metrics().values()
        if needs(metric) <= stored
        and (table == "steps" or metric.id not in of_steps)
        and (table != "steps" or not metric.compute)
    ]


def metric_columns(metrics: Iterable[Metric]) -> str:
    """A select list with a column per metric, for rows of statistics."""
    return ", ".join(f"{value_of(m)} AS {identifier(m.id)}" for m in metrics)


def in_stages(rows: str, metrics: Sequence[Metric]) -> tuple[str, list[str]]:
    """A relation that extends `rows`, and each metric's value in it.

    Metrics build on each other. Spelt out in full, as by `value_of`, they take DuckDB twice as
    long to plan and to compute. Here each is a column, which the later stages read.
    """
    stages: dict[int, list[str]] = {}

    @cache
    def place(id_: str) -> tuple[int, str]:
        sql = all_metrics()[id_].sql
        if sql is None or sql in STATISTICS:
            return 0, expression(id_)
        stage = 1 + max((place(other)[0] for other in OTHER_METRIC.findall(sql)), default=0)
        own = OTHER_METRIC.sub(lambda other: place(other[1])[1], sql)
        stages.setdefault(stage, []).append(f"{own} AS metric_{id_}")
        return stage, f"metric_{id_}"

    values = [place(m.id)[1] if m.sql and m.id not in STATISTICS else value_of(m) for m in metrics]
    for _, columns in sorted(stages.items()):
        rows = f"(SELECT *, {', '.join(columns)} FROM {rows})"
    return rows, values


def can_pool(metric: Metric) -> bool:
    """A metric of the pairs that is declared as pooled is a mean, so it pools as one."""
    if is_extra(metric):
        return metric.aggregation == "pooled"
    return needs(metric) <= POOLED_COLUMNS


def weighted_mean(value: str, weight: str) -> str:
    """The aggregate over the rows where `value` is defined."""
    total = f"sum(CASE WHEN ({value}) IS NOT NULL THEN {weight} END)"
    return f"sum(({weight}) * ({value})) / nullif({total}, 0)"


def summed_products(x: str, y: str, weight: str) -> str:
    """The aggregate Σw(x − μx)(y − μy), from DuckDB's centred covariances: raw squares cancel."""
    mean = f"sum({weight} * {x}) / nullif(sum({weight}), 0)"
    covariance = f"covar_pop({weight} * {x}, {y}) - {mean} * covar_pop({weight}, {y})"
    return f"count({weight} * {x}) * ({covariance})"


def same(by: Sequence[str], left: str, right: str) -> str:
    """A join condition. NULL equals NULL only where it must, as filters cannot cross that test."""
    tests = {key: "IS NOT DISTINCT FROM" if key in NULLABLE_KEYS else "=" for key in by}
    return (
        " AND ".join(f"{left}.{key} {test} {right}.{key}" for key, test in tests.items()) or "true"
    )


def pool(
    rows: str,
    by: Sequence[str],
    table: str,
    metrics: Iterable[Metric] = (),
    also: Mapping[str, str] | None = None,
) -> str:
    """A query with one row of BASE statistics for each group, as if its pairs were one sample.

    `rows` names a relation with the columns `by` and the statistics of the stored `table`.
    EXTREMES and `missing` are pooled where that table has them, and so is each of `metrics`
    that lives in `extra` and can be. `also` names further aggregates of the rows.
    It is one grouping with no join, so that any filter on `by` reaches the rows.
    """
    stored = columns_of(table)
    keys = "".join(f"{key}, " for key in by)
    means = ["model_mean", "reference_mean", "bias", "mae", "reference_negative_mean"]
    first = [f"sum({WEIGHT} * {name}) / nullif(sum({WEIGHT}), 0) AS {name}" for name in means]
    passed = ["n", "bias", "mae", "reference_negative_mean"]
    if "missing" in stored:
        first.append("sum(missing)::BIGINT AS missing")
        passed.append("missing")
    if terms := pooled_terms(metrics):
        first.append(f"MAP({literals(terms)}, [{', '.join(terms.values())}]) AS extra")
        passed.append("extra")
    for name, aggregate in (also or {}).items():
        first.append(f"{aggregate} AS {name}")
        passed.append(name)
    last = []
    for side in SIDES:
        low, high = f"{side}_mean - {side}_sd", f"{side}_mean + {side}_sd"
        if f"{side}_min" in stored:
            first += [f"min({side}_min) AS {side}_min", f"max({side}_max) AS {side}_max"]
            passed += [f"{side}_min", f"{side}_max"]
            low, high = f"coalesce({side}_min, {low})", f"coalesce({side}_max, {high})"
        rounding = f"{ROUNDING} * greatest(abs(min({low})), abs(max({high})))"
        first += [
            f"{rounding} AS {side}_rounding",
            f"max({high}) - min({low}) > {rounding} AS {side}_varies",
        ]
        last += [
            f"c.{side}_mean * (abs(c.{side}_mean) > {side}_rounding)::INTEGER + 0 AS {side}_mean",
            f"sqrt({side}_variance) * {side}_varies::INTEGER AS {side}_sd",
        ]

    def moment(within: str, x: str, y: str) -> str:
        between = summed_products(x, y, WEIGHT)
        return f"(sum({WEIGHT} * {within}) + {between}) / nullif(sum({WEIGHT}), 0)"

    def variance(deviation: str, mean: str) -> str:
        return f"abs({moment(f'{deviation} * {deviation}', mean, mean)})"

    covariance = "coalesce(r, 0) * model_sd * reference_sd"
    return f"""
        SELECT {", ".join(f"c.{name}" for name in (*by, *passed))}, {", ".join(last)},
            c.weight AS place_weight, 1.0::DOUBLE AS time_weight, sqrt(error_variance) AS ubrmse,
            CASE WHEN model_varies AND reference_varies AND model_variance * reference_variance > 0
                THEN greatest(-1, least(1, covariance / sqrt(model_variance * reference_variance)))
            END AS r
        FROM (
            SELECT {keys} coalesce(sum(n), 0)::BIGINT AS n, sum({WEIGHT}) AS weight,
                {variance("model_sd", "model_mean")} AS model_variance,
                {variance("reference_sd", "reference_mean")} AS reference_variance,
                {variance("ubrmse", "bias")} AS error_variance,
                {moment(covariance, "model_mean", "reference_mean")} AS covariance,
                {", ".join(first)}
            FROM {rows} GROUP BY ALL
        ) c"""


@cache
def is_of_places(metric: Metric, kind: str) -> bool:
    """Whether a forecast finds it at each place, along its starts, as a simulation does along time.

    Stations are few and unlike. Across them, KGE would only reward knowing the larger river.
    """
    is_of_moments = not is_extra(metric) and needs(metric) <= POOLED_COLUMNS - {"missing"}
    return bool(metric.compute) or (kind == "stations" and is_of_moments)


def headline(metric: Metric, *, over_steps: bool = False, gridded: bool = False) -> str:
    """Which aggregation a metric's `value` is. Forecasts and moving observations go by steps."""
    if metric.id in COUNTS or (is_of_terms(metric) and can_pool(metric)):
        return "pooled"
    if over_steps:
        return "pooled" if can_pool(metric) and not gridded else "mean"
    return metric.aggregation

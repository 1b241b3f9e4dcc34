"""Table macros for the common questions. A model is named as NAME or NAME@VERSION."""

from strandline.metrics import all_metrics, expression
from strandline.warehouse.aggregate import WEIGHT, metric_columns, weighted_mean
from strandline.warehouse.views import RUN_KEY, SqlView, with_runs


def is_model(parameter: str) -> str:
    """A bare name stands for the newest version that has been evaluated."""
    return f"""model || '@' || version = (
        SELECT arg_max(model || '@' || version, (ingested_at, created_at)) FROM runs
        WHERE is_latest AND {parameter} IN (model, model || '@' || version))"""


def of_model(table: str) -> str:
    return with_runs(table, f"is_latest AND {is_model('model_name')}")


def worst_stations() -> str:
    metrics = metric_columns(all_metrics()[name] for name in ("n", "bias", "rmse", "r", "kge"))
    return f"""
        SELECT {RUN_KEY}, layer, lead_day, station, lat, lon, {metrics}
        FROM {of_model("points")} WHERE station IS NOT NULL
        QUALIFY row_number() OVER (PARTITION BY run_id, layer, lead_day ORDER BY rmse DESC)
            <= how_many
        ORDER BY variable, reference, protocol, layer, lead_day, rmse DESC"""


def errors() -> str:
    return f"""sum(n)::BIGINT AS n, {weighted_mean("bias", WEIGHT)} AS bias,
        {weighted_mean("mae", WEIGHT)} AS mae,
        sqrt({weighted_mean(expression("mse"), WEIGHT)}) AS rmse"""


EAST_OF_WEST = "((lon - west) % 360 + 360) % 360"

VIEWS = (
    SqlView(
        "best_models",
        "Models in order of one metric, among those with the same protocol and sample",
        """SELECT variable, reference, protocol, sample_id, layer, lead_day, model, version, value,
                rank() OVER (
                    PARTITION BY variable, reference, protocol, sample_id, layer, lead_day
                    ORDER BY abs(value - best)
                ) AS place
            FROM scores JOIN (SELECT metric, best FROM metrics) USING (metric)
            WHERE metric = by_metric AND value IS NOT NULL AND best IS NOT NULL
            ORDER BY variable, reference, protocol, sample_id, layer, lead_day, place""",
        parameters="by_metric",
    ),
    SqlView(
        "score_changes",
        "Two models' scores side by side. The difference is NULL where their samples differ",
        f"""SELECT a.variable, a.reference, a.protocol, a.layer, a.lead_day, a.metric,
                a.value AS value_a, b.value AS value_b,
                CASE WHEN a.sample_id = b.sample_id THEN a.value - b.value END AS difference
            FROM (FROM scores WHERE {is_model("name_a")}) a
            JOIN (FROM scores WHERE {is_model("name_b")}) b
                ON (a.variable, a.reference, a.protocol, a.layer, a.lead_day, a.metric)
                IS NOT DISTINCT FROM
                (b.variable, b.reference, b.protocol, b.layer, b.lead_day, b.metric)
            QUALIFY a.reference_version = b.reference_version OR NOT bool_or(
                a.reference_version = b.reference_version
            ) OVER (PARTITION BY a.variable, a.reference, a.protocol)""",
        parameters="name_a, name_b",
    ),
    SqlView(
        "worst_stations",
        "A model's stations with the largest rmse, for each run",
        worst_stations,
        parameters="model_name, how_many",
    ),
    SqlView(
        "box_errors",
        "A model's pooled errors over the cells in a box; west > east crosses 180 degrees",
        lambda: (
            f"""SELECT {RUN_KEY}, layer, lead_day, {errors()} FROM {of_model("points")}
            WHERE station IS NULL AND lat BETWEEN south AND north
                AND {EAST_OF_WEST} <= CASE WHEN west > east THEN 360 ELSE 0 END + east - west
            GROUP BY {RUN_KEY}, layer, lead_day"""
        ),
        parameters="model_name, west, south, east, north",
    ),
    SqlView(
        "yearly_errors",
        "A model's pooled errors in each calendar year",
        lambda: (
            f"""SELECT {RUN_KEY}, layer, lead_day, year(time) AS year, {errors()}
            FROM {of_model("steps")} GROUP BY {RUN_KEY}, layer, lead_day, year(time)
            ORDER BY variable, reference, protocol, layer, lead_day, year"""
        ),
        parameters="model_name",
    ),
)

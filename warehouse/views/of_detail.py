"""Metrics and values by cell, station, time step and lead day."""

from strandline.common.schema import BASE, EXTREMES
from strandline.warehouse.aggregate import metric_columns, metrics_of
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest

STEP_METRICS = ("mse", "rmse", "missing", "missing_fraction", "separation_km", "iiee")
MOMENTS = "model_mean, reference_mean, model_sd, reference_sd, place_weight, time_weight"


def of_points(leading: str, trailing: str, where: str) -> str:
    metrics = metric_columns(metric for metric in metrics_of("points") if metric.id != "n")
    return of_latest(
        "points", f"{leading}, layer, lead_day, n, {metrics}, depth, {MOMENTS}, {trailing}", where
    )


def step_metrics() -> str:
    statistics = ", ".join(column.name for column in (*BASE, *EXTREMES))
    errors = metric_columns(m for m in metrics_of("steps") if m.id in STEP_METRICS)
    return of_latest(
        "steps",
        f"""time, layer, depth, lead_day, {statistics}, {errors}, valid_hash""",
    )


def lead_metrics() -> str:
    values = [
        f"(max(value) FILTER (metric = '{name}'))::{kind} AS {name}"
        for name, kind in {
            "missing": "BIGINT",
            "missing_fraction": "DOUBLE",
            "bias": "DOUBLE",
            "rmse": "DOUBLE",
            "separation_km": "DOUBLE",
        }.items()
    ]
    return f"""
        SELECT {RUN_KEY}, layer, depth, lead_day, n, {", ".join(values)}
        FROM scores WHERE lead_day IS NOT NULL GROUP BY ALL"""


START_METRICS = f"""
    SELECT {RUN_KEY}, layer, depth, lead_day, time AS start, n, missing_fraction, bias, rmse,
        median(rmse) OVER (PARTITION BY {RUN_KEY}, layer, lead_day) AS usual_rmse,
        rmse / nullif(usual_rmse, 0) AS times_usual
    FROM step_metrics WHERE lead_day IS NOT NULL"""

VIEWS = (
    SqlView(
        "cell_metrics",
        "One row for each latest run, cell, layer and lead day, with a column for each metric",
        lambda: of_points("lat, lon, area", "height, width, label", "station IS NULL"),
    ),
    SqlView(
        "station_metrics",
        "One row for each latest run, station, layer and lead day, with a column for each metric",
        lambda: of_points("station, lat, lon", "attributes, label", "station IS NOT NULL"),
    ),
    SqlView(
        "lead_metrics",
        "The headline values of each latest forecast run, by layer and lead day",
        lead_metrics,
    ),
    SqlView(
        "step_metrics",
        "Statistics over space for each latest run and time step, or forecast start and lead day",
        step_metrics,
    ),
    SqlView(
        "start_metrics",
        "The error of each start of each latest forecast run, beside what is usual for the run",
        START_METRICS,
        {
            "start": "The forecast's start, UTC",
            "usual_rmse": "The median rmse of all starts, at this layer and lead day",
            "times_usual": "rmse / usual_rmse",
        },
    ),
    SqlView(
        "station_series",
        "Both sides' values for each latest run, station and time; coarsened when very long",
        of_latest("series", "station, time, model_value, reference_value, layer, depth, lead_day"),
    ),
    SqlView(
        "curves",
        "Curves of each latest run, such as the mean annual and daily cycles",
        of_latest(
            "curves",
            "curve, station, layer, depth, lead_day, position, n, model_value, reference_value",
        ),
    ),
)

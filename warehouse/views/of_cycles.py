"""Mean seasonal and daily cycles: stored for stations, and derived for the whole domain."""

from strandline.warehouse.aggregate import WEIGHT, weighted_mean
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest

# A step of several days belongs to the month of its middle, as it does at a station.
DAYS = """coalesce(try_cast(regexp_extract(step, '^([0-9]+)day', 1) AS INTEGER),
    CASE step WHEN 'week' THEN 7 WHEN 'season' THEN 90 ELSE 0 END)"""
MONTH = f"month(time + to_hours(12 * {DAYS}))"
CYCLE = "CASE curve WHEN 'hour' THEN 'utc_hour' WHEN 'solar_hour' THEN 'hour' ELSE curve END"


def of_domain(cycle: str, position: str, where: str) -> str:
    columns = f"""layer, NULL AS station, '{cycle}' AS cycle, ({position})::DOUBLE AS position,
        sum(n)::BIGINT AS n, {weighted_mean("model_mean", WEIGHT)} AS model_value,
        {weighted_mean("reference_mean", WEIGHT)} AS reference_value"""
    return f"{of_latest('steps', columns, f'NOT is_forecast AND n > 0 AND {where}')} GROUP BY ALL"


def cycles() -> str:
    of_stations = of_latest(
        "curves",
        f"layer, station, {CYCLE} AS cycle, position, n, model_value, reference_value",
        "curve IN ('month', 'hour', 'solar_hour')",
    )
    by_the_sun = of_latest(
        "daily_sums",
        f"""layer, NULL, 'hour', position, sum(n)::BIGINT, {weighted_mean("model_value", "weight")},
            {weighted_mean("reference_value", "weight")}""",
    )
    return f"""
        {of_stations}
        UNION ALL {by_the_sun} GROUP BY ALL
        UNION ALL {of_domain("month", MONTH, "coalesce(step, '') NOT LIKE 'year%'")}
        UNION ALL FROM ({of_domain("utc_hour", "epoch(time::TIME) / 3600", "true")})
        QUALIFY count(*) OVER (PARTITION BY {RUN_KEY}, layer) > 1"""


VIEWS = (
    SqlView(
        "cycles",
        "Mean seasonal and daily cycles of each latest run: for each station, and for the domain",
        cycles,
        {
            "station": "The station's id; NULL for the whole domain",
            "cycle": "month, hour (of local solar time) or utc_hour",
            "position": "The month, from 1, or the hour at which the steps start",
        },
    ),
)

"""Moving observations beside the model's values for them, and their errors by platform."""

from strandline.warehouse.aggregate import SEASON
from strandline.warehouse.regions.membership import in_regions_by_position
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest

MATCHUPS = of_latest(
    "matchups",
    f"""layer, lead_day, CASE WHEN lead_day IS NOT NULL THEN start END AS start, time,
        {SEASON} AS season, lat, lon, depth, nullif(platform, '') AS platform, model_value,
        reference_value, model_value - reference_value AS error, stands_for""",
)
COLUMNS = {
    "start": "The forecast's start; NULL for a simulation",
    "time": "When the observation was made, UTC",
    "season": "DJF, MAM, JJA or SON, by the observation's time",
    "depth": "The observation's depth, in metres",
    "error": "Model minus reference",
}
POSITIONS = f"""(
    SELECT DISTINCT {RUN_KEY}, lat, lon, NULL::DOUBLE AS height, NULL::DOUBLE AS width FROM matchups
)"""

VIEWS = (
    SqlView(
        "matchups",
        "One row for each latest run, moving observation and lead day; a sample when very many",
        MATCHUPS,
        COLUMNS,
    ),
    SqlView(
        "regional_matchups",
        "As matchups, once for each region that holds the observation. Filter it by run",
        f"""FROM matchups JOIN ({in_regions_by_position(POSITIONS, f"{RUN_KEY}, lat, lon")})
            USING ({RUN_KEY}, lat, lon)""",
        COLUMNS | {"region_set": "The region set", "region": "The region of that set"},
    ),
    SqlView(
        "platform_metrics",
        "The errors of each latest run's match-ups by platform, over all depths and lead days",
        f"""SELECT {RUN_KEY}, platform, count(*) AS n, avg(error) AS bias, avg(abs(error)) AS mae,
                sqrt(avg(error * error)) AS rmse,
                sum(error * error) / nullif(
                    sum(sum(error * error)) OVER (PARTITION BY {RUN_KEY}), 0
                ) AS error_share,
                min(time) AS first_time, max(time) AS last_time,
                arg_max(lat, (time, lat, lon)) AS lat, arg_max(lon, (time, lat, lon)) AS lon,
                max(stands_for) AS stands_for
            FROM matchups GROUP BY {RUN_KEY}, platform""",
        {
            "n": "Its stored match-ups",
            "error_share": "Its share of the run's squared error, from 0 to 1",
            "first_time": "The time of its first match-up",
            "last_time": "The time of its last",
            "lat": "The latitude of its last",
            "lon": "The longitude of its last",
        },
    ),
)

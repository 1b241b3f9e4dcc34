"""Means of both sides, and their totals over the area that they share."""

from strandline.warehouse.aggregate import weighted_mean
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest

DAYS_IN_YEAR = 365.25
# An amount in each square metre and, for a flux, the time that it takes.
AMOUNT = r"^(k?g) ?(C?)[ /]m-?2(?:[ /](s|h|d|day|yr|year)(?:-1)?)?$"
# These may be in mm, but are no store of water: a distance, or a change in one step.
NO_STORE = "depth|height|level|thickness|elevation|_change$"
COVER = "^((inundation|wetland|snow_cover|sea_ice)_fraction|permafrost_extent)$"


def budgets() -> str:
    sums = ", ".join(
        f"{weighted_mean(f'{side}_mean', 'coalesce(area, 1)')} AS {side}_mean"
        for side in ("model", "reference")
    )
    columns = f"mass_of, per_area_of, layer, lead_day, sum(area) AS m2, {sums}"
    means = of_latest("points", columns, "n > 0")
    return f"""
        WITH parsed AS (
            SELECT *, regexp_extract(
                regexp_replace(unit, '^mm', 'kg m-2'), '{AMOUNT}', ['mass', 'element', 'per']
            ) AS amount, CASE
                WHEN per_area_of IS NOT NULL THEN NULL
                WHEN unit = 'W m-2' THEN 'TW'
                WHEN unit = '1' AND regexp_matches(variable, '{COVER}') THEN 'km2'
                WHEN amount['mass'] = '' THEN NULL
                WHEN amount['per'] = '' AND regexp_matches(variable, '{NO_STORE}') THEN NULL
                WHEN amount['element'] = 'C' OR mass_of = 'C' THEN 'PgC'
                WHEN unit LIKE 'mm%' OR mass_of = 'water' THEN 'km3'
                ELSE 'Pg'
            END AS quantity, CASE
                WHEN quantity = 'TW' THEN 1e-12
                WHEN quantity = 'km2' THEN 1e-6
                WHEN quantity IS NOT NULL THEN CASE amount['mass']
                    WHEN 'kg' THEN 1e-12 ELSE 1e-15
                END * CASE
                    WHEN amount['per'] = 's' THEN 86400 * {DAYS_IN_YEAR}
                    WHEN amount['per'] = 'h' THEN 24 * {DAYS_IN_YEAR}
                    WHEN amount['per'] IN ('d', 'day') THEN {DAYS_IN_YEAR}
                    ELSE 1
                END
            END * m2 AS factor
            FROM ({means} GROUP BY ALL)
        )
        SELECT {RUN_KEY}, layer, lead_day, m2 / 1e6 AS area_km2, model_mean, reference_mean,
            model_mean * factor AS model_total, reference_mean * factor AS reference_total,
            CASE WHEN m2 > 0 THEN quantity || CASE amount['per'] WHEN '' THEN '' ELSE ' yr-1' END
            END AS total_unit
        FROM parsed"""


VIEWS = (
    SqlView(
        "budgets",
        "Each latest run's means and area totals, over the places and steps that both sides have",
        budgets,
        {
            "area_km2": "The area of the cells with pairs; NULL for stations",
            "model_mean": "The model's time means, averaged by area or over stations",
            "reference_mean": "The same for the reference",
            "model_total": "The model's time means, summed over the area",
            "reference_total": "The same for the reference",
            "total_unit": "Such as PgC yr-1 or km3 yr-1; NULL where a total has no meaning",
        },
    ),
)

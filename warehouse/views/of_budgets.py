"""Means of both sides, and their totals over the area that they share."""

from strandline.warehouse.aggregate import weighted_mean
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest


def budgets() -> str:
    sums = ", ".join(
        f"{weighted_mean(f'{side}_mean', 'coalesce(area, 1)')} AS {side}_mean"
        for side in ("model", "reference")
    )
    columns = f"total_unit, total_factor, layer, lead_day, sum(area) AS m2, {sums}"
    means = of_latest("points", columns, "n > 0")
    return f"""
        SELECT {RUN_KEY}, layer, lead_day, m2 / 1e6 AS area_km2, model_mean, reference_mean,
            model_mean * m2 * total_factor AS model_total,
            reference_mean * m2 * total_factor AS reference_total,
            CASE WHEN m2 > 0 THEN total_unit END AS total_unit
        FROM ({means} GROUP BY ALL)"""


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

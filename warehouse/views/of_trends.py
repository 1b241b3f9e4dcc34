"""The trends of the model and the reference, side by side."""

from strandline.metrics.of_ensembles import term
from strandline.warehouse.views import SqlView, of_latest

COLUMNS = {
    "model_trend": "The model's Sen slope, from its yearly means over the pairs",
    "reference_trend": "The reference's",
    "trend_error": "The first less the second",
    "model_trend_p": "The Mann-Kendall p-value of no trend in the model; NULL if it is constant",
    "reference_trend_p": "The same for the reference",
}


def trends() -> str:
    values = ", ".join(f"{term(name)} AS {name}" for name in COLUMNS)
    columns = f"layer, lead_day, station, lat, lon, {values}, unit || ' per year' AS trend_unit"
    return of_latest("points", columns, f"{term('trend_error')} IS NOT NULL")


VIEWS = (
    SqlView(
        "trends",
        "Both sides' trends at each cell or station, of the latest runs that have trend_error",
        trends,
        COLUMNS | {"trend_unit": "The unit of the three trends"},
    ),
)

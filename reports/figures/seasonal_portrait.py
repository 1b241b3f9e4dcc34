import altair as alt

from strandline.reports.charts.heat_table import STANDING, heat_table, prepare_heat
from strandline.reports.figure import figure
from strandline.reports.sections import ACROSS
from strandline.reports.view import View


@figure(
    "Seasonal portrait",
    section=ACROSS,
    order=42,
    by=("region", "metric"),
    prefer=("rmse",),
    prepare=prepare_heat("model", cell=68, **STANDING),
)
def chart(view: View) -> alt.LayerChart:
    """Each tile has Dec–Feb and Mar–May above Jun–Aug and Sep–Nov. Colours compare the seasons and
    models of one row."""
    halves = alt.Scale(domain=[False, True], padding=0)
    table = heat_table(
        view,
        "model",
        "← worse than the row's mean (σ) better →",
        step=1.3,
        gap=0.1,
        title="Each tile: DJF and MAM, above JJA and SON",
        Season="datum.season",
    )
    return table.encode(
        xOffset=alt.XOffset("is_right:N", scale=halves),
        yOffset=alt.YOffset("is_lower:N", scale=halves),
    )

import altair as alt

from strandline.reports.charts.heat_table import CELL, heat_table, prepare_heat
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import BY_LEAD
from strandline.reports.view import HOW_MADE, View


@figure(
    "Against observations (Class IV)",
    page=VARIABLE,
    section=BY_LEAD,
    order=292,
    by=("variable", "reference", "metric"),
    repeat="model",
    prefer=("rmse",),
    prepare=prepare_heat("day", cell=46),
)
def chart(view: View) -> alt.LayerChart:
    """Each cell has the error, pooled over the starts, above the count of pairs."""
    return heat_table(
        view,
        "day",
        view.text("label"),
        step=3,
        title="Lead day",
        text=f"{CELL} + '\\n' + format(datum.n, datum.n < 1e5 ? ',' : '.3s')",
        Without_a_forecast="format(datum.missing, ',')",
        **HOW_MADE,
    )

import altair as alt

from strandline.reports.charts.heat_table import heat_table, prepare_heat
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import BY_LEAD
from strandline.reports.view import HOW_MADE, View


@figure(
    "Error by lead day and depth",
    page=VARIABLE,
    section=BY_LEAD,
    order=291,
    by=("variable", "reference", "metric"),
    repeat="model",
    prefer=("rmse",),
    prepare=prepare_heat("day", cell=42),
)
def chart(view: View) -> alt.LayerChart:
    """The numbers of the curves above, for every depth."""
    return heat_table(view, "day", view.text("label"), step=2, title="Lead day", **HOW_MADE)

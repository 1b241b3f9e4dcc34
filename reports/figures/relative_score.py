import altair as alt

from strandline.reports.charts.heat_table import STANDING, STANDING_LEGEND, heat_table, prepare_heat
from strandline.reports.figure import figure
from strandline.reports.sections import BEST
from strandline.reports.view import HOW_MADE, View


@figure(
    "Errors, and who does best",
    section=BEST,
    order=21,
    by=("lead_day", "metric"),
    prefer=("rmse",),
    prepare=prepare_heat("model", **STANDING),
)
def chart(view: View) -> alt.LayerChart:
    """Any metric, in each variable's own unit. The colour is the relative score among the models
    that share a sample; a grey cell has no rival that differs."""
    return heat_table(view, "model", STANDING_LEGEND, **HOW_MADE)

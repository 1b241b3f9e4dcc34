import altair as alt

from strandline.reports.charts.heat_table import STANDING, STANDING_LEGEND, heat_table, prepare_heat
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import HOW_GOOD
from strandline.reports.view import HOW_MADE, View


@figure(
    "Metrics",
    page=VARIABLE,
    section=HOW_GOOD,
    order=300,
    by=OF_RUN,
    prepare=prepare_heat("model", **STANDING),
)
def chart(view: View) -> alt.LayerChart:
    """Headline values. Point at one, or tap it, to read how it is made."""
    return heat_table(view, "model", STANDING_LEGEND, step=1.8, **HOW_MADE)

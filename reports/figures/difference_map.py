import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_changes
from strandline.reports.figure import COMPARISON, OF_RUN, figure
from strandline.reports.sections import DIFFER
from strandline.reports.view import View


@figure(
    "Difference map",
    page=COMPARISON,
    section=DIFFER,
    order=210,
    by=("comparison", *OF_RUN, "metric"),
    prepare=prepare_changes,
    prefer=("rmse",),
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """The first model's metric minus the second's, where both have as many pairs. As in the
    scorecard, blue is where the first is better. A metric such as the bias, where neither sign is
    better, has other colours. Single places are not tested."""
    return map_chart(view, [view.text("label"), f"Difference{view.text('direction')}"])

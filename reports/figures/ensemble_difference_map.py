import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_changes
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import View


@figure(
    "Difference from the mean model",
    page=VARIABLE,
    section=WHERE,
    order=430,
    by=(*OF_RUN, "metric"),
    repeat="model",
    prepare=prepare_changes,
    prefer=("rmse",),
)
def chart(view: View) -> alt.LayerChart:
    """A model's metric minus the mean over the models, where all have as many pairs."""
    return map_chart(view, [view.text("label"), f"Minus the mean{view.text('direction')}"])

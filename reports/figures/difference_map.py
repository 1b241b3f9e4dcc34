import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_differences
from strandline.reports.figure import COMPARISON, OF_RUN, figure
from strandline.reports.view import View


@figure(
    "Difference map",
    page=COMPARISON,
    section="Where do they differ?",
    order=210,
    by=("comparison", *OF_RUN, "metric"),
    prepare=prepare_differences,
    prefer=("rmse",),
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """The first model's metric minus the second's, where both have as many pairs. For an error such
    as RMSE, blue is where the first is better. Single places are not tested."""
    return map_chart(view, f"{view.text('label')}, difference")

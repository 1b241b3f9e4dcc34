import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_maps
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import View


@figure(
    "Map by cell",
    page=VARIABLE,
    section=WHERE,
    order=400,
    by=(*OF_RUN, "metric"),
    repeat="model",
    prepare=prepare_maps,
)
def chart(view: View) -> alt.LayerChart:
    """Every cell of the common grid, on one colour scale for all models. Grey has no value."""
    return map_chart(view)

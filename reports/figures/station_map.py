import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_maps
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import View


@figure(
    "Map by station",
    page=VARIABLE,
    section=WHERE,
    order=401,
    by=(*OF_RUN, "metric"),
    repeat="model",
    prepare=prepare_maps,
)
def chart(view: View) -> alt.LayerChart:
    """Each station where the metric is defined. Click one for its series."""
    return map_chart(view)

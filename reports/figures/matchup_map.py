import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_maps
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import View


@figure(
    "Map at the observations",
    page=VARIABLE,
    section=WHERE,
    order=403,
    needs="matchups",
    by=("variable", "reference", "metric"),
    repeat="model",
    prepare=prepare_maps,
)
def chart(view: View) -> alt.LayerChart:
    """The match-ups in each box, of all depths and lead days together. Grey has none."""
    return map_chart(view)

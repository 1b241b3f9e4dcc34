import altair as alt

from strandline.reports.charts.heat_table import STANDING_LEGEND
from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_differences
from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.sections import WHERE
from strandline.reports.style import Style
from strandline.reports.view import View


def prepare(panels: list[Panel], style: Style) -> None:
    panels[0].facts["ramp"] = "orange-purple"
    prepare_differences(panels, style)


@figure(
    "Relative score",
    page=VARIABLE,
    section=WHERE,
    order=440,
    by=(*OF_RUN, "metric"),
    repeat="model",
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """A model's score minus the mean over the models, in their standard deviations."""
    return map_chart(view, STANDING_LEGEND)

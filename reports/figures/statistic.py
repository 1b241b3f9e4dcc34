import altair as alt

from strandline.reports.charts.maps.chart import map_chart
from strandline.reports.charts.maps.layers import prepare_maps
from strandline.reports.figure import Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.style import Style
from strandline.reports.view import View


def prepare(panels: list[Panel], style: Style) -> None:
    (panel,) = panels
    values = numbers(panel.rows, "value")
    panel.facts["label"] = panel.facts["statistic"].replace("_", " ").capitalize()
    if (values < 0).any() and (values > 0).any():
        panel.facts["centre"] = 0
    prepare_maps(panels, style)


@figure(
    "Statistic",
    page="Statistics",
    section="What do the datasets look like?",
    order=1500,
    by=("analysis", "analysis_id", "statistic", "term"),
    prepare=prepare,
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """A result of `strandline analyse`, for each cell or station."""
    return map_chart(view)

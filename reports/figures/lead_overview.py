import altair as alt

from strandline.reports.charts.leads import lead_curves
from strandline.reports.figure import Panel, figure
from strandline.reports.sections import BEST
from strandline.reports.style import Style
from strandline.reports.view import View


def prepare(panels: list[Panel], style: Style) -> None:
    for panel in panels:
        panel.facts["panels_across"] = 4


@figure("Errors by lead day", section=BEST, order=9, repeat="item", prepare=prepare, wide=True)
def chart(view: View) -> alt.LayerChart:
    """Each forecast's top layer, with the 95% interval over the starts. Dots are links."""
    return lead_curves(view, height=120)

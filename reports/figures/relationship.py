import altair as alt

from strandline.reports.charts.lines import break_at_gaps, paired_lines
from strandline.reports.figure import VARIABLE, Panel, figure
from strandline.reports.sections import RELATED
from strandline.reports.style import Style, number
from strandline.reports.view import View


def prepare(panels: list[Panel], style: Style) -> None:
    break_at_gaps("driver_value")(panels, style)
    for panel in panels:
        panel.facts["along"] = panel.rows["along"][0].as_py()


@figure(
    "Relationship",
    page=VARIABLE,
    section=RELATED,
    order=590,
    needs="drivers",
    by=("variable", "reference", "layer", "driver", "region_set", "region"),
    prefer=("global",),
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """The time mean, averaged over the places that have a similar time mean of the driver. Each
    side is sorted by its own driver, so a model with the wrong rain can have the right curve."""
    x = alt.X("driver_value:Q", title=view.text("along"), scale=alt.Scale(zero=False, nice=False))
    return paired_lines(view, x, number("datum.driver_value"), counted=False)

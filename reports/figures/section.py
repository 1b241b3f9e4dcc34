import altair as alt
import numpy as np

from strandline.reports.charts.colour_scale import ColourScale, colour
from strandline.reports.charts.maps.chart import north_south
from strandline.reports.figure import VARIABLE, Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import WHERE
from strandline.reports.style import NO_DATA, Style
from strandline.reports.view import PAIRS, View, layers, with_tooltip


def prepare(panels: list[Panel], style: Style) -> None:
    values = np.concatenate([numbers(panel.rows, "value") for panel in panels])
    scale = ColourScale.fit(values, panels[0].facts, style)
    for panel in panels:
        panel.facts |= scale.facts()


@figure(
    "Section by latitude and depth",
    page=VARIABLE,
    section=WHERE,
    order=406,
    by=("variable", "reference", "lead_day", "metric"),
    repeat="model",
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """All pairs of each band of latitude and each layer, as one sample. The depth axis is stretched
    near the top, and grey has no value."""
    axis = alt.Axis(labelExpr=north_south("datum.value"), grid=False)
    x = alt.X("south:Q", title=None, axis=axis, scale=alt.Scale(zero=False, nice=False))
    down = alt.Scale(type="sqrt", reverse=True, nice=False, zero=False)
    y = alt.Y(
        "top:Q", title="Depth (m)", scale=down, axis=alt.Axis(grid=False, labelOverlap="greedy")
    )
    # Neighbours overlap a little, or a seam would show between them.
    shade = colour(view, "value", view.text("label"))
    cells = with_tooltip(
        view.chart()
        .mark_rect(x2Offset=0.6, y2Offset=0.6)
        .encode(x, y, x2="north:Q", y2="bottom:Q", color=shade),
        Latitude=north_south("datum.lat"),
        Depth="format(datum.depth, ',.4~r') + ' m'",
        Value=view.reading(),
        Pairs=PAIRS,
    )
    return layers(cells, view=alt.ViewBackground(fill=NO_DATA)).properties(height=240)

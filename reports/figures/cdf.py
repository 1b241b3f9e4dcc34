import altair as alt
import numpy as np

from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import SPREAD
from strandline.reports.style import Style
from strandline.reports.view import View, layers, with_tooltip


def prepare(panels: list[Panel], style: Style) -> None:
    """One wild place must not squeeze the curves into a line."""
    (panel,) = panels
    values = numbers(panel.rows, "value")
    low, high = np.percentile(values, [2, 98] if panel.facts["places"] > 100 else [0, 100])
    if panel.facts.get("best") == panel.facts.get("highest") == 1 and high > -1:
        low = max(low, -1)
    panel.facts["ends"] = list(style.limits or (low, high))


@figure(
    "Cumulative distribution",
    page=VARIABLE,
    section=SPREAD,
    order=605,
    by=(*OF_RUN, "metric"),
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """The share of cells or stations, unweighted, whose value is at most this. The axis leaves out
    the farthest values, so a curve may run off it."""
    scale = alt.Scale(domain=view.ref("ends"), zero=False, nice=not view.style.limits)
    percent = alt.Axis(labelExpr="format(datum.value, '.0%')")
    base = view.chart().encode(
        alt.X("value:Q", title=view.text("label"), scale=scale),
        alt.Y("share:Q", title="Share of places", axis=percent, scale=alt.Scale(domain=[0, 1])),
        color=view.model_colour(),
    )
    hover = with_tooltip(
        base.mark_circle(size=40, opacity=0, clip=True),
        Model="datum.model",
        At_most=view.reading(),
        Share="format(datum.share, '.1%') + ' of ' + format(datum.places, ',')",
    )
    curves = base.mark_line(interpolate="step-after", clip=True).encode(order="share:Q")
    return layers(curves, hover).properties(height=220)

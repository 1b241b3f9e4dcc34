import altair as alt

from strandline.reports.charts.leads import lead_axis
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import ENSEMBLE
from strandline.reports.view import PAIRS, View, layers, with_tooltip


@figure(
    "Spread and error",
    page=VARIABLE,
    section=ENSEMBLE,
    order=601,
    by=("variable", "reference", "layer"),
)
def chart(view: View) -> alt.LayerChart:
    """The spread (dashed) of a large, calibrated ensemble matches the RMSE of its mean (solid).
    One whose spread lies well below is too sure of itself."""
    base = view.chart().encode(
        lead_axis(),
        alt.Y("value:Q", title=view.text("quantity"), scale=view.scale(zero=True)),
        color=view.model_colour(),
    )
    dots = with_tooltip(
        base.mark_circle(size=30, opacity=1, clip=True),
        Model="datum.model",
        Line="datum.line",
        Value=view.reading(),
        Pairs=PAIRS,
    )
    lines = base.mark_line(clip=True).encode(alt.StrokeDash("line:N", title=None))
    return layers(dots, lines).properties(height=230)

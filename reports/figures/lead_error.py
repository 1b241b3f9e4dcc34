import altair as alt

from strandline.reports.charts.intervals import INTERVAL
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import BY_LEAD
from strandline.reports.view import PAIRS, View, layers, with_tooltip


@figure(
    "Error by lead day",
    page=VARIABLE,
    section=BY_LEAD,
    order=290,
    by=("variable", "reference", "layer", "metric"),
    prefer=("rmse",),
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """The error, or for trajectories the particles' separation. A band is the 95% interval over
    the forecast starts."""

    def y(column: str) -> alt.Y:
        return alt.Y(f"{column}:Q", title=view.text("label"), scale=view.scale(zero=True))

    axis = alt.Axis(tickMinStep=1, tickCount=10, grid=False)
    x = alt.X(
        "lead_day:Q",
        title="Lead day",
        axis=axis,
        scale=alt.Scale(zero=False, nice=False, padding=8),
    )
    base = view.chart().encode(x, color=view.model_colour())
    dots = with_tooltip(
        base.mark_circle(size=40, opacity=1, clip=True).encode(y("value")),
        Model="datum.model",
        Lead_day="datum.lead_day",
        Value=view.reading(),
        Interval=INTERVAL,
        Pairs=PAIRS,
    )
    band = base.mark_area(opacity=0.2, clip=True).encode(y("low"), y2="high:Q")
    return layers(dots, band, base.mark_line(clip=True).encode(y("value"))).properties(height=240)

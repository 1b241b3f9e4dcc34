import altair as alt

from strandline.reports.charts.intervals import INTERVAL
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import HOW_MADE, PAIRS, View, layers, with_tooltip


@figure(
    "Error by depth",
    page=VARIABLE,
    section=WHERE,
    order=405,
    by=("variable", "reference", "lead_day", "metric"),
    prefer=("rmse",),
)
def chart(view: View) -> alt.LayerChart:
    """Each layer stands at the depth that was scored, or at the middle of its bin. A bar is the 95%
    interval."""

    def x(column: str) -> alt.X:
        return alt.X(f"{column}:Q", title=view.text("label"), scale=view.scale(zero=True))

    y = alt.Y("depth:Q", title="Depth (m)", scale=alt.Scale(reverse=True))
    base = view.chart().encode(y, color=view.model_colour())
    dots = with_tooltip(
        base.mark_circle(size=40, opacity=1, clip=True).encode(x("value")),
        Model="datum.model",
        Layer="datum.layer",
        Value=view.reading(),
        Interval=INTERVAL,
        Pairs=PAIRS,
        **HOW_MADE,
    )
    line = base.mark_line(clip=True).encode(x("value"), order="depth:Q")
    bars = base.mark_rule(clip=True).encode(x("low"), x2="high:Q")
    return layers(dots, line, bars).properties(height=280)

import altair as alt

from strandline.reports.charts.lines import DATE, break_at_gaps, time_axis
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import PAIRS, View, layers, with_tooltip


@figure(
    "Error by start date",
    page=VARIABLE,
    section=WHEN,
    order=495,
    by=(*OF_RUN, "metric"),
    prefer=("rmse",),
    prepare=break_at_gaps("time", "value"),
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """The error of each forecast over the domain. A peak in all models points at the reference or
    the weather, and a peak in one at that model."""
    y = alt.Y("value:Q", title=view.text("label"), scale=view.scale(zero=True))
    base = view.chart().encode(time_axis().title("Start"), y, color=view.model_colour())
    dots = with_tooltip(
        base.mark_circle(size=25, opacity=1, clip=True),
        Model="datum.model",
        Start=DATE,
        Value=view.reading(),
        Pairs=PAIRS,
    )
    lines = base.mark_line(strokeWidth=1.2, clip=True).encode(detail="stretch:N")
    return layers(lines, dots).properties(height=220)

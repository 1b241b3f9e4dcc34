import altair as alt

from strandline.reports.charts.leads import lead_axis
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import BY_LEAD
from strandline.reports.style import INK, number
from strandline.reports.view import PAIRS, View, layers, with_tooltip


@figure(
    "Skill against a baseline, by lead day",
    page=VARIABLE,
    section=BY_LEAD,
    order=290.5,
    by=("variable", "reference", "layer", "baseline", "metric"),
    prefer=("persistence", "rmse"),
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """One minus the forecast's error over the baseline's. Below the dashed line, the baseline is
    the better forecast."""
    y = alt.Y("value:Q", title="Skill (1 is perfect)", scale=view.scale(zero=True))
    base = view.chart().encode(lead_axis(), y, color=view.model_colour())
    dots = with_tooltip(
        base.mark_circle(size=40, opacity=1, clip=True),
        Model="datum.model",
        Lead_day="datum.lead_day",
        Skill=number("datum.value", 3),
        Pairs=PAIRS,
    )
    even = view.chart().transform_sample(1).mark_rule(color=INK, strokeDash=[4, 3], clip=True)
    return layers(dots, base.mark_line(clip=True), even.encode(y=alt.datum(0))).properties(
        height=240
    )

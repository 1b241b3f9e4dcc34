"""Curves over lead days. Rows have `model`, `lead_day`, `value`, `low`, `high`, `n`, `recipe`."""

import altair as alt

from strandline.reports.charts.intervals import INTERVAL
from strandline.reports.view import HOW_MADE, PAIRS, View, layers, with_tooltip


def lead_axis() -> alt.X:
    return alt.X(
        "lead_day:Q",
        title="Lead day",
        axis=alt.Axis(
            tickMinStep=1,
            tickCount=10,
            grid=False,
            # Two or three lead days get half days too, whatever the least step.
            labelExpr="datum.value % 1 ? '' : format(datum.value, 'd')",
            tickOpacity=alt.ExprRef("datum.value % 1 ? 0 : 1"),
        ),
        scale=alt.Scale(zero=False, nice=False, padding=8),
    )


def lead_curves(view: View, height: int = 240) -> alt.LayerChart:
    def y(column: str) -> alt.Y:
        return alt.Y(f"{column}:Q", title=view.text("label"), scale=view.scale(zero=True))

    base = view.chart().encode(lead_axis(), color=view.model_colour())
    dots = with_tooltip(
        base.mark_circle(size=40, opacity=1, clip=True).encode(y("value")),
        Model="datum.model",
        Lead_day="datum.lead_day",
        Value=view.reading(),
        Interval=INTERVAL,
        Pairs=PAIRS,
        **HOW_MADE,
    )
    band = base.mark_area(opacity=0.2, clip=True).encode(y("low"), y2="high:Q")
    line = base.mark_line(clip=True).encode(y("value"))
    return layers(band, line, dots).properties(height=height)

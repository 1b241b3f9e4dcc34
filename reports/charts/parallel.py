"""Parallel coordinates. Rows have `item`, `model`, `share` (0 worst, 1 best) and `value`."""

import altair as alt

from strandline.reports.charts.heat_table import VALUE_AND_UNIT
from strandline.reports.style import number
from strandline.reports.view import PAIRS, View, layers, with_tooltip


def parallel_chart(view: View) -> alt.LayerChart:
    """The axes lie across the page, so that any number of them fit on a narrow one."""
    ends = alt.Axis(
        values=[0, 1], labelExpr="datum.value ? 'Best' : 'Worst'", grid=False, domain=False
    )
    items = alt.Axis(
        labelExpr="split(datum.label, '\\n')",
        grid=True,
        gridColor="#ccc",
        labelOffset=-3,
        domain=False,
        ticks=False,
    )
    base = view.chart().encode(
        alt.X(
            "share:Q", title=None, axis=ends, scale=alt.Scale(domain=[0, 1], padding=52, nice=False)
        ),
        alt.Y("item:N", title=None, sort=None, axis=items),
    )
    models = base.encode(color=view.model_colour())
    dots = with_tooltip(
        models.mark_circle(size=55, opacity=1),
        Model="datum.model",
        Axis="datum.item",
        Value=VALUE_AND_UNIT,
        Pairs=PAIRS,
    )
    written = base.transform_calculate(written=number("datum.value", 3)).encode(text="written:N")
    return layers(
        models.mark_line(strokeWidth=1.6, orient="horizontal"),
        dots,
        written.transform_filter("datum.share == 0").mark_text(align="right", dx=-6, dy=-7),
        written.transform_filter("datum.share == 1").mark_text(align="left", dx=6, dy=-7),
    ).properties(height=alt.Step(2.9 * view.style.font_size))

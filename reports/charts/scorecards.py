"""The paired differences of two models. Rows have `item`, `change`, `low`, `high`, `verdict`."""

from typing import Any

import altair as alt

from strandline.reports.charts.intervals import INTERVAL
from strandline.reports.style import INK, number
from strandline.reports.view import ITEMS, PAIRS, View, layers, with_tooltip

PERCENT = "format(datum.change, abs(datum.change) < 10 ? '+.1f' : '+,.0f')"
TOOLTIP: dict[str, Any] = {
    "First": f"{number('datum.a')} + ' ' + (datum.value_unit || '')",
    "Second": f"{number('datum.b')} + ' ' + (datum.value_unit || '')",
    "Interval": INTERVAL,
    "Verdict": "datum.verdict + (datum.note ? ': ' + datum.note : '')",
}


def scorecard_chart(view: View) -> alt.LayerChart:
    def x(column: str) -> alt.X:
        scale = view.scale(zero=True, padding=8)
        return alt.X(f"{column}:Q", title="Change (%)", scale=scale, axis=alt.Axis(tickCount=4))

    base = with_tooltip(
        view.chart().encode(alt.Y("item:N", sort=None, title=None, axis=ITEMS)),
        Row="datum.item",
        Change=f"isValid(datum.change) ? {PERCENT} + '%' : '–'",
        **TOOLTIP,
        Pairs=PAIRS,
    )
    ink = alt.ExprRef(
        "datum.verdict == 'better' ? '#2166ac' : datum.verdict == 'worse' ? '#b2182b' : '#666666'"
    )
    zero = view.chart().transform_aggregate(count="count()").transform_calculate(zero="0")
    verdicts = base.mark_text(align="left", dx=6, color=ink, lineBreak="\n").transform_calculate(
        words="replace(datum.verdict, /(clear|not) /, '$1\\n')"
    )
    return layers(
        zero.mark_rule(color=INK).encode(x("zero")),
        base.mark_rule(strokeWidth=2.5, color=ink, clip=True).encode(x("low"), x2="high:Q"),
        base.mark_circle(size=70, opacity=1, color=ink, clip=True).encode(x("change")),
        verdicts.encode(x=alt.value("width"), text="words:N"),
    ).properties(height=alt.Step(2.7 * view.style.font_size))

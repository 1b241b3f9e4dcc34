"""The paired differences of two models. Rows have `item`, `change`, `low`, `high`, `verdict`."""

from typing import Any

import altair as alt

from strandline.reports.style import INK, number
from strandline.reports.view import ITEMS, PAIRS, View, layers, with_tooltip

BETTER_INK, WORSE_INK = "#2166ac", "#b2182b"


def percent(column: str) -> str:
    return f"format(datum.{column}, abs(datum.{column}) < 10 ? '+.1f' : '+,.0f')"


TOOLTIP: dict[str, Any] = {
    "First": f"{number('datum.a')} + ' ' + (datum.value_unit || '')",
    "Second": f"{number('datum.b')} + ' ' + (datum.value_unit || '')",
    "Change": f"isValid(datum.change) ? {percent('change')} + '%' : '–'",
    "Interval": f"isValid(datum.low) ? {percent('low')} + '% to ' + {percent('high')} + '%' : '–'",
    "Detectable": "isValid(datum.detectable) ? format(datum.detectable, '.2~r') + '%' : '–'",
    "Verdict": "datum.verdict + (datum.note ? ': ' + datum.note : '')",
}


def scorecard_chart(view: View) -> alt.LayerChart:
    def x(column: str) -> alt.X:
        scale = view.scale(zero=True, padding=8)
        return alt.X(f"{column}:Q", title="Change (%)", scale=scale, axis=alt.Axis(tickCount=4))

    base = with_tooltip(
        view.chart().encode(alt.Y("item:N", sort=None, title=None, axis=ITEMS)),
        Row="datum.item",
        **TOOLTIP,
        Pairs=PAIRS,
    )
    ink = alt.ExprRef(
        f"datum.verdict == 'better' ? '{BETTER_INK}' : "
        f"datum.verdict == 'worse' ? '{WORSE_INK}' : '#666666'"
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

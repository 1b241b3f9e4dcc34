"""A dot and an interval for each model. Rows have `model`, `value`, `low`, `high` and `n`."""

from typing import Any

import altair as alt

from strandline.reports.style import number
from strandline.reports.view import PAIRS, View, layers, with_tooltip

INTERVAL = f"isValid(datum.low) ? {number('datum.low')} + ' to ' + {number('datum.high')} : 'none'"
NAMED = "datum.model + (datum.is_baseline ? ' (baseline)' : '')"
RANKED = f"(datum.rank ? datum.rank + '. ' : '') + {NAMED}"


def unranked(base: alt.Chart) -> alt.Chart:
    """A word in place of a missing value. The page gives the reason, from the column `note`."""
    note = base.mark_text(align="left", dx=4, text="unranked", color="#666666")
    return note.transform_filter("!isValid(datum.value)").encode(x=alt.value(0))


def interval_chart(
    view: View, title: str, value: str, row: str = "datum.model", **scale: Any
) -> alt.LayerChart:
    """`value` and `row` are the expressions of the tooltip's number and of a row's label."""

    def x(column: str) -> alt.X:
        return alt.X(f"{column}:Q", title=title, scale=view.scale(**scale))

    base = with_tooltip(
        view.chart().transform_calculate(entry=row).encode(alt.Y("entry:N", sort=None, title=None)),
        Model="datum.model",
        Value=value,
        Interval=INTERVAL,
        Pairs=PAIRS,
        Note="datum.note || '–'",
    )
    models = base.encode(color=view.model_colour(legend=False))
    return layers(
        models.mark_circle(size=90, opacity=1, clip=True).encode(x("value")),
        models.mark_rule(strokeWidth=2.5, clip=True).encode(x("low"), x2="high:Q"),
        unranked(base),
    ).properties(height=alt.Step(2.6 * view.style.font_size))

"""Lines of the models and the reference. Rows have `model`, `model_value`, `reference_value`."""

from collections.abc import Callable

import altair as alt
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from strandline.reports.figure import Panel
from strandline.reports.rows import numbers
from strandline.reports.style import INK, Style
from strandline.reports.view import PAIRS, View, layers, with_tooltip

DATE = "replace(utcFormat(datum.time, '%Y-%m-%d %H:%M'), ' 00:00', '')"
# Every tick has its year, since a short axis crosses no New Year.
TICK = (
    "split(utcFormat(datum.value, utcFormat(datum.value, '%H%M') != '0000' ? '%H:%M|%-d %b %Y'"
    " : utcdate(datum.value) > 1 ? '%-d %b|%Y' : utcmonth(datum.value) > 0 ? '%b|%Y' : '%Y'), '|')"
)
MONTH = "utcFormat(utc(2001, {} - 1, 1), '%b')"


def break_at_gaps(along: str, value: str = "model_value") -> Callable[[list[Panel], Style], None]:
    """Number each unbroken `stretch` of a model's rows, so that no line spans a missing step."""
    return lambda panels, _: _number_stretches(panels, along, value)


def _number_stretches(panels: list[Panel], along: str, value: str) -> None:
    for panel in panels:
        rows = panel.rows
        if rows[value].null_count:
            rows = rows.filter(rows[value].is_valid())
        model = pc.dictionary_encode(rows["model"].combine_chunks()).indices.to_numpy()
        is_time = pa.types.is_temporal(rows[along].type)
        waits = np.diff(rows[along].to_numpy() if is_time else numbers(rows, along)).astype(float)
        within = model[1:] == model[:-1]
        usual = np.sort(waits[within])[(within.sum() - 1) // 4] if within.any() else 0
        starts = np.concatenate([[True], ~within | (waits > 1.75 * usual), [True]])
        alone = starts[:-1] & starts[1:]
        rows = rows.append_column("stretch", pa.array(starts.cumsum()[: len(rows)]))
        panel.data["rows"] = rows.append_column("alone", pa.array(alone[: len(rows)]))


def time_axis() -> alt.X:
    return alt.X(
        "time:T",
        title=None,
        scale=alt.Scale(type="utc"),
        axis=alt.Axis(labelExpr=TICK, labelOverlap=True, labelSeparation=6),
    )


def month_axis(view: View) -> alt.X:
    axis = view.axis(range(1, 13), labelExpr=MONTH.format("datum.value"))
    return alt.X("position:Q", title=None, axis=axis, scale=alt.Scale(domain=[1, 12], nice=False))


def hour_axis(view: View) -> alt.X:
    axis = view.axis(range(0, 25, 3))
    return alt.X(
        "position:Q", title="Hour (local solar time)", axis=axis, scale=alt.Scale(domain=[0, 24])
    )


def paired_lines(
    view: View, x: alt.X, where: str, *, counted: bool = True, log: bool = False
) -> alt.LayerChart:
    """`where` is the expression that names a row's place along `x`."""
    base = view.chart().encode(x)

    def y(column: str) -> alt.Y:
        linear = alt.Y(f"{column}:Q", title=view.text("quantity"), scale=view.scale())
        if not log:
            return linear
        ticks = [float(f"{digit}e{power}") for power in range(-9, 10) for digit in (1, 2, 5)]
        axis = view.axis(ticks, grid=True, labelOverlap="greedy")
        return linear.scale(view.scale(type="log", nice=False, padding=8)).axis(axis)

    models = base.encode(y("model_value"), color=view.model_colour(reference=True))
    reference = base.mark_line(color=INK, strokeWidth=1.6, clip=True).encode(
        y("reference_value"), detail=["model:N", "stretch:N"]
    )
    hover = with_tooltip(
        # A line cannot show a value that stands alone between gaps.
        models.mark_circle(size=40, clip=True)
        .transform_filter("isValid(datum.model_value)")
        .encode(opacity=alt.value(alt.expr("datum.alone ? 1 : 0"))),
        Model="datum.model",
        At=where,
        Value=view.reading("model_value"),
        Reference=view.reading("reference_value"),
        **({"Pairs": PAIRS} if counted else {}),
    )
    lines = models.mark_line(strokeWidth=1.4, clip=True).encode(detail="stretch:N")
    return layers(reference, lines, hover).properties(height=230)

"""A table of numbers on coloured cells. Rows have `item`, `value`, `shade` and `n`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from strandline.reports.charts.colour_scale import SHADES, ColourScale, colour
from strandline.reports.figure import Panel
from strandline.reports.rows import numbers
from strandline.reports.style import INK, LONGEST_LABEL, Style, number
from strandline.reports.view import PAIRS, View, layers, with_tooltip

UNSHADED = "#ececec"
STANDING: dict[str, Any] = {"ramp": "orange-purple", "centre": 0, "limits": (-2, 2)}
STANDING_LEGEND = "← worse than the mean model (σ) better →"
CELL = number("datum.value", 3, trim=False)
VALUE_AND_UNIT = f"{number('datum.value')} + ' ' + (datum.value_unit || '')"


def prepare_heat(across: str, cell: int = 50, **fixed: Any) -> Callable[[list[Panel], Style], None]:
    """`across` names the table's columns, each at least `cell` pixels wide."""

    def prepare(panels: list[Panel], style: Style) -> None:
        shades = np.concatenate([numbers(panel.rows, "shade") for panel in panels])
        style = replace(style, limits=style.limits or fixed.get("limits"))
        scale = ColourScale.fit(shades, panels[0].facts | fixed, style)
        is_dark = np.append(scale.rgb(SHADES) @ [0.3, 0.59, 0.11] < 140, False)
        for panel in panels:
            heads = {str(head) for head in panel.rows[across].to_pylist()}
            lines = [str(item).split("\n") for item in panel.rows["item"].to_pylist()]
            longest = max(len(line) for item in lines for line in item)
            margin, slanted = (
                min(5.2 * longest, LONGEST_LABEL * style.font_size) + 20,
                max(map(len, heads)) * 6 > cell,
            )
            two_lines = any(len(item) > 1 for item in lines)
            panel.facts |= scale.facts() | {
                # Numbers must not touch, and the legend's title must fit below them.
                "least_plot": max(0.9 * cell * len(heads), 230) * style.font_size / 12,
                "least_width": max(margin + cell * len(heads), 300),
                "most_width": max(margin + 2.2 * cell * len(heads), 380),
                "slant": -35 if slanted else 0,
                "lift": -0.5 * style.font_size * two_lines,
            }
            ink = np.where(is_dark[scale.shades(numbers(panel.rows, "shade"))], "white", INK)
            panel.data["rows"] = panel.rows.append_column("ink", pa.array(ink))

    return prepare


def heat_table(
    view: View,
    across: str,
    legend: str,
    *,
    text: str = CELL,
    step: float = 2.6,
    gap: float = 0,
    title: str | None = None,
    **tooltip: str,
) -> alt.LayerChart:
    """`text` is the expression in each cell, and `step` a row's height in font sizes."""
    slant = view.expr("slant")
    heads = alt.Axis(
        orient="top",
        labelAngle=view.ref("slant"),
        labelAlign=alt.ExprRef(f"{slant} ? 'left' : 'center'"),
        labelBaseline="bottom",
    )
    items = alt.Axis(labelExpr="split(datum.label, '\\n')", labelOffset=view.ref("lift"))
    bands = alt.Scale(paddingInner=gap, paddingOuter=0)
    base = with_tooltip(
        view.chart().encode(
            alt.X(f"{across}:N", sort=None, axis=heads, scale=bands, title=title),
            alt.Y("item:N", sort=None, axis=items, scale=bands, title=None),
        ),
        Row="replace(datum.item, '\\n', ', ')",
        **{across.capitalize(): f"datum.{across}", "Value": VALUE_AND_UNIT, **tooltip},
        Pairs=PAIRS,
    )
    edge: dict[str, Any] = {"stroke": "white", "strokeWidth": 1}
    shaded = base.mark_rect(**edge).transform_filter("isValid(datum.shade)")
    raised = alt.ExprRef(f"indexof(datum.written, '\\n') < 0 ? 0 : {-0.5 * view.style.font_size}")
    written = base.mark_text(lineBreak="\n", dy=raised, color=alt.ExprRef("datum.ink"))
    return layers(
        base.mark_rect(fill=UNSHADED, **edge),
        shaded.encode(color=colour(view, "shade", legend)),
        written.transform_calculate(written=text).encode(text="written:N"),
    ).properties(height=alt.Step(step * view.style.font_size))

from textwrap import wrap

import altair as alt
import numpy as np
import pyarrow as pa

from strandline.reports.charts.guides import Guides, guide_layers
from strandline.reports.charts.heat_table import VALUE_AND_UNIT
from strandline.reports.figure import Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import ACROSS
from strandline.reports.style import INK, Style
from strandline.reports.view import PAIRS, View, layers, with_tooltip

REACH = (1.9, 1.4)  # of the plot, so that the labels fit beside a circle of radius 1


def prepare(panels: list[Panel], style: Style) -> None:
    for panel in panels:
        spoke, value = numbers(panel.rows, "spoke"), numbers(panel.rows, "value")
        floor = np.clip(np.floor(value.min() * 5 - 0.25) / 5, 0, 0.6)
        low, high = style.limits or (floor, 1)
        turn = np.pi / 2 - 2 * np.pi * spoke / (spoke.max() + 1)
        guides, around = Guides(), np.linspace(0, 2 * np.pi, 73)
        for share in (0.25, 0.5, 0.75, 1):
            guides.line(share * np.cos(around), share * np.sin(around))
        for share in (0, 0.5, 1):
            between = np.pi / 2 - np.pi / (spoke.max() + 1)
            x, y = share * np.cos(between), share * np.sin(between)
            guides.label(x, y, f"{low + share * (high - low):.3g}", "#666")
        for item, angle in dict(zip(panel.rows["item"].to_pylist(), turn, strict=True)).items():
            x, y = np.cos(angle), np.sin(angle)
            guides.line([0, x], [0, y])
            title, reference = item.rsplit("\n", 1)
            lines = [*wrap(title, 14, max_lines=2, placeholder="…"), shorten(f"({reference})", 15)]
            lift = 0.1 * (len(lines) - 1) * (y + 1) / 2  # text runs down from its first line
            guides.label(1.02 * x, 1.03 * y + lift, "\n".join(lines), INK, angle)
        radius = np.clip((value - low) / (high - low), 0, 1)
        rows = panel.rows.append_column("x", pa.array(radius * np.cos(turn)))
        panel.data = {"rows": rows.append_column("y", pa.array(radius * np.sin(turn)))}
        panel.data |= guides.data()
        panel.facts["aspect"] = REACH[1] / REACH[0]


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


@figure(
    "Radar", section=ACROSS, order=41, by=("metric",), prefer=("overall_score",), prepare=prepare
)
def chart(view: View) -> alt.LayerChart:
    """A score for each variable and reference, and a polygon for each model. Further out is
    better; the centre need not be zero."""
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-REACH[0], REACH[0]], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[-REACH[1], REACH[1]], nice=False))
    models = view.chart().encode(x, y, color=view.model_colour())
    corners = with_tooltip(
        models.mark_circle(size=45, opacity=1),
        Model="datum.model",
        Spoke="datum.item",
        Value=VALUE_AND_UNIT,
        Pairs=PAIRS,
    )
    polygons = models.mark_line(interpolate="linear-closed", strokeWidth=1.6).encode(
        order="spoke:Q"
    )
    return layers(*guide_layers(view, x, y), polygons, corners)

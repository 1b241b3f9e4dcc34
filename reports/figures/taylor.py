"""The Taylor diagram.

Means are weighted, and over the places where the correlation is defined. Of --limits, only the
upper one is used.
"""

import altair as alt
import numpy as np

from strandline.reports.charts.guides import Guides, guide_layers
from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import HOW_GOOD
from strandline.reports.style import INK, Style, number, round_step
from strandline.reports.view import PAIRS, View, layers, with_tooltip

CORRELATIONS = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99)
DISTANCE_INK = "#4d8a6a"


def prepare(panels: list[Panel], style: Style) -> None:
    for panel in panels:
        reach = max(1.5, 1.1 * numbers(panel.rows, "sd_ratio").max())
        step = round_step(style.limits[1] if style.limits else reach, 8)
        reach = style.limits[1] if style.limits else step * np.ceil(reach / step)
        both_sides = bool((numbers(panel.rows, "correlation") < 0).any())
        around = np.linspace(0, np.pi if both_sides else np.pi / 2, 61)
        guides, radii = Guides(), np.arange(step, reach - step / 10, step)
        for radius in radii:
            guides.line(radius * np.cos(around), radius * np.sin(around))
        for r in (0, 0.4, 0.7, 0.9, 0.99, -0.4, -0.7, -0.9, -0.99) if both_sides else CORRELATIONS:
            x, y = reach * r, reach * np.sqrt(1 - r * r)
            guides.line([0, x], [0, y])
            guides.label(x, y, f"{r:g}".replace("-", "−"), INK, np.arccos(r))
        half = np.linspace(0, np.pi, 121)
        for distance in radii[:4]:
            x, y = 1 + distance * np.cos(half), distance * np.sin(half)
            inside = (np.hypot(x, y) <= reach) & (both_sides | (x >= 0))
            if inside.any():
                guides.line(x[inside], y[inside], DISTANCE_INK, dash=3)
            if inside[85]:
                guides.label(x[85], y[85], f"{distance:g}", DISTANCE_INK, half[85])
        guides.line(np.cos(around), np.sin(around), INK, dash=3)
        guides.line(reach * np.cos(around), reach * np.sin(around), INK)
        guides.label(0.73 * reach, 0.74 * reach, "Correlation", INK, 0)
        panel.data |= guides.data()
        panel.facts |= {
            "xs": [-reach if both_sides else 0, reach],
            "ys": [0, reach],
            "ticks": [*(-radii[::-1] if both_sides else ()), 0, *radii, reach],
            "aspect": 0.5 if both_sides else 1,
        }


@figure("Taylor diagram", page=VARIABLE, section=HOW_GOOD, order=310, by=OF_RUN, prepare=prepare)
def chart(view: View) -> alt.LayerChart:
    """The radius is the model's mean standard deviation over the reference's, and the angle gives
    the mean correlation, both over places. Green arcs mark the implied unbiased RMSE, in the
    reference's deviations, about the black point of a perfect model."""
    axis = view.axis("ticks", labelExpr="format(abs(datum.value), '.3~r')")
    x = alt.X("x:Q", scale=alt.Scale(domain=view.ref("xs"), nice=False), axis=axis)
    x = x.title("Standard deviation, model over reference")
    y = alt.Y("y:Q", scale=alt.Scale(domain=view.ref("ys"), nice=False), axis=None)
    perfect = view.chart().transform_aggregate(count="count()").transform_calculate(x="1", y="0")
    models = with_tooltip(
        view.chart().mark_circle(size=110, opacity=0.95, stroke="white", strokeWidth=1),
        Model="datum.model",
        Correlation=number("datum.correlation"),
        Ratio_of_deviations=number("datum.sd_ratio"),
        Pairs=PAIRS,
    )
    return layers(
        *guide_layers(view, x, y),
        perfect.mark_square(size=60, color=INK, opacity=1).encode(x, y),
        models.encode(x, y, color=view.model_colour()),
    )

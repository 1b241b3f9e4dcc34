import altair as alt
import numpy as np

from strandline.reports.charts.guides import Guides, guide_layers
from strandline.reports.figure import OF_RUN, VARIABLE, Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import HOW_GOOD
from strandline.reports.style import Style, round_step
from strandline.reports.view import PAIRS, View, layers, with_tooltip


def prepare(panels: list[Panel], style: Style) -> None:
    for panel in panels:
        reach = style.limits[1] if style.limits else 1.05 * numbers(panel.rows, "rmse").max() or 1
        step = round_step(reach, 4)
        radii = step * np.arange(1, np.ceil(reach / step) + 1)
        reach = reach if style.limits else radii[-1]
        guides, around = Guides(), np.linspace(0, 2 * np.pi, 97)
        for radius in radii:
            guides.line(radius * np.cos(around), radius * np.sin(around))
        guides.line([-reach, reach], [0, 0], "#888")
        guides.line([0, 0], [-reach, reach], "#888")
        guides.label(radii[-1] * 0.72, radii[-1] * 0.72, "RMSE", "#666", np.pi / 4)
        panel.data |= guides.data()
        unit = f" ({panel.facts['unit']})" if panel.facts["unit"] else ""
        panel.facts |= {"ends": [-reach, reach], "ticks": [*-radii[::-1], 0, *radii], "aspect": 1}
        panel.facts |= {"across": f"Unbiased RMSE{unit}", "up": f"Bias{unit}"}


@figure("Target diagram", page=VARIABLE, section=HOW_GOOD, order=320, by=OF_RUN, prepare=prepare)
def chart(view: View) -> alt.LayerChart:
    """Pooled bias against pooled unbiased RMSE, so the distance from the centre is the pooled RMSE.
    A model that varies less than the reference lies on the left."""
    scale = alt.Scale(domain=view.ref("ends"), nice=False)
    axis = view.axis("ticks", labelOverlap=True)
    x = alt.X("x:Q", scale=scale, axis=axis, title=view.text("across"))
    y = alt.Y("y:Q", scale=scale, axis=axis, title=view.text("up"))
    models = with_tooltip(
        view.chart()
        .mark_circle(size=110, opacity=0.95, stroke="white", strokeWidth=1)
        .transform_calculate(ubrmse="abs(datum.x)"),
        Model="datum.model",
        Bias=view.reading("y"),
        Unbiased_RMSE=view.reading("ubrmse"),
        RMSE=view.reading("rmse"),
        Pairs=PAIRS,
    )
    return layers(*guide_layers(view, x, y), models.encode(x, y, color=view.model_colour()))

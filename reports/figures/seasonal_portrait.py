import altair as alt
import numpy as np

from strandline.reports.charts.heat_table import STANDING, heat_table, prepare_heat
from strandline.reports.figure import Panel, figure
from strandline.reports.rows import numbers
from strandline.reports.sections import ACROSS
from strandline.reports.style import Style
from strandline.reports.view import View


def prepare(panels: list[Panel], style: Style) -> None:
    """A tile is two numbers wide, and very large or small ones are longer."""
    sizes = np.abs(np.concatenate([numbers(panel.rows, "value") for panel in panels]))
    are_long = ((sizes >= 1e4) | (sizes < 0.01)).any()
    prepare_heat("model", cell=104 if are_long else 68, **STANDING)(panels, style)


@figure(
    "Seasonal portrait",
    section=ACROSS,
    order=42,
    by=("region", "metric"),
    prefer=("rmse",),
    prepare=prepare,
)
def chart(view: View) -> alt.LayerChart:
    """Each tile has Dec–Feb and Mar–May above Jun–Aug and Sep–Nov. Colours compare the seasons and
    models of one row. A forecast shows its first lead day."""
    halves = alt.Scale(domain=[False, True], padding=0)
    table = heat_table(
        view,
        "model",
        "← worse than the row's mean (σ) better →",
        step=1.3,
        gap=0.1,
        title="Each tile: DJF and MAM, above JJA and SON",
        Season="datum.season",
    )
    return table.encode(
        xOffset=alt.XOffset("is_right:N", scale=halves),
        yOffset=alt.YOffset("is_lower:N", scale=halves),
    )

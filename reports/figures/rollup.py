import altair as alt

from strandline.reports.charts.heat_table import heat_table, prepare_heat
from strandline.reports.figure import figure
from strandline.reports.sections import BEST
from strandline.reports.view import View


@figure(
    "Benchmark",
    section=BEST,
    order=9,
    by=("suite", "down_to"),
    prefer=("variables",),
    prepare=prepare_heat("model", cell=64, ramp="blues", limits=(0, 1)),
)
def chart(view: View) -> alt.LayerChart:
    """The suite's scores, from 0 to 1. A row in capitals is the weighted mean of those below it.
    A percentage says that only so much of the row's weight was scored, so that its score cannot be
    compared with a complete one."""
    part = "datum.coverage < 0.9995 ? ' (' + format(min(datum.coverage, 0.99), '.0%') + ')' : ''"
    text = f"format(datum.value, '.2f') + ({part})"
    return heat_table(view, "model", "Score", text=text, step=1.6)

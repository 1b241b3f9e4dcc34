import altair as alt

from strandline.reports.charts.heat_table import VALUE_AND_UNIT, heat_table, prepare_heat
from strandline.reports.charts.scorecards import TOOLTIP, percent
from strandline.reports.figure import COMPARISON, figure
from strandline.reports.sections import REAL
from strandline.reports.view import View


@figure(
    "Scorecard by lead day and depth",
    page=COMPARISON,
    section=REAL,
    order=201,
    by=("comparison", "reference", "metric"),
    prefer=("rmse",),
    prepare=prepare_heat("day", cell=40, centre=0, ramp="blue-red"),
)
def chart(view: View) -> alt.LayerChart:
    """The first system's error against the second's, the baseline, in percent: blue is better. A
    star marks a change that a paired test over the starts finds real."""
    star = "(datum.verdict == 'better' || datum.verdict == 'worse' ? '*' : '')"
    text = f"isValid(datum.change) ? {percent('change')} + {star} : '–'"
    return heat_table(
        view,
        "day",
        "← first is better (change, %) worse →",
        text=text,
        title="Lead day",
        Value=f"{VALUE_AND_UNIT} + ' (first minus second)'",
        **TOOLTIP,
    )

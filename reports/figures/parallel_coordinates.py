import altair as alt

from strandline.reports.charts.parallel import parallel_chart
from strandline.reports.figure import figure
from strandline.reports.sections import ACROSS
from strandline.reports.view import View


@figure(
    "Parallel coordinates",
    section=ACROSS,
    order=40,
    by=("lead_day", "metric"),
    prefer=("overall_score",),
)
def chart(view: View) -> alt.LayerChart:
    """A line for each model across the variables. Each axis runs from its worst model to its best,
    whose values stand at the ends."""
    return parallel_chart(view)

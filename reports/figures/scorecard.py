import altair as alt

from strandline.reports.charts.scorecards import scorecard_chart
from strandline.reports.figure import COMPARISON, figure
from strandline.reports.sections import REAL
from strandline.reports.view import View


@figure(
    "Scorecard",
    page=COMPARISON,
    section=REAL,
    order=200,
    by=("comparison", "metric"),
    prefer=("rmse",),
)
def chart(view: View) -> alt.LayerChart:
    """The first model's metric against the second's, with the 95% interval of a paired test. The
    verdict speaks of the first, with the false discovery rate controlled over all the errors of
    these two models."""
    return scorecard_chart(view)

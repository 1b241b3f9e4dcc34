import altair as alt

from strandline.reports.charts.parallel import parallel_chart
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import HOW_GOOD
from strandline.reports.view import View


@figure(
    "Parallel coordinates of the metrics", page=VARIABLE, section=HOW_GOOD, order=330, by=OF_RUN
)
def chart(view: View) -> alt.LayerChart:
    """A line for each model across the metrics. Each axis runs from its worst model to its best,
    whose values stand at the ends."""
    return parallel_chart(view)

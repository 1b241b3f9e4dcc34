import altair as alt

from strandline.reports.charts.intervals import RANKED, interval_chart
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import HOW_GOOD
from strandline.reports.view import View


@figure("Ranks", page=VARIABLE, section=HOW_GOOD, order=299, by=(*OF_RUN, "metric"))
def chart(view: View) -> alt.LayerChart:
    """The error on the sample that all models share, with its 95% interval. Models that a paired
    test cannot tell apart share a rank."""
    return interval_chart(view, view.text("label"), view.reading(), row=RANKED, padding=10)

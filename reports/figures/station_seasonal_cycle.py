import altair as alt

from strandline.reports.charts.lines import MONTH, break_at_gaps, month_axis, paired_lines
from strandline.reports.figure import STATION, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Seasonal cycle",
    page=STATION,
    section=WHEN,
    order=810,
    needs="curves",
    by=("variable", "reference", "station", "layer"),
    prepare=break_at_gaps("position"),
)
def chart(view: View) -> alt.LayerChart:
    """The mean of each calendar month."""
    return paired_lines(view, month_axis(view), MONTH.format("datum.position"))

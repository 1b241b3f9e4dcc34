import altair as alt

from strandline.reports.charts.lines import MONTH, break_at_gaps, month_axis, paired_lines
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Seasonal cycle",
    page=VARIABLE,
    section=WHEN,
    order=510,
    by=("variable", "reference", "layer"),
    prepare=break_at_gaps("position"),
)
def chart(view: View) -> alt.LayerChart:
    """The mean of each calendar month over the domain."""
    return paired_lines(view, month_axis(view), MONTH.format("datum.position"))

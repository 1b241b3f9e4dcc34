import altair as alt

from strandline.reports.charts.lines import DATE, break_at_gaps, paired_lines, time_axis
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Mean over the domain",
    page=VARIABLE,
    section=WHEN,
    order=500,
    by=("variable", "reference", "layer"),
    prepare=break_at_gaps("time"),
)
def chart(view: View) -> alt.LayerChart:
    """The weighted mean of the places that have a pair at each step. Of over 1,000 steps,
    consecutive ones are merged."""
    return paired_lines(view, time_axis(), DATE)

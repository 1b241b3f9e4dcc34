import altair as alt

from strandline.reports.charts.lines import break_at_gaps, hour_axis, paired_lines
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Daily cycle",
    page=VARIABLE,
    section=WHEN,
    order=520,
    by=("variable", "reference", "layer"),
    prepare=break_at_gaps("position"),
)
def chart(view: View) -> alt.LayerChart:
    """The mean of each hour of the day over the domain."""
    return paired_lines(view, hour_axis(view), "datum.position + ' h, solar time'")

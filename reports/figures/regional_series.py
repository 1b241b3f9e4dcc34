import altair as alt

from strandline.reports.charts.lines import DATE, break_at_gaps, paired_lines, time_axis
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Mean over a region's stations",
    page=VARIABLE,
    section=WHEN,
    order=505,
    needs="series",
    by=("variable", "reference", "layer", "region_set", "region"),
    prepare=break_at_gaps("time"),
)
def chart(view: View) -> alt.LayerChart:
    """The plain mean of the stations that have a pair at each step, so a station that starts or
    stops moves both lines. Of over 300 steps, consecutive ones are merged."""
    return paired_lines(view, time_axis(), DATE)

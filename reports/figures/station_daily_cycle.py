import altair as alt

from strandline.reports.charts.lines import break_at_gaps, hour_axis, paired_lines
from strandline.reports.figure import STATION, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Daily cycle",
    page=STATION,
    section=WHEN,
    order=820,
    needs="curves",
    by=("variable", "reference", "station", "layer"),
    prepare=break_at_gaps("position"),
)
def chart(view: View) -> alt.LayerChart:
    """The mean of each hour of the day."""
    return paired_lines(view, hour_axis(view), "datum.position + ' h, solar time'")

import altair as alt

from strandline.reports.charts.lines import break_at_gaps, paired_lines
from strandline.reports.charts.maps.chart import north_south
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import View


@figure(
    "Zonal mean", page=VARIABLE, section=WHERE, order=410, by=OF_RUN, prepare=break_at_gaps("lat")
)
def chart(view: View) -> alt.LayerChart:
    """The time mean by latitude, weighted by area."""
    axis = alt.Axis(labelExpr=north_south("datum.value"))
    x = alt.X("lat:Q", title=None, axis=axis, scale=alt.Scale(zero=False, nice=False))
    return paired_lines(view, x, north_south("datum.lat"))

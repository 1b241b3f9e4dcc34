import altair as alt

from strandline.reports.charts.lines import DATE, break_at_gaps, paired_lines, time_axis
from strandline.reports.figure import STATION, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Series",
    page=STATION,
    section=WHEN,
    order=800,
    needs="series",
    by=("variable", "reference", "station", "layer", "lead_day"),
    wide=True,
    prepare=break_at_gaps("time"),
)
def chart(view: View) -> alt.LayerChart:
    """The values that were paired; at a gauge, the hydrograph."""
    above = alt.expr(f"(datum.line - datum.lines - 1) * {1.2 * view.style.font_size}")
    metrics = (
        view.chart()
        .transform_filter("datum.summary")
        .transform_window(line="row_number()")
        .transform_joinaggregate(lines="count()")
        .transform_calculate(written="datum.model + ': ' + datum.summary")
        .mark_text(align="left")
        .encode(x=alt.value(0), y=alt.value(above), text="written:N")
    )
    return paired_lines(view, time_axis(), DATE, counted=False) + metrics

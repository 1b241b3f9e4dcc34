import altair as alt

from strandline.reports.charts.heat_table import heat_table, prepare_heat
from strandline.reports.figure import OF_RUN, VARIABLE, figure
from strandline.reports.sections import WHERE
from strandline.reports.view import View


@figure(
    "By class and region",
    page=VARIABLE,
    section=WHERE,
    order=411,
    by=(*OF_RUN, "region_set", "season", "metric"),
    prepare=prepare_heat("model"),
)
def chart(view: View) -> alt.LayerChart:
    """The value within each class or region. For a forecast it comes from the error maps, whose
    cells hold all starts, so it is no mean over starts."""
    return heat_table(
        view,
        "model",
        view.text("label"),
        step=1.6,
        Value=view.reading(),
        Places="format(datum.n_points, ',')",
    )

import altair as alt

from strandline.reports.charts.leads import lead_curves
from strandline.reports.figure import VARIABLE, figure
from strandline.reports.sections import BY_LEAD
from strandline.reports.view import View


@figure(
    "Error by lead day",
    page=VARIABLE,
    section=BY_LEAD,
    order=290,
    by=("variable", "reference", "layer", "metric"),
    prefer=("rmse",),
    wide=True,
)
def chart(view: View) -> alt.LayerChart:
    """The error, or for trajectories the particles' separation. A band is the 95% interval over
    the forecast starts."""
    return lead_curves(view)

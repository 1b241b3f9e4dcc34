import altair as alt

from strandline.reports.charts.lines import paired_lines
from strandline.reports.figure import STATION, figure
from strandline.reports.sections import WHEN
from strandline.reports.view import View


@figure(
    "Flow duration",
    page=STATION,
    section=WHEN,
    order=830,
    needs="series",
    by=("variable", "reference", "station"),
)
def chart(view: View) -> alt.LayerChart:
    """The flow that is exceeded for a share of the time, on a logarithmic scale. Steps
    with no flow have no place on it."""
    x = alt.X("exceeded:Q", title=f"Time exceeded{view.text('of_means')} (%)")
    lines = paired_lines(view, x, "datum.exceeded + '%'", log=True)
    return lines.transform_calculate(
        **{
            side: f"datum.{side} > 0 ? datum.{side} : null"
            for side in ("model_value", "reference_value")
        }
    )

import altair as alt

from strandline.reports.charts.heat_table import heat_table, prepare_heat
from strandline.reports.figure import figure
from strandline.reports.sections import BEST
from strandline.reports.view import HOW_MADE, View


@figure(
    "Scores",
    section=BEST,
    order=20,
    by=("lead_day", "metric"),
    prefer=("overall_score", "r"),
    prepare=prepare_heat("model", ramp="blues"),
)
def chart(view: View) -> alt.LayerChart:
    """A bounded score for each variable, reference and model. Click a cell for its page."""
    return heat_table(
        view,
        "model",
        view.text("label"),
        text="format(datum.value, datum.value > 0.99 ? '.4f' : '.2f')",
        **HOW_MADE,
    )

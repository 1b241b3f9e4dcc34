import altair as alt

from strandline.reports.charts.heat_table import heat_table, prepare_heat
from strandline.reports.figure import figure
from strandline.reports.sections import BASELINES
from strandline.reports.style import number
from strandline.reports.view import View


@figure(
    "Skill against a baseline",
    section=BASELINES,
    order=30,
    by=("baseline", "lead_day", "metric"),
    prefer=("climatology", "persistence", "rmse"),
    prepare=prepare_heat("model", ramp="orange-purple", centre=0, limits=(-1, 1)),
)
def chart(view: View) -> alt.LayerChart:
    """One minus the model's error over the baseline's, on the sample that both have. Below 0, the
    model loses to a prediction that knows no physics."""
    return heat_table(
        view,
        "model",
        "← loses to the baseline (skill) beats it →",
        text="isValid(datum.value) ? format(datum.value, '.2f') : '–'",
        Error=number("datum.error"),
        Baseline_error=number("datum.baseline_error"),
    )

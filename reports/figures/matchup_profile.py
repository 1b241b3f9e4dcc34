from strandline.reports.figure import VARIABLE, beside
from strandline.reports.figures import profile
from strandline.reports.sections import WHERE

chart = beside(
    __file__,
    "Error by the observations' depth",
    profile.chart.chart,
    page=VARIABLE,
    section=WHERE,
    order=405.5,
    needs="matchups",
    by=("variable", "reference", "lead_day", "metric"),
    prefer=("rmse",),
    caption="The match-ups in bins of depth. Each stands at the mean depth of its observations.",
)

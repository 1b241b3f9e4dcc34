from strandline.reports.charts.leads import lead_curves
from strandline.reports.figure import VARIABLE, beside
from strandline.reports.sections import BY_LEAD

chart = beside(
    __file__,
    "Further scores by lead day",
    lead_curves,
    caption="Anomalies are about the reference's mean for that time of year in its other years.",
    page=VARIABLE,
    section=BY_LEAD,
    order=294,
    by=("variable", "reference", "layer", "metric"),
    prefer=("acc", "crps"),
    wide=True,
)

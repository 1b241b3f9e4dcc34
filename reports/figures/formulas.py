from strandline.reports.figure import METHOD, beside
from strandline.reports.sections import HOW

chart = beside(
    __file__,
    "Metrics",
    page=METHOD,
    section=HOW,
    order=2010,
    wide=True,
    caption="s is the model, o the reference, e = s − o, μ a weighted mean and σ a deviation.",
)

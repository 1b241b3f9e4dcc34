from strandline.reports.figure import METHOD, beside
from strandline.reports.sections import HOW

chart = beside(
    __file__,
    "How each number is made",
    page=METHOD,
    section=HOW,
    order=2000,
    wide=True,
    caption="A forecast has these for each lead day. The table of metrics spells out the ids.",
)

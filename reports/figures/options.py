from strandline.reports.figure import METHOD, beside
from strandline.reports.sections import HOW

chart = beside(
    __file__,
    "Options that were set",
    page=METHOD,
    section=HOW,
    order=2005,
    wide=True,
    caption="All others have their defaults. Depths are in metres.",
)

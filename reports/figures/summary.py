from strandline.reports.figure import beside
from strandline.reports.sections import IN_BRIEF

chart = beside(
    __file__,
    "Summary",
    section=IN_BRIEF,
    order=2,
    wide=True,
    caption="A case is a variable, reference, depth and lead day. “Clearly” is by a paired test.",
)

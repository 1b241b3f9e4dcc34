from strandline.reports.figure import beside
from strandline.reports.sections import IN_BRIEF

chart = beside(
    __file__,
    "What looks wrong in the inputs",
    section=IN_BRIEF,
    order=1,
    wide=True,
    caption="Settle these first: the scores below rest on these inputs.",
)

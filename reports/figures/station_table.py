from strandline.reports.figure import OF_RUN, VARIABLE, beside
from strandline.reports.sections import WHERE

chart = beside(
    __file__,
    "Stations",
    page=VARIABLE,
    section=WHERE,
    order=402,
    by=OF_RUN,
    wide=True,
    caption="The largest errors come first. A heading sorts, and a station leads to its page.",
)

from strandline.reports.figure import METHOD, beside
from strandline.reports.sections import HOW

chart = beside(
    __file__,
    "Runs",
    page=METHOD,
    section=HOW,
    order=2020,
    wide=True,
    caption="A protocol is a hash of the options that change a number, and a sample is a hash of "
    "the pairs scored. The command show lists a run's input files.",
)

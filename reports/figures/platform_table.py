from strandline.reports.figure import VARIABLE, beside
from strandline.reports.sections import WHERE

chart = beside(
    __file__,
    "Platforms",
    page=VARIABLE,
    section=WHERE,
    order=404,
    by=("variable", "reference"),
    wide=True,
    caption="For each model, the ten floats, drifters or ships that add most to its squared error, "
    "with their last positions. Suspect the instrument when all models miss it alike.",
)

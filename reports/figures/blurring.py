from strandline.reports.figure import VARIABLE, beside
from strandline.reports.sections import SHARP

chart = beside(
    __file__,
    "Blurring",
    caption="Smoothing lowers the RMSE, because a misplaced eddy is charged twice and an absent "
    "one once. Below its effective resolution, a forecast has under half the reference's power.",
    page=VARIABLE,
    section=SHARP,
    order=620,
    needs="spectra",
    by=("variable", "reference", "layer"),
    wide=True,
)

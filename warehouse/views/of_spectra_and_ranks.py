"""Rank histograms and spectra, summed over the steps of each run."""

from strandline.warehouse.aggregate import weighted_mean
from strandline.warehouse.views import RUN_KEY, SqlView, of_latest

LAYER_DAY = "layer, depth, lead_day"


def rank_histograms() -> str:
    columns = f"{LAYER_DAY}, station, bin AS rank, sum(count) AS count"
    counts = of_latest("histograms", columns, "histogram = 'rank'")
    return f"""
        SELECT *, count / nullif(sum(count) OVER (
            PARTITION BY {RUN_KEY}, layer, lead_day, station), 0) AS share
        FROM ({counts} GROUP BY ALL)"""


def spectra() -> str:
    powers = ", ".join(
        f"{weighted_mean(f'{side}_power', 'stored.segments')} AS {side}_power"
        for side in ("model", "reference", "error")
    )
    columns = f"{LAYER_DAY}, wavelength_km, {powers}, sum(segments)::BIGINT AS segments"
    return f"{of_latest('spectra', columns)} GROUP BY ALL"


VIEWS = (
    SqlView(
        "rank_histograms",
        "Where the reference falls among the members of each latest ensemble run",
        rank_histograms,
        {
            "station": "The station's id; NULL for the whole domain",
            "rank": "1 below all members, up to their number plus 1 above all",
            "count": "Pairs with this rank; a tie is shared among its ranks",
            "share": "The count over that of all ranks",
        },
    ),
    SqlView(
        "spectra",
        "Power spectra of each latest run that asked for them, over all its steps or starts",
        spectra,
        {"segments": "Land-free segments, summed over the steps"},
    ),
)

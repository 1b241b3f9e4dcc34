"""Each side's trend, from its yearly means: the months of one year are far from independent.

A year needs half as many pairs as the place's fullest, and a place needs four years.
"""

import numpy as np

from strandline.catalog.space import Floats
from strandline.config.analyses import Parameters
from strandline.evaluator.analyses.sample import AnalysisInput
from strandline.evaluator.analyses.trend import mann_kendall
from strandline.evaluator.pairs import Pairs, once_per_block
from strandline.evaluator.statistics.station_series import sums_by_group

FULL_ENOUGH = 0.5  # of the time with pairs in a place's fullest year


@once_per_block
def trends(pairs: Pairs) -> dict[str, Floats]:
    """Sen's slope per year and Mann-Kendall's p, for the model and the reference.

    A year's mean is of its departures from the calendar months' means, so a year that lacks a
    season is not taken for a warm or a cold one.
    """
    months = pairs.months - pairs.months.min() // 12 * 12
    years, places = int(months.max()) // 12 + 1, pairs.model.shape[1]
    sums = sums_by_group(pairs.model, pairs.reference, pairs.weight, months, 12 * years)
    weight, *totals = sums[1:].reshape(3, years, 12, places)
    time, found = weight.sum(axis=1), dict[str, Floats]()
    time[time < np.maximum(FULL_ENOUGH * time.max(axis=0), 1e-12)] = np.nan
    for side, total in zip(("model", "reference"), totals, strict=True):
        usual = total.sum(axis=0) / weight.sum(axis=0).clip(min=1e-300)
        # With the overall mean put back, ties are told by the size of the values themselves.
        level = total.sum(axis=(0, 1)) / weight.sum(axis=(0, 1)).clip(min=1e-300)
        yearly = (total - weight * usual).sum(axis=1) / time + level
        results = mann_kendall(
            AnalysisInput(np.ascontiguousarray(yearly.T)[None], (side,), Parameters())
        )
        by_name = {result.statistic: result.values for result in results}
        found |= {f"{side}_trend": by_name["sen_slope"], f"{side}_trend_p": by_name["p"]}
    return found


def trend_error(pairs: Pairs) -> Floats:
    return trends(pairs)["model_trend"] - trends(pairs)["reference_trend"]

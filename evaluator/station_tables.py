"""The series and mean cycles that are stored for each station."""

from typing import Any

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_start
from strandline.evaluator.cycles import mean_cycles, sums_by_group
from strandline.evaluator.matching.time.steps import MONTH, YEAR, Bins
from strandline.evaluator.pairs import Pairs

# Above this many stations times steps, series are stored as daily, monthly or yearly means.
MAX_SERIES_ROWS = 2_000_000


def series_step(bins: Bins, stations: int) -> tuple[str, Ints]:
    """The step of the stored series, and the start of that step for each bin."""
    name, starts = bins.step.name, bins.real_start
    coarser = (
        ("day", DAY, starts - starts % DAY),
        ("month", MONTH, month_start("standard", bins.months)),
        ("year", YEAR, month_start("standard", bins.months - bins.months % 12)),
    )
    for longer_name, length, longer_starts in coarser:
        rows = (np.count_nonzero(np.diff(starts)) + 1) * stations
        if rows > MAX_SERIES_ROWS and length > bins.step.length:
            name, starts = longer_name, longer_starts
    return name, starts


def station_tables(pairs: Pairs, bins: Bins, stations: int) -> dict[str, dict[str, Any]]:
    """Columns of the tables "series" and "curves", with `point` (in the tile) for `station`."""
    curves = mean_cycles(pairs, bins.start, bins.step.name)
    return {"series": _series(pairs, series_step(bins, stations)[1]), "curves": curves}


def _series(pairs: Pairs, starts: Ints) -> dict[str, Any]:
    model, reference = pairs.model, pairs.reference
    times, group = np.unique(starts, return_inverse=True)
    if times.size < starts.size:
        _, weight, *totals = sums_by_group(model, reference, pairs.weight, group, times.size)
        model, reference = (total / np.where(weight > 0, weight, np.nan) for total in totals)
    point, step = np.nonzero(~np.isnan(model.T))
    return {
        "point": point,
        "time": times[step].astype("datetime64[s]"),
        "model_value": model[step, point],
        "reference_value": reference[step, point],
    }

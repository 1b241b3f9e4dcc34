"""The series and the mean cycles that a simulation stores for each station."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints, month_start
from strandline.catalog.space import Floats, Stations
from strandline.common.compiled import kernel
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.time.steps import MONTH, YEAR, Steps
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import Columns, Statistic, Tables
from strandline.evaluator.tables import Labels

# Above this many stations times steps, series are stored as daily, monthly or yearly means.
MAX_SERIES_ROWS = 2_000_000


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    if not isinstance(first, FixedPlaces) or first.kind != "stations" or first.is_forecast:
        return []
    return [StationSeries(first.steps, first.places.space.size)]


class StationSeries(Statistic):
    """The curve "month" runs from 1 to 12, unless the steps are years."""

    needs = "series"

    def __init__(self, steps: Steps, stations: int) -> None:
        self._step, self._stored_step = steps.step.name, steps.step.name
        rows = len(steps)
        for name, length in (("day", DAY), ("month", MONTH), ("year", YEAR)):
            if rows * stations > MAX_SERIES_ROWS and length > steps.step.length:
                self._stored_step = name
                rows = np.unique(self._stored_starts(steps.real_start, steps.months)).size
        self.details = {"series_step": self._stored_step}

    def _stored_starts(self, start: Ints, months: Ints) -> Ints:
        if self._stored_step == self._step:
            return start
        if self._stored_step == "day":
            return start - start % DAY
        return month_start("standard", months - months % (12 if self._stored_step == "year" else 1))

    def rows(self, pairs: Pairs) -> Tables:
        space, points = pairs.places.space, pairs.places.points
        assert isinstance(space, Stations) and points is not None
        ids = [space.ids[point] for point in points]
        series = _means(pairs, ids, self._stored_starts(pairs.times.start, pairs.months))
        series["time"] = series.pop("position").astype("datetime64[s]")
        del series["n"]
        if self._step == "year":
            return {"series": series}
        curve = _means(pairs, ids, pairs.months % 12 + 1.0)
        curve["curve"] = Labels(["month"], np.zeros(curve["n"].size, np.int32))
        return {"series": series, "curves": curve}


def _means(pairs: Pairs, ids: list[str], position_of_step: NDArray[Any]) -> Columns:
    """Both sides' means over the steps that share a position."""
    positions, group = np.unique(position_of_step, return_inverse=True)
    if positions.size == group.size and (np.diff(group) > 0).all():
        n, model, reference = ~np.isnan(pairs.model), pairs.model, pairs.reference
    else:
        n, weight, *totals = sums_by_group(
            pairs.model, pairs.reference, pairs.weight, group, positions.size
        )
        model, reference = (total / np.where(n > 0, weight, np.nan) for total in totals)
    point, place = np.nonzero(n.T)
    return {
        "station": Labels(ids, point),
        "position": positions[place],
        "n": n[place, point].astype(np.int64),
        "model_value": model[place, point],
        "reference_value": reference[place, point],
    }


@kernel
def sums_by_group(
    model: Floats, reference: Floats, weight: Floats, group: Ints, groups: int
) -> Floats:
    """[4, group, place]: the count of pairs, their weight, and each side's weighted sum."""
    sums = np.zeros((4, groups, model.shape[1]))
    for t, g in enumerate(group):
        s, o, w = model[t], reference[t], weight[t]
        count, total, of_s, of_o = sums[0, g], sums[1, g], sums[2, g], sums[3, g]
        for i in range(s.size):
            is_pair = s[i] == s[i]
            count[i] += 1.0 if is_pair else 0.0
            total[i] += w if is_pair else 0.0
            of_s[i] += w * s[i] if is_pair else 0.0
            of_o[i] += w * o[i] if is_pair else 0.0
    return sums

"""The mean day of a simulation whose steps are shorter than one, in local solar time.

By the clock of UTC, a tower in Wisconsin would peak at 18:00, and a mean over longitudes would
have no cycle at all.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from strandline.catalog.calendars import DAY, Ints
from strandline.catalog.space import Floats, Stations
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.time.steps import HOUR
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.station_series import sums_by_group
from strandline.evaluator.statistics.statistic import Columns, Statistic, Tables
from strandline.evaluator.tables import Labels, joined_columns

_SECONDS_A_DEGREE = DAY / 360


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    if not isinstance(first, FixedPlaces) or first.is_forecast:
        return []
    return [DailyCycle(first)] if np.ptp(first.steps.start % DAY) else []


class DailyCycle(Statistic):
    """The curve "solar_hour" says when a step starts. A station also has "hour", in UTC.

    A station's clock moves by whole hours, or by whole steps if those are shorter. For the whole
    domain, places move by whole steps from the middle one, so that their values fall together.
    Each block of pairs adds its own rows of those to "daily_sums".
    """

    def __init__(self, matcher: FixedPlaces) -> None:
        steps = matcher.steps
        self._starts = steps.real_start
        self._slots, self._slot_of_step = np.unique(steps.start % DAY, return_inverse=True)
        self.stamp = self._slots.tolist()
        self._spacing = int(np.median(np.diff(self._slots)))
        self._grain = min(self._spacing, HOUR)
        lon = positions(matcher.places.space, np.flatnonzero(matcher.weights.counted))[1]
        lon = lon[~np.isnan(lon)]
        self._middle = _rounded(_SECONDS_A_DEGREE * np.median(lon), self._grain) if lon.size else 0

    def rows(self, pairs: Pairs) -> Tables:
        weight, space, points = pairs.places.weight, pairs.places.space, pairs.places.points
        assert space and points is not None
        slot = self._slot_of_step[self._starts.searchsorted(pairs.times.start)]
        sums = sums_by_group(pairs.model, pairs.reference, pairs.weight, slot, self._slots.size)
        ahead = _SECONDS_A_DEGREE * positions(space, points)[1]
        tables = {"daily_sums": self._of_domain(sums, weight, ahead)}
        if isinstance(space, Stations):
            ids = [space.ids[point] for point in points]
            curves = [
                self._of_stations(sums, ids, "hour", np.zeros(points.size)),
                self._of_stations(sums, ids, "solar_hour", _rounded(ahead, self._grain)),
            ]
            tables["curves"] = joined_columns(curves)
        return tables

    def _of_stations(self, sums: Floats, ids: list[str], curve: str, shift: Floats) -> Columns:
        point, slot = np.nonzero((sums[0] > 0).T & ~np.isnan(shift)[:, None])
        hours = (self._slots[slot] + shift[point]) % DAY / HOUR
        names = {"station": Labels(ids, point), "curve": Labels([curve], np.zeros_like(point))}
        return _columns(hours, sums[:, slot, point]) | names

    def _of_domain(self, sums: Floats, weight: Floats, ahead: Floats) -> Columns:
        placed = np.flatnonzero(~np.isnan(ahead))
        shift = self._middle + _rounded(ahead[placed] - self._middle, self._spacing)
        shifts, zone = np.unique(shift, return_inverse=True)
        in_zone = np.zeros((weight.size, shifts.size))
        in_zone[placed, zone] = 1
        by_zone = np.vstack([sums[:1] @ in_zone, sums[1:] @ (in_zone * weight[:, None])])
        seconds, row = np.unique((self._slots[:, None] + shifts) % DAY, return_inverse=True)
        totals = np.array(
            [np.bincount(row.ravel(), own.ravel(), seconds.size) for own in by_zone], float
        )
        return _columns(seconds / HOUR, totals) | {"weight": totals[1]}


def _rounded(seconds: Any, grain: int) -> Any:
    return np.floor(seconds / grain + 0.5) * grain


def _columns(hours: Floats, sums: Floats) -> Columns:
    n: Ints = sums[0].astype(np.int64)
    model, reference = sums[2:] / np.where(sums[1] > 0, sums[1], np.nan)
    return {
        "position": hours,
        "n": n,
        "model_value": model,
        "reference_value": reference,
    }

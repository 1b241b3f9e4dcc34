"""Thresholds that follow the seasons, and the spells of Hobday et al. (2016).

With one quantile for the whole year, every warm event falls in summer. These thresholds come
from the reference's whole record, however short the model's is.
"""

import hashlib
import tempfile
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints, format_time, labels_of, month_start
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.common.notes import note
from strandline.config.events import Event
from strandline.evaluator.matching.alignment import Side
from strandline.evaluator.matching.common_ground import CommonGround
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.time.common_steps import Record, common_steps
from strandline.evaluator.matching.time.steps import LENGTHS, MONTH
from strandline.evaluator.pairs import Pairs, Values
from strandline.evaluator.statistics.distributions import quantiles_in_time

DAYS, LEAP_DAY = 366, 59  # a date has one number in all years
WINDOW, SMOOTHING = 5, 15  # days on either side
SHORTEST_SPELL, LONGEST_BREAK = 5, 2  # days
_ENOUGH_YEARS = 10
_HELD_SHARE = 0.1  # of the memory budget; larger thresholds lie in scratch


class SeasonalThresholds:
    """A quantile of one layer's reference, for each place and each month or day of the year."""

    def __init__(self, matcher: FixedPlaces, event: Event) -> None:
        from strandline.evaluator.execution.tiles import whole_series

        _require_seasons(matcher, event)
        self._is_monthly, record = event.season == "month", _whole_record(matcher)
        steps, name = record.steps, matcher.reference.dataset
        season = self._seasons(steps.real_start, steps.months)
        self._wanted = np.unique(self._seasons(matcher.steps.real_start, matcher.steps.months))
        if np.setdiff1d(self._wanted, [*season, LEAP_DAY]).size:
            raise StrandlineError(
                f"The event_baseline of {name} lacks a time of year that is scored. Lengthen it."
            )
        first, end = int(steps.real_start[0]), int(steps.real_end[-1])
        self.baseline = " to ".join(format_time("standard", time) for time in (first, end))
        if end - first < _ENOUGH_YEARS * 365 * DAY:
            note(f"The thresholds of {name} rest on under {_ENOUGH_YEARS} years; 30 are usual.")
        self._values = _room((self._wanted.size, matcher.places.space.size), matcher)
        find = _by_month if self._is_monthly else _by_day
        for points, (values,) in whole_series(record, matcher.resources, sides=1):
            self._values[:, points] = find(values, season, self._wanted, event.level)
        self.stamp = hashlib.sha256(self._values.data).hexdigest()

    def _seasons(self, start: Ints, months: Ints) -> Ints:
        if self._is_monthly:
            return months % 12
        months, seconds = labels_of("standard", start + DAY // 2)
        return (month_start("all_leap", months % 12) + seconds) // DAY

    def __call__(self, pairs: Pairs) -> Floats:
        """[step, place]."""
        rows = self._wanted.searchsorted(self._seasons(pairs.times.start, pairs.months))
        return self._values[rows[:, None], pairs.cells]


def _require_seasons(matcher: FixedPlaces, event: Event) -> None:
    steps, problem = matcher.steps, None
    if steps.is_climatology or steps.step.length > MONTH:
        problem = "dated steps of a month or less"
    elif event.season != "month" and steps.step.length != DAY:
        problem = "daily steps. Add --step day, or use a quantile of each :month"
    elif event.season == "spell" and matcher.is_forecast:
        problem = "one unbroken run, which a lead day is not. For a forecast, use above:q0.9:day"
    if problem:
        raise StrandlineError(f"The event {event} needs {problem}.")


def _whole_record(matcher: FixedPlaces) -> CommonGround:
    """The reference alone, on the matcher's places and kind of step, over the baseline."""
    ground, options, step = matcher.ground, matcher.options, matcher.steps.step.name
    own = ground.of_reference
    record = Record(own.field.dataset, tuple(dict.fromkeys(one.axis for one in own.mappings)))
    baseline = options.rules.event_baseline
    asked: dict[str, Any] = {
        "period": "overlap" if baseline == "all" else baseline,
        "step": step if step in LENGTHS else "coarser",
    }
    steps, (period,) = common_steps([record], replace(options, **asked))
    longer = replace(own, steps=steps, period=period, is_observed=not steps.step.length)
    return replace(ground, steps=steps, sides=(Side.of(longer),), paired_means=None)


def _room(shape: tuple[int, int], matcher: FixedPlaces) -> Floats:
    """An array of NaN."""
    resources = matcher.resources
    if 8 * shape[0] * shape[1] <= _HELD_SHARE * resources.memory:
        return np.full(shape, np.nan)
    if resources.scratch:
        resources.scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=resources.scratch) as file:
        for _ in range(shape[0]):
            file.write(np.full(shape[1], np.nan).data)
        return np.asarray(np.memmap(file, np.float64, "r+", shape=shape))


def _by_month(values: Values, month: Ints, wanted: Ints, share: float) -> Floats:
    return np.array([quantiles_in_time(values[month == one], share) for one in wanted])


def _by_day(values: Values, day: Ints, wanted: Ints, share: float) -> Floats:
    """From consecutive days: the quantile of 11 days around each date, smoothed over 31."""
    around = (wanted[:, None] + np.arange(-SMOOTHING, SMOOTHING + 1)) % DAYS
    found = np.full((DAYS, values.shape[1]), np.nan)
    for date in np.intersect1d(day, [*around.ravel(), LEAP_DAY - 1, LEAP_DAY + 1]):
        rows = np.add.outer(np.flatnonzero(day == date), np.arange(-WINDOW, WINDOW + 1))
        found[date] = quantiles_in_time(values[rows[(rows >= 0) & (rows < day.size)]], share)
    between = (found[LEAP_DAY - 1] + found[LEAP_DAY + 1]) / 2  # it has too few years of its own
    found[LEAP_DAY] = np.where(np.isnan(between), found[LEAP_DAY], between)
    near, known = np.zeros((wanted.size, DAYS)), ~np.isnan(found)
    np.put_along_axis(near, around, 1, axis=1)
    # About the lowest, so that a constant, such as the freezing point, is its own threshold.
    lowest, count = np.fmin.reduce(found), near @ known
    return lowest + near @ np.where(known, found - lowest, 0) / np.where(count, count, np.nan)


def in_spells(is_beyond: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Of [..., day, place]: the runs that are long enough, and the short breaks between those."""
    from scipy.ndimage import binary_closing, binary_opening

    runs = binary_opening(is_beyond, np.ones(SHORTEST_SPELL), axes=(-2,))
    return runs | binary_closing(runs, np.ones(LONGEST_BREAK + 1), axes=(-2,))

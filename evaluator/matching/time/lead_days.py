"""Group the common steps of a forecast by start and lead day.

Hourly values are pooled within their lead day. A step that straddles two goes to the one that holds
most of it, or in a tie to the earlier, and a step longer than a day goes by its first 24 hours. If
a forecast's means run from 12:00 to 12:00, the first is lead day 1, and has the date of its middle.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_of, relabel
from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.alignment import init_time_of
from strandline.evaluator.matching.time.steps import MONTH, Steps, span
from strandline.evaluator.matching.time.time_map import time_map

_DAYS_A_MONTH = 30


class TimeBlock(NamedTuple):
    """One lead day of one start. Where there are no starts, a day or a few steps."""

    time: int  # the forecast's initial time, or else the block's own start
    lead_day: int | None
    start: int  # the real dates that it covers
    end: int


Starts = dict[int, list[TimeBlock]]  # the blocks of each start, or of each stretch of a record


def lead_days(
    forecasts: Sequence[Field], steps: Steps, min_coverage: float, whole_steps: bool
) -> Starts:
    """For each start that all the forecasts share, the lead days that they all cover."""
    blocks = (_blocks(forecast, steps, min_coverage, whole_steps) for forecast in forecasts)
    return by_start(set.intersection(*blocks))


def by_start(blocks: Iterable[TimeBlock]) -> Starts:
    starts: Starts = {}
    for block in sorted(blocks):
        starts.setdefault(block.time, []).append(block)
    return starts


def at_common_times(starts: Starts) -> Starts:
    """Only the dates that are forecast at every lead day."""
    blocks = [block for own in starts.values() for block in own]
    dates: dict[int | None, set[int]] = {}
    for block in blocks:
        dates.setdefault(block.lead_day, set()).add(block.start)
    common = [block for block in blocks if all(block.start in own for own in dates.values())]
    if blocks and not common:
        raise StrandlineError(
            "No date is forecast at every lead day. Use --convention valid_times=all."
        )
    return by_start(common)


def _blocks(forecast: Field, steps: Steps, coverage: float, whole_steps: bool) -> set[TimeBlock]:
    blocks = set()
    for part in {(part.issued, part.time): part for part in forecast.parts}.values():
        assert part.issued is not None
        start, end = span([part.time], steps.calendar)
        near = np.arange(steps.end.searchsorted(start), steps.start.searchsorted(end))
        times = time_map(part.time, steps[near], coverage, whole_steps=whole_steps)
        rows = near[np.isfinite(times.apply(np.ones((len(part.time), 1)))[:, 0])]
        days = _lead_days(steps[rows], part.issued, part.time.calendar)
        for day in set(days.tolist()) - {0}:
            first, last = rows[days == day][[0, -1]]
            limits = int(steps.real_start[first]), int(steps.real_end[last])
            blocks.add(TimeBlock(init_time_of(part), day, *limits))
    return blocks


def _lead_days(steps: Steps, issued: int, calendar: str) -> Ints:
    """Each step's lead day, as the module says. 0 where most of it lies before the start."""
    since = relabel(steps.start, steps.calendar, calendar) - issued
    half = (steps.end - steps.start - 1).clip(min=0) // 2  # a tie goes to the earlier day
    if steps.step.length >= MONTH:  # months differ in length, but their leads must line up
        days = _DAYS_A_MONTH * (month_of(steps.calendar, steps.start) - month_of(calendar, issued))
    else:
        days = (since + half.clip(max=(DAY - 1) // 2)) // DAY
    return np.where(since + half >= 0, days.clip(min=0) + 1, 0)

"""The common time steps on which fields are paired."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_of, month_start, relabel
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError

HOUR = 3600
MONTH, YEAR = 31 * DAY, 366 * DAY  # the longest that they can be
LENGTHS = {
    "30min": HOUR // 2, "hour": HOUR, "3hour": 3 * HOUR, "6hour": 6 * HOUR, "day": DAY,
    "8day": 8 * DAY, "month": MONTH, "year": YEAR,
}  # fmt: skip
_ALIKE = 0.9  # seasons, and thirds of a month, vary this much in length


class Step(NamedTuple):
    name: str
    length: int  # seconds; 0 for instants
    phase: int | None = None  # of a fixed length: where it begins, after a multiple of itself


@dataclass(frozen=True, eq=False)
class Bins:
    """Consecutive intervals [start, end) in one calendar, or instants (start == end)."""

    step: Step
    calendar: str
    start: Ints
    end: Ints
    is_climatology: bool = False

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def months(self) -> Ints:
        """The month, since January 1970, that holds the middle of each."""
        return month_of(self.calendar, (self.start + self.end) // 2)

    @cached_property
    def real_start(self) -> Ints:
        return real_times(self.start, self.calendar)

    def weights(self, rule: str) -> Floats:
        """Lengths in days, or 1 each."""
        if rule == "equal" or not self.step.length:
            return np.ones(len(self))
        return (self.end - self.start) / DAY


def real_times(times: Ints, calendar: str) -> Ints:
    """Model dates as real ones, still distinct: a month too long for its name is squeezed."""
    if calendar == "standard":
        return times
    months = month_of(calendar, times)
    own, real = month_start(calendar, months), month_start("standard", months)
    squeeze = (month_start("standard", months + 1) - real) / (
        month_start(calendar, months + 1) - own
    )
    return real + np.rint((times - own) * np.minimum(squeeze, 1)).astype(np.int64)


def named_step(name: str) -> Step:
    length = LENGTHS.get(name, 0)
    return Step(name, length, 0 if 0 < length <= DAY else None)


def step_length(axis: TimeAxis) -> int:
    """An axis's step, with every month and every year taken as equally long."""
    if 28 * DAY <= axis.step <= MONTH:
        return MONTH
    return YEAR if 360 * DAY <= axis.step <= YEAR else axis.step


def coarsest_step(axes: Sequence[TimeAxis]) -> Step:
    """The step of the coarsest axes, with their own phase, or else the next named one."""
    length = max(step_length(axis) for axis in axes)
    coarsest = [axis for axis in axes if step_length(axis) == length and axis.kind == "mean"]
    if coarsest and length < MONTH and length != LENGTHS["8day"]:
        phase = int(coarsest[-1].start[0] % length)
        if all(((axis.start - phase) % length == 0).all() for axis in coarsest):
            return Step(_name_of(length), length, phase)
    return named_step(next((name for name, most in LENGTHS.items() if most >= length), "year"))


def own_bins(axes: Sequence[TimeAxis], named: Bins) -> Bins | None:
    """The coarsest means' own intervals, such as water years, where `named` would split them.

    Splitting smooths both sides, which flatters the model. None if those axes disagree.
    """
    length = max(step_length(axis) for axis in axes)
    coarsest = [axis for axis in axes if step_length(axis) >= _ALIKE * length]
    if length <= DAY or not len(named) or any(axis.kind != "mean" for axis in coarsest):
        return None
    intervals = [relabel([a.start, a.end], a.calendar, named.calendar) for a in coarsest]
    start, end = np.unique(np.hstack(intervals), axis=1)
    near = (end > named.start[0]) & (start < named.end[-1]) & (end > start)
    start, end = start[near], end[near]
    if not start.size or (start[1:] < end[:-1]).any():
        return None
    row = np.searchsorted(named.start, start).clip(max=len(named) - 1)
    fits = (named.start[row] == start) & (named.end[row] == end)
    if fits.any() and fits[1:-1].all():  # a record may begin and end within a step
        return None
    edges, name = np.union1d(start, end), {MONTH: "month", YEAR: "year"}.get(length)
    return Bins(Step(name or _name_of(length), length), named.calendar, edges[:-1], edges[1:])


def _name_of(length: int) -> str:
    units = (("day", DAY), ("hour", HOUR), ("min", 60), ("s", 1))
    unit, size = next((unit, size) for unit, size in units if length % size == 0)
    return unit if length == size else f"{length // size}{unit}"


def make_bins(step: Step, calendar: str, start: int, end: int) -> Bins:
    """All steps that overlap [start, end)."""
    if step.phase is not None:
        first = start - (start - step.phase) % step.length
        edges = np.arange(first, end + step.length, step.length)
    else:
        first_year, last_year = month_of(calendar, [start, end - 1]) // 12
        edges = month_start(calendar, np.arange(first_year * 12, last_year * 12 + 13))
        if step.name != "month":
            edges = edges[::12]
        if step.name == "8day":  # composites begin anew each 1 January
            years = pairwise(edges)
            edges = np.concatenate([*(np.arange(a, b, 8 * DAY) for a, b in years), edges[-1:]])
    overlapping = (edges[1:] > start) & (edges[:-1] < end)
    return Bins(step, calendar, edges[:-1][overlapping], edges[1:][overlapping])


def span(axes: Sequence[TimeAxis], calendar: str) -> tuple[int, int]:
    """From the first time of these axes to just after their last, by date in `calendar`."""
    ends = [
        relabel([axis.start[0], axis.end[-1] + (axis.kind == "snapshot")], axis.calendar, calendar)
        for axis in axes
    ]
    return int(min(start for start, _ in ends)), int(max(end for _, end in ends))


_DATE = re.compile(r"(\d{1,4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?)(?::(\d\d))?)?)?)?")


def parse_period(text: str, calendar: str) -> tuple[int, int]:
    """[start, end) of FROM/TO. Each end includes all that it names, and may be left open."""
    start, end = -(2**62), 2**62
    if text == "overlap":
        return start, end
    first, slash, last = (part.strip() for part in text.partition("/"))
    try:
        start = _named_interval(first, calendar)[0] if first else start
        end = _named_interval(last or first, calendar)[1] if last or not slash else end
    except ValueError as error:
        raise StrandlineError(
            f"--period {text} is not a period. Write it as 2001/2010 or 2001-06-01/2002-05-31."
        ) from error
    if start >= end:
        raise StrandlineError(f"--period {text} ends before it begins.")
    return start, end


def _named_interval(text: str, calendar: str) -> tuple[int, int]:
    match = _DATE.fullmatch(text)
    if not match:
        raise ValueError(text)
    year, month, day, hour, minute = (int(part) if part else None for part in match.groups())
    months = ((year or 0) - 1970) * 12 + (month or 1) - 1
    start, end = (
        int(time) for time in month_start(calendar, [months, months + (1 if month else 12)])
    )
    if month == 0 or (month or 0) > 12 or day == 0 or (day or 0) > 31:
        raise ValueError(text)
    if (hour or 0) > 23 or (minute or 0) > 59:
        raise ValueError(text)
    if day is None:
        return start, end
    start += (day - 1) * DAY + (hour or 0) * HOUR + (minute or 0) * 60
    length = DAY if hour is None else HOUR if minute is None else 60
    return min(start, end), min(start + length, end)

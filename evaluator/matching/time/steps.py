"""The common time steps on which fields are paired."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, ENDLESS, Ints, month_of, month_start, relabel
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.config.spellings import parse_period

HOUR = 3600
MONTH, SEASON, YEAR = 31 * DAY, 92 * DAY, 366 * DAY  # the longest that they can be
LENGTHS = {
    "30min": HOUR // 2, "hour": HOUR, "3hour": 3 * HOUR, "6hour": 6 * HOUR, "day": DAY,
    "week": 7 * DAY, "8day": 8 * DAY, "month": MONTH, "season": SEASON, "year": YEAR,
}  # fmt: skip
_ON_REQUEST = ("week", "season")
_FIRST_MONDAY = 4 * DAY
ALIKE = 0.9  # seasons, and thirds of a month, vary this much in length


class Step(NamedTuple):
    """A kind of time step, such as a day or a month. `Steps` are the dated ones of a run."""

    name: str
    length: int  # seconds; 0 for instants
    phase: int | None = None  # of a fixed length: where it begins, after a multiple of itself
    first_month: int = 1  # of a year, or of the first season

    @property
    def kind(self) -> Literal["mean", "snapshot"]:
        """That of a `TimeAxis` with such steps."""
        return "mean" if self.length else "snapshot"


@dataclass(frozen=True, eq=False)
class Steps:
    """Consecutive intervals [start, end) in one calendar, or instants (start == end)."""

    step: Step
    calendar: str
    start: Ints
    end: Ints
    is_climatology: bool = False

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: range | Ints) -> Steps:
        some = slice(rows.start, rows.stop) if isinstance(rows, range) else rows
        return replace(self, start=self.start[some], end=self.end[some])

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal steps."""
        edges = self.start.tobytes(), self.end.tobytes()
        return self.step, self.calendar, self.is_climatology, *edges

    @property
    def description(self) -> str:
        return f"{self.step.name}ly climatology" if self.is_climatology else self.step.name

    @cached_property
    def months(self) -> Ints:
        """The month, since January 1970, that holds the middle of each."""
        return month_of(self.calendar, (self.start + self.end) // 2)

    @cached_property
    def real_start(self) -> Ints:
        return real_times(self.start, self.calendar)

    @cached_property
    def real_end(self) -> Ints:
        """An instant lasts a second here."""
        return np.maximum(real_times(self.end, self.calendar), self.real_start + 1)

    def rows_within(self, start: int, end: int) -> range:
        """Those that begin within the real dates [start, end)."""
        return range(*np.searchsorted(self.real_start, [start, end]))

    def weights(self, rule: str) -> Floats:
        """Lengths in days, or 1 each. A mean over all years keeps its length, which marks it."""
        is_timeless = self.is_climatology and self.step.name == "year"
        if (rule == "equal" and not is_timeless) or not self.step.length:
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


def named_step(name: str, year_start: int = 1) -> Step:
    length = LENGTHS.get(name, 0)
    if name == "week":
        return Step(name, length, _FIRST_MONDAY)
    if name in ("season", "year"):
        return Step(name, length, first_month=year_start if name == "year" else 12)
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
    longer = (name for name, most in LENGTHS.items() if most >= length and name not in _ON_REQUEST)
    return named_step(next(longer, "year"))


def own_steps(axes: Sequence[TimeAxis], named: Steps) -> Steps | None:
    """The coarsest means' own intervals, such as water years, where `named` would split them.

    Splitting smooths both sides, which flatters the model. None if those axes disagree.
    """
    length = max(step_length(axis) for axis in axes)
    coarsest = [axis for axis in axes if step_length(axis) >= ALIKE * length]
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
    return Steps(Step(name or _name_of(length), length), named.calendar, edges[:-1], edges[1:])


def _name_of(length: int) -> str:
    units = (("day", DAY), ("hour", HOUR), ("min", 60), ("s", 1))
    unit, size = next((unit, size) for unit, size in units if length % size == 0)
    return unit if length == size else f"{length // size}{unit}"


def make_steps(step: Step, calendar: str, start: int, end: int) -> Steps:
    """All steps that overlap [start, end)."""
    if step.phase is not None:
        first = start - (start - step.phase) % step.length
        edges = np.arange(first, end + step.length, step.length)
    else:
        first_year, last_year = month_of(calendar, [start, end - 1]) // 12
        months = np.arange(first_year * 12 - 12, last_year * 12 + 13) + step.first_month - 1
        edges = month_start(calendar, months[:: {"month": 1, "season": 3}.get(step.name, 12)])
        if step.name == "8day":  # composites begin anew each 1 January
            years = pairwise(edges)
            edges = np.concatenate([*(np.arange(a, b, 8 * DAY) for a, b in years), edges[-1:]])
    overlapping = (edges[1:] > start) & (edges[:-1] < end)
    return Steps(step, calendar, edges[:-1][overlapping], edges[1:][overlapping])


def without_gaps(instants: Steps) -> Steps:
    """With the instants that a record has no rows for, at its usual spacing."""
    spacing = np.diff(instants.start)
    if not spacing.size:
        return instants
    usual = max(int(np.median(spacing)), 60)
    count = np.append(np.rint(spacing / usual).clip(min=1).astype(np.int64), 1)
    within = np.arange(count.sum()) - np.repeat(count.cumsum() - count, count)
    times = np.repeat(instants.start, count) + usual * within
    return replace(instants, start=times, end=times)


def span(axes: Sequence[TimeAxis], calendar: str) -> tuple[int, int]:
    """From the first time of these axes to just after their last, by date in `calendar`."""
    ends = [
        relabel([axis.start[0], axis.end[-1] + (axis.kind == "snapshot")], axis.calendar, calendar)
        for axis in axes
    ]
    return int(min(start for start, _ in ends)), int(max(end for _, end in ends))


def reach(axis: TimeAxis, calendar: str) -> tuple[int, int]:
    """The time that a record speaks for. Snapshots speak for one step beyond either end."""
    start, end = span([axis], calendar)
    slack = step_length(axis) if axis.kind == "snapshot" else 0
    return start - slack, end + slack


def period_in(calendar: str, text: str) -> tuple[int, int]:
    """The seconds [start, end) of a `--period`. Each end includes all that it names."""
    first, last = parse_period(text)
    start = _interval(first, calendar)[0] if first else -ENDLESS
    return start, _interval(last, calendar)[1] if last else ENDLESS


def _interval(date: tuple[int, ...], calendar: str) -> tuple[int, int]:
    """Of a year, month, day, hour or minute. A day that the calendar lacks is empty."""
    year, month, day, hour, minute = (*date, *(0, 1, 1, 0, 0)[len(date) :])
    months = (year - 1970) * 12 + month - 1
    start, end = month_start(calendar, [months, months + (1 if date[1:] else 12)]).tolist()
    if not date[2:]:
        return start, end
    start += (day - 1) * DAY + hour * HOUR + minute * 60
    return min(start, end), min(start + (DAY, HOUR, 60)[len(date) - 3], end)


def spans_years(axis: TimeAxis) -> bool:
    """Whether it is one mean over several years, as a map of biomass often is."""
    return axis.kind == "mean" and len(axis) == 1 and axis.step > 1.5 * YEAR

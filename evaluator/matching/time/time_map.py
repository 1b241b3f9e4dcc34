"""Move a part's samples onto the common steps: one segmented, duration-weighted sum.

A composite of several days meets the model's days of the same dates. If the model has no 29
February, that day is a gap. If only the model has one, it is left out.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints, relabel
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.compiled import kernel
from strandline.evaluator.matching.time.steps import (
    MONTH,
    Steps,
    make_steps,
    named_step,
    reach,
    spans_years,
)

# Snapshots further apart than this many of their steps have a missing one between them.
GAP = 1.5
# Bursts of samples that are further apart would miss part of the day's cycle, or of the tide's.
_LONGEST_BURST_PERIOD = 3 * 3600


@dataclass(frozen=True, eq=False)
class TimeMap:
    """Segments [low, high) in time order, each averaged into the step `row`.

    A step has one segment, but for a climatology, where it has one each year. A segment
    overlaps the samples first:stop, whose intervals are [sample_start, sample_end).
    """

    sample_start: Ints
    sample_end: Ints
    row: Ints
    low: Floats
    high: Floats
    first: Ints
    stop: Ints
    length: Floats  # of every step: the sum of its segments
    years: Floats  # that make up every step: 1, but for a climatology
    needed: Floats  # of every step: how long its valid samples must last

    def rows(self, start: int, stop: int) -> TimeMap:
        """The map of the steps start:stop only."""
        if start <= 0 and stop >= self.length.size:
            return self
        return self._only((self.row >= start) & (self.row < stop))

    def beginning(self, start: int, stop: int) -> TimeMap:
        """The map of the segments that begin in the samples start:stop."""
        return self._only(slice(*np.searchsorted(self.first, [start, stop])))

    def facts_of(self, rows: range) -> list[NDArray[Any]]:
        """All that decides how these steps are made."""
        own, steps = self.rows(rows.start, rows.stop), slice(rows.start, rows.stop)
        samples = slice(own.stop.max(initial=0))
        return [
            own.row, own.low, own.high, own.first, own.stop, own.length[steps], own.needed[steps],
            own.sample_start[samples], own.sample_end[samples],
        ]  # fmt: skip

    def _only(self, kept: Any) -> TimeMap:
        names = ("row", "low", "high", "first", "stop")
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    @cached_property
    def only_picks(self) -> bool:
        """Whether each step is one sample that covers it, so that values need no arithmetic."""
        return bool(
            (self.stop - self.first == 1).all()
            and (self.high - self.low == self.length[self.row]).all()
            and (self.high - self.low >= self.needed[self.row]).all()
            and (self.sample_start[self.first] <= self.low).all()
            and (self.sample_end[self.first] >= self.high).all()
        )

    def add(
        self, values: NDArray[Any], scale: Floats, samples: Ints, rows: Ints, sums: Floats
    ) -> None:
        """Add samples [step, point] to `sums` [value or duration, row, point] of these rows."""
        near = slice(
            np.searchsorted(self.stop, samples[0], side="right"),
            np.searchsorted(self.first, samples[-1], side="right"),
        )
        _add(
            np.ascontiguousarray(values), scale,
            self.sample_start[samples], self.sample_end[samples],
            np.searchsorted(rows, self.row[near]), self.low[near], self.high[near],
            np.searchsorted(samples, self.first[near]), np.searchsorted(samples, self.stop[near]),
            sums,
        )  # fmt: skip

    def means(self, rows: Ints, sums: Floats) -> Floats:
        """The steps' values: NaN where valid samples cover too little."""
        out = np.empty(sums.shape[1:])
        total, covered = np.ascontiguousarray(sums)
        _means(total, covered, self.needed[rows], out)
        return out

    def sample_lengths(self, samples: Ints) -> Ints:
        return (self.sample_end[samples] - self.sample_start[samples]).clip(min=1)

    def mean_length(self, rows: Ints) -> Floats:
        """The steps' lengths in seconds; in a climatology, those of one year."""
        return self.length[rows] / np.where(self.years[rows] > 0, self.years[rows], 1)

    def apply(self, values: NDArray[Any]) -> Floats:
        """Map all of a part's samples [step, point] to [step, point]."""
        rows, sums = np.arange(self.length.size), np.zeros((2, self.length.size, values.shape[1]))
        self.add(values, np.ones(len(values)), np.arange(len(values)), rows, sums)
        return self.means(rows, sums)


@lru_cache(maxsize=4)  # the files of a model's stations share one axis
def time_map(
    axis: TimeAxis,
    steps: Steps,
    min_coverage: float,
    period: tuple[int, int] | None = None,
    *,
    observed: bool = False,
    whole_steps: bool = False,
) -> TimeMap:
    """How `axis` fills `steps`. A climatology is taken over `period`, in the steps' calendar.

    What was `observed` counts at its own instants only, and is never interpolated. With
    `whole_steps`, a step that reaches beyond the record is left out.
    """
    if axis.kind == "mean" and 0 < steps.step.length < MONTH:
        axis = _by_date(axis, steps.calendar)
    start, end = _intervals(axis)
    row, years = np.arange(len(steps)), np.ones(len(steps))
    low, high = (relabel(edge, steps.calendar, axis.calendar) for edge in (steps.start, steps.end))
    is_one_mean = steps.is_climatology and len(steps) == 1 and spans_years(axis)
    if is_one_mean:
        low, high = axis.start, axis.end
    elif steps.is_climatology and period is not None and axis.kind in ("mean", "snapshot"):
        row, low, high, years = _every_year(
            axis, steps, relabel(period, steps.calendar, axis.calendar)
        )
    if steps.step.length:
        lower, upper = low.astype(np.float64), high.astype(np.float64)
    else:
        lower, upper = _around_instants(axis, start, end, low)
        exists = relabel(low, axis.calendar, steps.calendar) == steps.start
        if observed and axis.kind == "snapshot":
            exists &= axis.start[np.searchsorted(axis.start, low).clip(max=len(axis) - 1)] == low
        upper, min_coverage = np.where(exists, upper, lower), 1.0
    length = np.bincount(row, upper - lower, len(steps)).astype(np.float64)
    first = count_below(end, np.floor(lower).astype(np.int64) + 1)
    stop = count_below(start, np.ceil(upper).astype(np.int64))
    used = (stop > first) & (upper > lower)
    if axis.kind == "mean" and steps.step.length and not is_one_mean:  # it is never refined
        sample = first.clip(max=len(axis) - 1)
        used &= end[sample] - start[sample] <= GAP * steps.step.length
    needed = length
    if steps.is_climatology and len(steps) > 1:  # a few days of one February are no February
        needed = length / years.clip(1e-9, 1)
    elif whole_steps and steps.step.length and not steps.is_climatology:
        begins, ends = reach(axis, axis.calendar)
        used &= (lower >= begins) & (upper <= ends)
    if axis.kind == "snapshot" and steps.step.length:
        needed = needed * _share_sampled(axis, steps.step.length)
    segments = (row[used], lower[used], upper[used], first[used], stop[used])
    return TimeMap(start, end, *segments, length, years, needed * (min_coverage - 1e-9))


def _by_date(axis: TimeAxis, calendar: str) -> TimeAxis:
    """Means in another calendar. A day that it lacks is dropped, and one it adds is a gap."""
    if axis.calendar == calendar:
        return axis
    start, end = (relabel(edge, axis.calendar, calendar) for edge in (axis.start, axis.end))
    if axis.step <= DAY:
        end = np.minimum(end, start + axis.end - axis.start)
    return TimeAxis(start, end, calendar)


@lru_cache(maxsize=8)
def joined(axis: TimeAxis) -> NDArray[np.bool_]:
    """For each snapshot but the last, whether the next follows with none missing between."""
    return np.diff(axis.start) <= GAP * _local_steps(axis)


def _local_steps(axis: TimeAxis) -> Ints:
    """The step around each spacing. Three equal ones set it, as when a forecast thins out."""
    spacing = np.diff(axis.start)
    first_of_three = np.flatnonzero(
        (spacing[:-2] == spacing[1:-1]) & (spacing[1:-1] == spacing[2:])
    )
    if not first_of_three.size:
        return np.full(spacing.size, axis.step)
    steady, every = np.unique(first_of_three[:, None] + np.arange(3)), np.arange(spacing.size)
    before = steady[(np.searchsorted(steady, every, side="right") - 1).clip(min=0)]
    after = steady[np.searchsorted(steady, every).clip(max=steady.size - 1)]
    return np.maximum(spacing[before], spacing[after])


@lru_cache(maxsize=8)  # a forecast asks again for each lead day
def _intervals(axis: TimeAxis) -> tuple[Ints, Ints]:
    """A snapshot stands for the time halfway to its neighbours, so its mean is the trapezoid's."""
    if axis.kind != "snapshot":
        return axis.start, axis.end
    if len(axis) == 1:
        return axis.start - 1, axis.start + 1
    spacing, step = np.diff(axis.start), _local_steps(axis)
    width = np.where(spacing <= GAP * step, spacing, step)
    before, after = np.append(width[0], width), np.append(width, width[-1])
    return axis.start - before // 2, axis.start + after - after // 2


@lru_cache(maxsize=8)
def _share_sampled(axis: TimeAxis, length: int) -> float:
    """Of a step of this length, the share that a record with no gaps would cover.

    That is all of it, but for a sensor that samples in regular bursts, such as a minute in fifteen.
    """
    start, end = _intervals(axis)
    firsts = np.flatnonzero(start[1:] > end[:-1]) + 1
    if firsts.size < 4:
        return 1.0
    periods = np.diff(start[firsts])
    period = np.median(periods)
    is_regular = (np.abs(periods - period) <= 0.1 * period).mean() >= 0.8
    if not is_regular or period > min(length, _LONGEST_BURST_PERIOD):
        return 1.0
    return float(np.median(end[firsts[1:] - 1] - start[firsts[:-1]]) / period)


def _around_instants(axis: TimeAxis, start: Ints, end: Ints, times: Ints) -> tuple[Floats, Floats]:
    """A short segment for each instant, whose mean is the value at that instant.

    Between two snapshots it straddles their shared edge in the proportion that interpolates
    linearly. Across a gap or beyond the ends it is empty.
    """
    if axis.kind != "snapshot":
        return times.astype(np.float64), (times + 1).astype(np.float64)
    before = (np.searchsorted(axis.start, times, side="right") - 1).clip(min=0)
    after = (before + 1).clip(max=len(axis) - 1)
    since, until = times - axis.start[before], axis.start[after] - times
    between = (since >= 0) & (until > 0) & (end[before] == start[after])
    low = np.where(between, end[before] - until / 4, times)
    return low, np.where(between, end[before] + since / 4, times + (since == 0))


def _every_year(axis: TimeAxis, steps: Steps, period: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """The period's months with their rows in a climatology, and the years that each row spans."""
    months = make_steps(
        named_step("month"), axis.calendar, period[0], max(period[1], period[0] + 1)
    )
    row = months.months % len(steps)
    low, high = months.start.clip(min=period[0]), months.end.clip(max=period[1])
    shares = (high - low) / (months.end - months.start)
    return row, low, high, np.bincount(row, shares, len(steps)) * len(steps) / 12


def count_below(ascending: Ints, keys: Ints) -> Ints:
    """As `np.searchsorted`, but walking on from the last key, which is faster for keys in order."""
    return _walk(ascending, keys, int(np.searchsorted(ascending, keys[0])) if keys.size else 0)


@kernel
def _walk(ascending: Ints, keys: Ints, at: int) -> Ints:
    counts = np.empty(keys.size, np.int64)
    for i in range(keys.size):
        while at < ascending.size and ascending[at] < keys[i]:
            at += 1
        while at > 0 and ascending[at - 1] >= keys[i]:
            at -= 1
        counts[i] = at
    return counts


@kernel
def _add(
    values: NDArray[Any], scale: Floats, start: Ints, end: Ints,
    row: Ints, low: Floats, high: Floats, first: Ints, stop: Ints, sums: Floats,
) -> None:  # fmt: skip
    for segment in range(row.size):
        total, covered = sums[0, row[segment]], sums[1, row[segment]]
        for step in range(first[segment], stop[segment]):
            duration = min(end[step], high[segment]) - max(start[step], low[segment])
            factor = duration * scale[step]
            for i in range(total.size):
                value = values[step, i]
                valid = value == value
                total[i] += factor * value if valid else 0.0
                covered[i] += duration if valid else 0.0


@kernel
def _means(total: Floats, covered: Floats, needed: Floats, out: Floats) -> None:
    for row in range(out.shape[0]):
        for i in range(out.shape[1]):
            enough = (covered[row, i] > 0) & (covered[row, i] >= needed[row])
            out[row, i] = total[row, i] / covered[row, i] if enough else np.nan

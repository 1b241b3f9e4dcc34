"""Turn a part's samples, as they are read, into one side's aligned blocks."""

from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Slab
from strandline.catalog.space import Floats
from strandline.evaluator.aligned import Receiver
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.space.maps import Values
from strandline.evaluator.matching.time.time_map import TimeMap, count_below


class Tap(NamedTuple):
    """What one side draws from a part."""

    time_map: TimeMap
    space_map: SpaceMap
    into: Receiver
    is_total: bool = False

    def deliver(self, rows: Ints, values: Values, scale: Floats, offset: float) -> None:
        """Rows and scales would take four times the room of one station's values, if spelt out."""
        if rows.size:
            rows = rows[:1].copy() if (np.diff(rows) == 1).all() else rows
            scale = scale[:1].copy() if (scale == scale[0]).all() else scale
            self.into.add(rows, self.space_map.compact(values), scale, offset)


def pick(tap: Tap, steps: Ints, slab: Slab) -> None:
    """Where a bin is one sample."""
    times = tap.time_map
    near = slice(*np.searchsorted(times.first, [steps[0], steps[-1] + 1]))
    chosen = count_below(steps, times.first[near])
    values = slab.values[:, 0]
    if not np.array_equal(chosen, np.arange(steps.size)):
        values = values[chosen]
    tap.deliver(times.row[near], values, slab.scale[chosen], slab.offset)


class Averager:
    """Where a bin is a mean of samples. An unfinished bin carries over to the next slab."""

    def __init__(self, tap: Tap) -> None:
        self.tap, times = tap, tap.time_map
        self.rows, which = np.unique(times.row, return_inverse=True)
        first, stop = np.full(self.rows.size, times.sample_start.size), np.zeros_like(self.rows)
        np.minimum.at(first, which, times.first)
        np.maximum.at(stop, which, times.stop)
        # Made monotonic, so that the open rows are one range, in a climatology too.
        self.opens_at = np.minimum.accumulate(first[::-1])[::-1]
        self.closes_at = np.maximum.accumulate(stop)
        self.done = 0
        self.carry: Floats | None = None

    def feed(self, steps: Ints, slab: Slab) -> None:
        times, values, scale = self.tap.time_map, slab.values[:, 0], slab.scale
        rows = self.rows[self.done : np.searchsorted(self.opens_at, steps[-1], side="right")]
        if not rows.size:
            return
        sums = np.zeros((2, rows.size, values.shape[1]))
        if self.carry is not None:
            sums[:, : self.carry.shape[1]] = self.carry
        if self.tap.is_total:
            scale = scale / (times.sample_end[steps] - times.sample_start[steps])
        times.add(values, scale, steps, rows, sums)

        closed = np.searchsorted(self.closes_at, steps[-1] + 1, side="right") - self.done
        self.done, self.carry = self.done + int(closed), sums[:, closed:].copy()
        rows = rows[:closed]
        means = times.means(rows, sums[:, :closed])
        scale = times.mean_length(rows) if self.tap.is_total else np.ones(rows.size)
        self.tap.deliver(rows, means, scale, slab.offset)

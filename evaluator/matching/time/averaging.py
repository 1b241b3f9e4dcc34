"""Read a part's samples, and average them onto the common steps as they arrive."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Part, Slab
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.execution.scheduling import stop_if_abandoned
from strandline.evaluator.matching.filling import TIME, Filling
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.space.maps import ranges
from strandline.evaluator.matching.time.time_map import TimeMap, count_below

_FILES_APART = 8  # files of which a slab holds fewer than this are read one by one


class Receiver(Protocol):
    rows: range  # the common steps that it takes
    filling: Filling

    def add(self, rows: Ints, slab: Slab, space_map: SpaceMap) -> None:
        """Take values [row, point] of some common steps, and their map onto the places."""


class ReadTarget(NamedTuple):
    """Where some of a part's samples go: onto which steps and places, and to whom."""

    time_map: TimeMap
    space_map: SpaceMap
    into: Receiver
    is_total: bool = False


def read_into(
    targets: Sequence[ReadTarget], part: Part, points: Ints | None, most: int, batch: int
) -> None:
    """Read about `batch` samples at a time: whole chunks, but never more than `most` samples."""
    needed = np.zeros(len(part.time), bool)
    for target in targets:
        first, stop = target.time_map.first, target.time_map.stop
        is_unbroken = (first[1:] <= stop[:-1]).all()
        needed[slice(first[0], stop[-1]) if is_unbroken else ranges(first, stop)[1]] = True
    samples = np.flatnonzero(needed)
    edges = [0, samples.size]
    if samples.size > batch:
        cuts = np.flatnonzero(np.diff(part.chunk_of_step[samples])) + 1
        edges = spaced(cuts, 0, samples.size, batch)
    files = part.file_starts
    if files is not None and files.size > 2 and len(part.time) / files.size * _FILES_APART > batch:
        edges = np.union1d(edges, np.searchsorted(samples, files)).tolist()
    feeds = [partial(_pick, t) if t.time_map.only_picks else _Averager(t).feed for t in targets]
    for low, high in pairwise(edges):
        for start in range(low, high, most):
            stop_if_abandoned()
            chosen = samples[start : min(start + most, high)]
            slab = part.read(chosen, points=points)
            for feed in feeds:
                feed(chosen, slab._replace(values=slab.values[:, 0]))


def spaced(cuts: Ints, first: int, stop: int, spacing: int) -> list[int]:
    """From first to stop through cuts that are at most `spacing` apart, where there are such."""
    chosen, cuts = [first], np.append(cuts, stop)
    while chosen[-1] < stop:
        following, furthest = np.searchsorted(cuts, [chosen[-1], chosen[-1] + spacing], "right")
        chosen.append(int(cuts[max(following, furthest - 1)]))
    return chosen


def _pick(target: ReadTarget, samples: Ints, slab: Slab) -> None:
    """Where a step is one sample."""
    times = target.time_map
    near = slice(*np.searchsorted(times.first, [samples[0], samples[-1] + 1]))
    chosen = count_below(samples, times.first[near])
    if not np.array_equal(chosen, np.arange(samples.size)):
        slab = Slab(slab.values[chosen], slab.scale[chosen], slab.offset)
    if chosen.size:
        target.into.add(times.row[near], slab, target.space_map)


class _Averager:
    """Where a step is a mean of samples. An unfinished step carries over to the next slab."""

    def __init__(self, target: ReadTarget) -> None:
        self.target, times = target, target.time_map
        self.rows, which = np.unique(times.row, return_inverse=True)
        first, stop = np.full(self.rows.size, times.sample_start.size), np.zeros_like(self.rows)
        np.minimum.at(first, which, times.first)
        np.maximum.at(stop, which, times.stop)
        # Made monotonic, so that the open rows are one range, in a climatology too.
        self.opens_at = np.minimum.accumulate(first[::-1])[::-1]
        self.closes_at = np.maximum.accumulate(stop)
        self.done = 0
        self.carry: Floats | None = None
        self.uses: Floats | None = None  # how much of the places each point makes up

    def feed(self, samples: Ints, slab: Slab) -> None:
        times, space_map, into, is_total = self.target
        rows = self.rows[self.done : np.searchsorted(self.opens_at, samples[-1], side="right")]
        if not rows.size:
            return
        sums = np.zeros((2, rows.size, slab.values.shape[1]))
        if self.carry is not None:
            sums[:, : self.carry.shape[1]] = self.carry
        scale = slab.scale / times.sample_lengths(samples) if is_total else slab.scale
        times.add(slab.values, scale, samples, rows, sums)

        closed = np.searchsorted(self.closes_at, samples[-1] + 1, side="right") - self.done
        self.done, self.carry = self.done + int(closed), sums[:, closed:].copy()
        if closed:
            rows = rows[:closed]
            scale = times.mean_length(rows) if is_total else np.ones(rows.size)
            means = times.means(rows, sums[:, :closed])
            if self.uses is None:
                uses = np.bincount(space_map.sources, space_map.shares, means.shape[1])
                self.uses = np.asarray(uses, float)
            totals = _covered(means, sums[1], self.uses)
            totals[0] /= times.length[rows].clip(min=1e-9)
            into.filling.add(TIME, rows - into.rows.start, totals)
            into.add(rows, Slab(means, scale, slab.offset), space_map)


@kernel
def _covered(means: Floats, covered: Floats, uses: Floats) -> Floats:
    """[2, step]: the seconds that have samples, and 1, summed over the means as they are used."""
    totals = np.zeros((2, len(means)))
    for step in range(len(means)):
        seconds = count = 0.0
        for i in range(uses.size):
            use = uses[i] if means[step, i] == means[step, i] else 0.0
            seconds, count = seconds + use * covered[step, i], count + use
        totals[0, step], totals[1, step] = seconds, count
    return totals

"""Average both sides over just the samples that they share.

If each side were averaged alone, a tower that lacks its nights would set a mean of days against
the model's mean of days and nights, and a perfect model would have a bias.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.part_times import by_period
from strandline.evaluator.matching.time.common_steps import Period
from strandline.evaluator.matching.time.steps import Steps
from strandline.evaluator.matching.time.time_map import TimeMap, time_map
from strandline.evaluator.pairs import Values

ALL_STEPS = sys.maxsize  # as the size of a batch
Read = Callable[[Alignment, range], Values]  # values [step, place] of some steps
# From the values of some fine steps and points, which of them `--where` selects.
Select = Callable[[Callable[[Alignment], Values], range, Ints], Values]


@dataclass(frozen=True, eq=False)
class PairedMeans:
    """From the finest steps that the sides share, on which they are aligned, to those scored."""

    fine: Steps
    steps: Steps
    min_coverage: float
    period: Period
    periods: Ints | None = None  # [place, start or end] of a climatology, where places differ

    @cached_property
    def time_map(self) -> TimeMap:
        return self._time_map(self.period)

    def _time_map(self, period: Period) -> TimeMap:
        fine = self.fine
        axis = TimeAxis(fine.start, fine.end, fine.calendar, fine.step.kind)
        return time_map(axis, self.steps, self.min_coverage, period)

    def fine_rows(self, rows: range) -> range:
        """The fine steps that make up these scored ones."""
        times = self.time_map.rows(rows.start, rows.stop)
        return range(times.first.min(), times.stop.max()) if times.row.size else range(0)

    def means(
        self, read: Read, reference: Sequence[Alignment], models: Sequence[Alignment],
        others: Collection[Alignment], rows: range, points: Ints, batch: int = ALL_STEPS,
        select: Select | None = None,
    ) -> tuple[dict[Alignment, Values], Floats]:  # fmt: skip
        """Each alignment's means, over the fine steps that the reference and all models have.

        Where those are too few, the reference keeps its own mean, which then counts as missing.
        With the means comes, for each step, the share of the reference's time that they hold.

        With `select`, the other steps are left out, and "too few" is judged against those selected.
        """
        groups: list[tuple[TimeMap, Ints | slice]] = [(self.time_map, slice(None))]
        if self.periods is not None:
            groups = [(self._time_map(own), at) for own, at in by_period(self.periods[points])]
        groups = [(times.rows(rows.start, rows.stop), at) for times, at in groups]
        every = [*dict.fromkeys([*reference, *models, *others])]
        paired = {one: _Sums(groups, rows, points.size, one) for one in every}
        alone = {one: _Sums(groups, rows, points.size, one) for one in reference}
        selected = _Sums(groups, rows, points.size, None) if select else None
        fine = self.fine_rows(rows)
        for first in fine[::batch]:
            some = range(first, min(first + batch, fine.stop))
            values_of = cache(partial(read_rows, read, some))
            values = {one: values_of(one) for one in every}
            if select and selected:
                keep = np.broadcast_to(select(values_of, some, points), (len(some), points.size))
                selected.add(blanks := np.where(keep, np.float32(0), np.float32(np.nan)), some)
                values |= {one: values[one] + blanks for one in reference}
            lacking = np.logical_or.reduce([np.isnan(values[one]) for one in (*reference, *models)])
            for one in every:
                paired[one].add(np.where(lacking, np.nan, values[one]), some)
            for one in reference:
                alone[one].add(values[one], some)
        means = {one: sums.means(selected) for one, sums in paired.items()}
        is_pair = ~np.isnan(means[reference[0]])
        held, offered = (sums[reference[0]].seconds() for sums in (paired, alone))
        # A mean over the pairs, so that it is the same however the places are cut into tiles.
        lost = 1 - np.divide(held, offered, out=np.ones_like(held), where=is_pair & (offered > 0))
        for one in reference:
            means[one] = np.where(np.isnan(means[one]), alone[one].means(selected), means[one])
        return means, 1 - lost.sum(axis=1) / is_pair.sum(axis=1).clip(min=1)

    def averaged(self, series: Floats, rows: range) -> Floats:
        """From [series, fine step] of these scored steps, to their means [series, step]."""
        fine, sums = self.fine_rows(rows), np.zeros((2, len(rows), len(series)))
        if fine:
            times = self.time_map.rows(rows.start, rows.stop)
            times.add(series.T, np.ones(len(fine)), np.array(fine), np.array(rows), sums)
        return np.divide(sums[0], sums[1], out=np.ones_like(sums[0]), where=sums[1] > 0).T


def read_rows(read: Read, rows: range, alignment: Alignment) -> Values:
    return read(alignment, rows)


class _Sums:
    """The weighted sums and durations of one alignment's values, for each group of places."""

    def __init__(
        self, groups: Sequence[tuple[TimeMap, Ints | slice]], rows: range, size: int,
        of: Alignment | None,
    ) -> None:  # fmt: skip
        self._groups, self._rows, self._size = groups, np.array(rows), size
        self._is_total = of and of.field.variable.aggregation == "total"
        self._sums = [np.zeros((2, len(rows), np.arange(size)[at].size)) for _, at in groups]

    def add(self, values: Values, fine_rows: range) -> None:
        samples = np.arange(fine_rows.start, fine_rows.stop)
        for (times, at), sums in zip(self._groups, self._sums, strict=True):
            scale = 1 / times.sample_lengths(samples) if self._is_total else np.ones(samples.size)
            times.add(values[:, at], scale, samples, self._rows, sums)

    def seconds(self) -> Floats:
        """How long the samples last that each [step, place] has."""
        seconds = np.zeros((self._rows.size, self._size))
        for (_, at), sums in zip(self._groups, self._sums, strict=True):
            seconds[:, at] = sums[1]
        return seconds

    def means(self, selected: _Sums | None) -> Values:
        """With the sums of what was `selected`, each step stands for only that share of itself."""
        means = np.full((self._rows.size, self._size), np.nan)
        for number, ((times, at), sums) in enumerate(zip(self._groups, self._sums, strict=True)):
            length = times.mean_length(self._rows)[:, None] if self._is_total else 1
            if selected:
                share = selected._sums[number][1] / times.length[self._rows, None].clip(min=1e-9)
                sums = sums / np.where(share > 0, share, 1)
                length = length * share if self._is_total else 1
            means[:, at] = times.means(self._rows, sums) * length
        return means

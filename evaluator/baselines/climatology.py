"""The mean of the same time of year in all the other years.

The time of year depends on the reference's step. Under a day it is the time of day within the
calendar month. For a day it is the date, and 29 February goes with the 28th. For several days it is
the step's position in the year, for a month the calendar month, and for a year the whole year.

It is made on the reference's own grid and steps, then regridded and averaged like any model. Totals
are averaged as rates, and a ratio such as albedo term by term.

It needs 12 bytes of scratch for each place, level and time of year.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import DAY, Ints, labels_of, month_start
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.compiled import kernel
from strandline.common.errors import StrandlineError
from strandline.evaluator.baselines.memo import Memo
from strandline.evaluator.baselines.sources import (
    lengths,
    predicted,
    require_dated,
    require_numbers,
)
from strandline.evaluator.execution.scheduling import stop_if_abandoned
from strandline.evaluator.execution.scratch import Kept
from strandline.evaluator.matching.time.steps import MONTH, YEAR, step_length

Counts = NDArray[np.int32]

VALUES_AT_ONCE = 1_000_000
_LAST_OF_FEBRUARY = 27  # days since the month began, in most years


def climatology(field: Field, memo: Memo) -> Field:
    """A field with the same times, whose every value leaves out its own calendar year."""
    require_dated(field)
    require_numbers(field)
    readers = [_OtherYears(field, part, memo) for part in field.parts]
    if not any(reader.repeats for reader in readers):
        raise StrandlineError(
            f"{field.dataset} has no time of year twice, and a climatology leaves out the year "
            "that it predicts. Ingest a longer record."
        )
    return predicted(
        field,
        f"the climatology of {field.dataset}",
        (replace(reader.part, read=reader, stamp=None) for reader in readers),
        partial(climatology, memo=memo),
    )


def years_and_seasons(axis: TimeAxis) -> tuple[Ints, Ints]:
    """The year of each step's middle, and a number that names its time of year."""
    middle, length = (axis.start + axis.end) // 2, step_length(axis)
    months, seconds = labels_of(axis.calendar, middle)
    years, month = np.divmod(months, 12)
    if length >= YEAR:
        return years, np.zeros_like(years)
    if length >= MONTH:
        return years, month
    if length > DAY:
        return years, (middle - month_start(axis.calendar, years * 12)) // length
    if 0 < length < DAY:  # one half-hour of one date is too noisy: the month's mean day is used
        return years, month * DAY + seconds % DAY // length
    day = seconds // DAY
    return years, month * 31 + np.where(month == 1, day.clip(max=_LAST_OF_FEBRUARY), day)


@dataclass(frozen=True, eq=False)
class _OtherYears:
    """All years' sums less the year's own, so that the record is not read once for each year."""

    field: Field
    part: Part
    memo: Memo

    @cached_property
    def _groups(self) -> tuple[Ints, Ints]:
        """For each step, from 0: its time of year, and that time in its own year."""
        years, seasons = years_and_seasons(self.part.time)
        season = np.unique(seasons, return_inverse=True)[1]
        return season, np.unique(years * season.size + season, return_inverse=True)[1]

    @property
    def repeats(self) -> bool:
        season, occasion = self._groups
        return bool(occasion.max() > season.max())

    @property
    def _size(self) -> int:
        return self.field.space.size if self.part.points is None else self.part.points.size

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        depths, (season, occasion) = self.field.depths, self._groups
        wanted = range(1 if depths is None else depths.size) if levels is None else levels.tolist()
        size = self._size if points is None else points.size
        values = np.full((len(steps), len(wanted), size), np.nan)
        width = max(VALUES_AT_ONCE // self._size, 1)
        for column, level in enumerate(wanted):
            for block in np.unique(season[steps] // width).tolist():
                seasons = np.arange(block * width, min((block + 1) * width, season.max() + 1))
                learn = partial(self._of_all_years, seasons, level)
                learned = self.memo.once((self, level, block), learn)
                held, total, count = (kept() for kept in learned)
                into = held
                if points is not None:
                    held, into, among = np.intersect1d(points, held, True, return_indices=True)
                    total, count = total.take(among, 1), count.take(among, 1)
                for rows in _batches(np.flatnonzero(season[steps] // width == block), held.size):
                    own, which = np.unique(occasion[steps[rows]], return_inverse=True)
                    _means_of_others(
                        total, count, season[steps[rows]] - seasons[0],
                        *self._sums(occasion, own, level, held), which,
                        values, rows, column, into,
                    )  # fmt: skip
        return Slab(values, lengths(self.field, self.part)[steps])

    def _of_all_years(self, seasons: Ints, level: int) -> list[Kept]:
        """The points that have values, as most of a land grid is sea, and their sums."""
        total, count = self._sums(self._groups[0], seasons, level, None)
        held = np.flatnonzero(count.any(axis=0))
        return [self.memo.keep(a) for a in (held, total.take(held, 1), count.take(held, 1))]

    def _sums(
        self, group_of_step: Ints, groups: Ints, level: int, points: Ints | None
    ) -> tuple[Floats, Counts]:
        """The sum and the count [group, point] of the valid values of these ascending groups."""
        shape = groups.size, self._size if points is None else points.size
        total, count = np.zeros(shape), np.zeros(shape, np.int32)
        levels = None if self.field.depths is None else np.array([level])
        length = lengths(self.field, self.part)
        for steps in _batches(np.flatnonzero(np.isin(group_of_step, groups)), shape[1]):
            stop_if_abandoned()
            stored, scale, offset = self.part.read(steps, levels, points)
            group = np.searchsorted(groups, group_of_step[steps])
            _add(stored, scale / length[steps], offset / length[steps], group, total, count)
        return total, count


@kernel
def _add(
    stored: NDArray[Any], scale: Floats, offset: Floats, group: Ints, total: Floats, count: Counts
) -> None:
    for t, g in enumerate(group):
        values, sums, counts = stored[t, 0], total[g], count[g]
        for i in range(values.size):
            valid = abs(values[i]) < np.inf
            sums[i] += values[i] * scale[t] + offset[t] if valid else 0.0
            counts[i] += valid


@kernel
def _means_of_others(
    total: Floats, count: Counts, season: Ints, own_total: Floats, own_count: Counts,
    occasion: Ints, out: Floats, rows: Ints, level: int, points: Ints,
) -> None:  # fmt: skip
    for t, row in enumerate(rows):
        every, own, means = season[t], occasion[t], out[row, level]
        for i in range(points.size):
            others = count[every, i] - own_count[own, i]
            if others:
                means[points[i]] = (total[every, i] - own_total[own, i]) / others


def _batches(steps: Ints, size: int) -> Iterator[Ints]:
    """The steps in batches that fit in memory, for planes of `size` points. None if that is 0."""
    most = max(VALUES_AT_ONCE // max(size, 1), 1)
    return (steps[first : first + most] for first in range(0, steps.size if size else 0, most))

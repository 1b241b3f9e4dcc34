"""Sparse maps from a field's points to the places of an evaluation."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.io import buffers
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel

Values = NDArray[Any]

SHARE_SLACK = 1e-9  # shares that should add up to exactly the threshold may miss it by rounding
_OWN_COLUMNS = np.empty(0, np.int64)
_countings: WeakValueDictionary[int, Ints] = WeakValueDictionary()


class Compact(NamedTuple):
    """Values [step, column] of the points that have data."""

    points: Ints
    columns: Ints  # of each point, where a finer grid repeats values; else empty
    values: Values

    def part(self, first: int, stop: int) -> Compact:
        """A copy of the points first:stop."""
        points, columns = self.points[first:stop].copy(), self.columns[first:stop]
        if columns.size:
            first, stop = columns.min(), columns.max() + 1
        return Compact(points, columns - first, self.values[:, first:stop].copy())


@dataclass(frozen=True, eq=False)
class SpaceMap:
    """A sparse matrix by rows: each of `targets` (ascending) draws on some source points.

    With no `starts`, each takes exactly one source, and values keep their dtype and every bit.
    """

    size: int  # of the target space
    targets: Ints
    sources: Ints
    starts: Ints | None = None  # row i has the entries starts[i]:starts[i + 1]
    shares: Floats | None = None  # of the target that each entry covers
    weights: Floats | None = None  # of each entry in the mean
    min_share: float = 0.0
    most_common: bool = False
    keeps_cells: bool = False  # whether each target is the very cell that it draws on

    @classmethod
    def identity(cls, size: int) -> SpaceMap:
        every = counting(size)
        return cls(size, every, every, keeps_cells=True)

    @classmethod
    def picking(cls, source_of_target: Ints) -> SpaceMap:
        """Each target takes the source given for it; -1 is none."""
        targets = np.flatnonzero(source_of_target >= 0)
        return cls(source_of_target.size, targets, source_of_target[targets])

    @classmethod
    def blending(cls, matrix: Any, min_share: float, source_weight: Floats | None) -> SpaceMap:
        """From a scipy matrix [target, source] of shares.

        With each source's land fraction as its weight, the shares are of the target's land.
        """
        rows = matrix.tocsr()
        rows.eliminate_zeros()
        targets = np.flatnonzero(np.diff(rows.indptr))
        starts = np.append(rows.indptr[targets], rows.nnz).astype(np.int64)
        sources, shares = rows.indices.astype(np.int64), rows.data
        weights = shares
        if source_weight is not None and targets.size:
            weights = shares * np.nan_to_num(source_weight[sources])
            covered, land = (np.add.reduceat(own, starts[:-1]) for own in (shares, weights))
            shares = weights * np.repeat(covered / np.where(land > 0, land, 1), np.diff(starts))
        return cls(rows.shape[0], targets, sources, starts, shares, weights, min_share)

    @property
    def first_sources(self) -> Ints:
        return self.sources if self.starts is None else self.sources[self.starts[:-1]]

    def rows(self, chosen: Ints) -> SpaceMap:
        """The map of these ascending rows only."""
        if self.starts is None or self.shares is None or self.weights is None:
            return replace(self, targets=self.targets[chosen], sources=self.sources[chosen])
        starts, entries = ranges(self.starts[chosen], self.starts[chosen + 1])
        return replace(
            self,
            targets=self.targets[chosen],
            sources=self.sources[entries],
            starts=starts,
            shares=self.shares[entries],
            weights=self.weights[entries],
        )

    @cached_property
    def land_share(self) -> float | None:
        """The share of a target that its sources call land, as a mean over that land."""
        if self.starts is None or self.weights is None or self.shares is None:
            return None
        if np.array_equal(self.weights, self.shares):
            return None
        land = np.add.reduceat(self.weights, self.starts[:-1])
        return float(land @ land / land.sum()) if land.any() else None

    def unreached(self) -> Ints:
        """The targets that draw on nothing."""
        lacking = np.ones(self.size, bool)
        lacking[self.targets] = False
        return np.flatnonzero(lacking)

    def only_from(self, usable: NDArray[np.bool_]) -> SpaceMap:
        """As if the other source points had no values."""
        kept = usable[self.sources]
        if kept.all():
            return self
        if self.starts is None or self.shares is None or self.weights is None:
            return self.rows(np.flatnonzero(kept))
        shares = np.add.reduceat(self.shares * kept, self.starts[:-1])
        enough = np.flatnonzero((shares > 0) & (shares >= self.min_share - SHARE_SLACK))
        return replace(self, shares=self.shares * kept, weights=self.weights * kept).rows(enough)

    def reading(self, points: Ints) -> SpaceMap:
        """The same map for values that hold only these ascending source points."""
        return replace(self, sources=np.searchsorted(points, self.sources))

    def compact(self, values: Values, filled: Floats | None = None) -> Compact:
        """Map [step, source] to the targets that have data.

        A blend adds to `filled` [2, step] the share of each target that has values, and 1.
        """
        values = np.ascontiguousarray(values)
        has_data = _has_data(values)
        if self.starts is None:
            targets, columns, runs = self._picks(has_data)
            if len(runs) == 1 and runs[0, 1] == has_data.size:
                return Compact(targets, columns, values)
            picked = buffers.empty((len(values), int(runs[:, 1].sum())), values.dtype)
            _pick(values, runs, picked)
            return Compact(targets, columns, picked)
        rows = _rows_with_data(has_data, self.starts, self.sources)
        blended = buffers.empty((len(values), rows.size), np.float64)
        entries = (self.starts, self.sources, self.shares, self.weights)
        if self.most_common:
            _most_common(values, rows, *entries, self.min_share - SHARE_SLACK, blended)
        else:
            filled = np.zeros((2, len(values))) if filled is None else filled
            _blend(values, rows, *entries, self.min_share - SHARE_SLACK, blended, filled)
        return Compact(self.targets[rows], _OWN_COLUMNS, blended)

    def _picks(self, has_data: NDArray[np.bool_]) -> tuple[Ints, Ints, Ints]:
        """The targets with data, their columns, and the columns' sources as runs.

        One slab after another has the same land, so the last answer is kept.
        """
        for last, picks in self._last_picks[-1:]:
            if np.array_equal(last, has_data):
                return picks
        targets, sources = _picks_with_data(has_data, self.targets, self.sources)
        columns = _OWN_COLUMNS
        if targets.size > 2 * np.count_nonzero(has_data):
            columns, sources = (np.cumsum(has_data) - 1)[sources], np.flatnonzero(has_data)
        picks = targets, columns, _runs(sources)
        self._last_picks[:] = [(has_data, picks)]
        return picks

    @cached_property
    def _last_picks(self) -> list[tuple[NDArray[np.bool_], tuple[Ints, Ints, Ints]]]:
        return []

    @cached_property
    def _is_slice(self) -> bool:
        is_whole = self.keeps_cells and self.targets.size == self.size
        return is_whole and (self.sources is self.targets or len(_runs(self.sources)) == 1)

    @property
    def arrays(self) -> list[NDArray[Any]]:
        """Those that define it, for a hash."""
        own = self.targets, self.sources, self.starts, self.shares, self.weights
        return [array for array in own if array is not None]

    def apply(self, values: Values, filled: Floats | None = None) -> Values:
        """Map [step, source] to [step, target], NaN where there is no value."""
        if self._is_slice:
            return values[:, self.sources[0] : self.sources[-1] + 1]
        targets, columns, compact = self.compact(values, filled)
        whole = np.full((len(values), self.size), np.nan, compact.dtype)
        whole[:, targets] = compact[:, columns] if columns.size else compact
        return whole


def ranges(first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """All of first[i]:stop[i] end to end, and where each begins (with the total last)."""
    counts = np.maximum(stop - first, 0)
    starts = np.concatenate([[0], np.cumsum(counts)])
    return starts, np.arange(starts[-1]) + np.repeat(first - starts[:-1], counts)


def _runs(numbers: Ints) -> Ints:
    """A row for each run of consecutive numbers: the first of them, and how many there are."""
    is_first = np.ones(numbers.size + 1, bool)
    is_first[1:-1] = numbers[1:] != numbers[:-1] + 1
    edges = np.flatnonzero(is_first)
    return np.column_stack([numbers[edges[:-1]], edges[1:] - edges[:-1]])


def counting(size: int) -> Ints:
    """0, 1, 2 and so on, not to be changed. All the maps and weights of a fine grid share one."""
    numbers = _countings.get(size)
    return _countings.setdefault(size, np.arange(size)) if numbers is None else numbers


@kernel
def _has_data(values: Values) -> NDArray[np.bool_]:
    found = np.zeros(values.shape[1], np.bool_)
    for step in range(values.shape[0]):
        row = values[step]
        for i in range(row.size):
            found[i] |= row[i] == row[i]
    return found


@kernel
def _picks_with_data(has_data: Any, targets: Ints, sources: Ints) -> tuple[Ints, Ints]:
    count = 0
    for source in sources:
        count += has_data[np.uint64(source)]
    kept_targets, kept_sources = np.empty(count, np.int64), np.empty(count, np.int64)
    count = 0
    for i in range(sources.size):
        if has_data[np.uint64(sources[i])]:
            kept_targets[count], kept_sources[count] = targets[i], sources[i]
            count += 1
    return kept_targets, kept_sources


@kernel
def _pick(values: Values, runs: Ints, out: Values) -> None:
    for step in range(values.shape[0]):
        row, picked, to = values[step], out[step], np.uint64(0)
        for run in range(len(runs)):
            # Unsigned indexes spare the test for negative ones, and so let the copy vectorise.
            first, count = np.uint64(runs[run, 0]), np.uint64(runs[run, 1])
            for i in range(count):
                picked[to + i] = row[first + i]
            to += count


@kernel
def _rows_with_data(has_data: Any, starts: Ints, sources: Ints) -> Ints:
    rows, count = np.empty(starts.size - 1, np.int64), 0
    for row in range(rows.size):
        for entry in range(starts[row], starts[row + 1]):
            if has_data[sources[entry]]:
                rows[count] = row
                count += 1
                break
    return rows[:count]


@kernel
def _blend(
    values: Values, rows: Ints, starts: Ints, sources: Ints, shares: Any, weights: Any,
    min_share: float, out: Floats, filled: Floats,
) -> None:  # fmt: skip
    for step in range(values.shape[0]):
        field, all_shares, count = values[step], 0.0, 0
        for i, row in enumerate(rows):
            total = weight = share = 0.0
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                value = field[np.uint64(sources[entry])]
                if value == value:
                    total += weights[entry] * value
                    weight += weights[entry]
                    share += shares[entry]
            is_enough = weight > 0 and share >= min_share
            out[step, i] = total / weight if is_enough else np.nan
            all_shares, count = all_shares + share * is_enough, count + is_enough
        filled[0, step] += all_shares
        filled[1, step] += count


@kernel
def _most_common(
    values: Values, rows: Ints, starts: Ints, sources: Ints, shares: Any, weights: Any,
    min_share: float, out: Floats,
) -> None:  # fmt: skip
    """The class that covers most; of equals, the lowest."""
    for step in range(values.shape[0]):
        for i, row in enumerate(rows):
            entries = slice(starts[row], starts[row + 1])
            classes = values[step][sources[entries]]
            valid = classes == classes
            out[step, i], most = np.nan, 0.0
            if shares[entries][valid].sum() >= min_share:
                for value in np.unique(classes[valid]):
                    cover = weights[entries][classes == value].sum()
                    if cover > most * (1 + SHARE_SLACK):
                        out[step, i], most = value, cover

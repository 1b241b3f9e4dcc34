"""One side's values on the common places and steps, holding only points with data."""

import threading
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Slab
from strandline.catalog.io import buffers
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.common.errors import StrandlineError
from strandline.evaluator.execution.scratch import Kept, Scratch, SpillFile
from strandline.evaluator.matching.filling import SPACE, Filling
from strandline.evaluator.matching.space.maps import SpaceMap, Values


class ScaledBlock(NamedTuple):
    """Values [row, column] that become the variable's as `values * scale[row] + offset`."""

    rows: Ints  # or only the first, of consecutive ones
    points: Ints
    columns: Ints  # of each point; empty where each has its own
    values: Kept
    scale: Floats  # or one for all rows
    offset: float


class Compacting:
    """A `Receiver` that keeps only the places with data, or why a part could not be read."""

    def __init__(self, rows: range) -> None:
        self.rows = rows  # the common steps that it takes
        self.filling = Filling(len(rows))
        self.error: StrandlineError | None = None

    def add(self, rows: Ints, slab: Slab, space_map: SpaceMap) -> None:
        compact = space_map.compact(slab.values, filled := np.zeros((2, rows.size)))
        if space_map.starts is not None:
            self.filling.add(SPACE, rows - self.rows.start, filled)
        # Rows and scales would take four times the room of one station's values, if spelt out.
        rows = rows[:1] if (np.diff(rows) == 1).all() else rows
        scale = slab.scale[:1].copy() if (slab.scale == slab.scale[0]).all() else slab.scale
        if compact.values.size:
            self.add_block(rows - self.rows.start, *compact, scale, float(slab.offset))

    def add_block(
        self, rows: Ints, points: Ints, columns: Ints, values: Values, scale: Floats, offset: float
    ) -> None:
        raise NotImplementedError


class Aligned(Compacting):
    """The values of one `Alignment` on some steps, as the blocks in which they were read.

    Threads add the blocks, and they spill to disk beyond the budget. None is added after `dense`.
    """

    def __init__(self, size: int, rows: range, scratch: Scratch) -> None:
        super().__init__(rows)
        self.has_data = np.zeros(size, bool)
        self.blocks: list[ScaledBlock] = []
        self._spill, self._lock = SpillFile(scratch), threading.Lock()

    def add_block(
        self, rows: Ints, points: Ints, columns: Ints, values: Values, scale: Floats, offset: float
    ) -> None:
        block = ScaledBlock(rows, points, columns, self._spill.keep(values), scale, offset)
        with self._lock:
            last = self.blocks[-1] if self.blocks else None
            if (
                last
                and (last.points is points or np.array_equal(last.points, points))
                and np.array_equal(last.columns, columns)
            ):
                block = block._replace(points=last.points, columns=last.columns)  # one land mask
            else:
                self.has_data[points] = True
            self.blocks.append(block)

    @cached_property
    def _reach(self) -> Ints:
        return np.array([block.points[[0, -1]] for block in self.blocks]).reshape(-1, 2)

    def dense(self, points: Ints) -> Floats:
        """The values [row, point] of these ascending points, in float64."""
        out = buffers.empty((len(self.rows), points.size), np.float64)
        is_begun = np.zeros(len(out), bool)
        first, last = self._reach.T
        known, runs = None, np.empty(0)
        for number in np.flatnonzero((first <= points[-1]) & (last >= points[0])).tolist():
            rows, own, columns, values, scale, offset = self.blocks[number]
            if own is not known:
                skip = own.searchsorted(points[0]), points.searchsorted(own[0])
                known, runs = own, _shared_runs(own, points, *skip)
            _place(values(), rows, runs, columns, scale, offset, is_begun, out)
        out[~is_begun] = np.nan
        return out


@kernel
def _shared_runs(own: Ints, wanted: Ints, i: int, j: int) -> Ints:
    """The points that both ascending lists have, from own[i] and wanted[j] on.

    Each row is a run of them: where it begins in each list, and its length.
    """
    runs, count = np.empty((min(own.size - i, wanted.size - j), 3), np.int64), 0
    while i < own.size and j < wanted.size:
        length = 0
        while i + length < own.size and j + length < wanted.size:
            if own[i + length] != wanted[j + length]:
                break
            length += 1
        if length:
            runs[count, 0], runs[count, 1], runs[count, 2] = i, j, length
            i, j, count = i + length, j + length, count + 1
        elif own[i] < wanted[j]:
            i += 1
        else:
            j += 1
    return runs[:count]


@kernel
def _place(
    values: NDArray[Any], rows: Ints, runs: Ints, columns: Ints, scale: Floats, offset: float,
    is_begun: NDArray[np.bool_], out: Floats,
) -> None:  # fmt: skip
    """Copy the runs. The first block to reach a row blanks it, unless it has all of its points."""
    has_all = len(runs) == 1 and runs[0, 2] == out.shape[1]
    for step in range(len(values)):
        row = rows[step] if rows.size > 1 else rows[0] + step
        source, target, factor = values[step], out[row], scale[min(step, scale.size - 1)]
        if not (is_begun[row] or has_all):
            for i in range(target.size):
                target[i] = np.nan
        is_begun[row] = True
        for run in range(len(runs)):
            start, to = np.uint64(runs[run, 0]), np.uint64(runs[run, 1])
            if columns.size:
                for k in range(np.uint64(runs[run, 2])):
                    target[to + k] = source[np.uint64(columns[start + k])] * factor + offset
            else:
                for k in range(np.uint64(runs[run, 2])):
                    target[to + k] = source[start + k] * factor + offset

"""One side's values on the common places and steps, holding only points with data."""

import threading
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.common.errors import StrandlineError
from strandline.evaluator.execution.scratch import Kept, Scratch, Shelf
from strandline.evaluator.matching.space.maps import Compact


class Block(NamedTuple):
    """Values [row, column] that become the variable's as `values * scale[row] + offset`."""

    rows: Ints  # or only the first, of consecutive ones
    points: Ints
    columns: Ints  # of each point; empty where each has its own
    values: Kept
    scale: Floats  # or one for all rows
    offset: float


class Receiver(Protocol):
    """Takes a side's values on the bins `rows`, from any thread, or why there are none."""

    rows: range
    error: StrandlineError | None

    def add(self, rows: Ints, compact: Compact, scale: Floats, offset: float) -> None: ...


class Aligned:
    """A mosaic of blocks over the bins `rows`. Threads add them; none is added once it is read."""

    def __init__(self, size: int, rows: range, scratch: Scratch) -> None:
        self.rows = rows
        self.has_data = np.zeros(size, bool)
        self.error: StrandlineError | None = None
        self._blocks: list[Block] = []
        self._shelf, self._lock = Shelf(scratch), threading.Lock()

    def add(self, rows: Ints, compact: Compact, scale: Floats, offset: float) -> None:
        points, columns, values = compact
        if values.size:
            self.add_block(Block(rows, points, columns, self._shelf.keep(values), scale, offset))

    def add_block(self, block: Block) -> None:
        block = block._replace(rows=block.rows - self.rows.start, offset=float(block.offset))
        with self._lock:
            last = self._blocks[-1] if self._blocks else None
            if last and has_same_places(block, last):  # the usual case: one land mask throughout
                block = block._replace(points=last.points, columns=last.columns)
            else:
                self.has_data[block.points] = True
            self._blocks.append(block)

    @cached_property
    def _reach(self) -> Ints:
        return np.array([block.points[[0, -1]] for block in self._blocks]).reshape(-1, 2)

    def dense(self, points: Ints) -> Floats:
        """The values [row, point] of these ascending points, in float64."""
        out = np.full((len(self.rows), points.size), np.nan)
        first, last = self._reach.T
        for number in np.flatnonzero((first <= points[-1]) & (last >= points[0])):
            rows, own_points, columns, values, scale, offset = self._blocks[number]
            skip = own_points.searchsorted(points[0]), points.searchsorted(own_points[0])
            _place(values(), rows, own_points, columns, scale, offset, points, *skip, out)
        return out


def has_same_places(one: Block | Compact, other: Block | Compact) -> bool:
    return all(a is b or np.array_equal(a, b) for a, b in (
        (one.points, other.points), (one.columns, other.columns)
    ))  # fmt: skip


@kernel
def _place(
    values: NDArray[Any], rows: Ints, own: Ints, columns: Ints, scale: Floats, offset: float,
    wanted: Ints, i: int, j: int, out: Floats,
) -> None:  # fmt: skip
    """Copy each run of points that both ascending lists have, from own[i] and wanted[j] on."""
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
    for step in range(len(values)):
        row = rows[step] if rows.size > 1 else rows[0] + step
        source, target, factor = values[step], out[row], scale[min(step, scale.size - 1)]
        for run in range(count):
            start, to = np.uint64(runs[run, 0]), np.uint64(runs[run, 1])
            if columns.size:
                for k in range(np.uint64(runs[run, 2])):
                    target[to + k] = source[np.uint64(columns[start + k])] * factor + offset
            else:
                for k in range(np.uint64(runs[run, 2])):
                    target[to + k] = source[start + k] * factor + offset

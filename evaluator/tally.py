"""Add up one comparison's windows of time, tile by tile."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.evaluator import moments
from strandline.evaluator.execution.scratch import Kept, Scratch, Shelf
from strandline.evaluator.frame import Frame, Side
from strandline.evaluator.measure import StepSums, TileSums
from strandline.evaluator.point_columns import TileRows, tile_rows
from strandline.evaluator.request import Request
from strandline.evaluator.terms.asked import Asked


@dataclass(frozen=True, eq=False)
class Comparison:
    request: Request
    frame: Frame
    model: Side
    asked: Asked

    @property
    def level(self) -> dict[str, Any]:
        return {"layer": self.request.layer, "depth": self.request.depth}


class Tally:
    """Different tiles may be added from different threads."""

    def __init__(self, comparison: Comparison, weights: str, scratch: Scratch) -> None:
        self.comparison, self._weights, self._scratch = comparison, weights, scratch
        self.steps = StepSums.empty(len(comparison.frame.bins))
        self._open: dict[int, tuple[Ints, Kept]] = {}
        self._rows: dict[int, TileRows] = {}
        self._shelf, self._finished = Shelf(scratch), Shelf(scratch)

    def add_tile(self, tile: int, sums: TileSums, *, is_last: bool) -> None:
        if tile in self._open:
            earlier_points, earlier = self._open.pop(tile)
            sums = _merged(TileSums(earlier_points, earlier()), sums)
        if is_last:
            self._finish(tile, sums)
        else:
            self._open[tile] = sums.points, self._shelf.keep(sums.monthly)

    def add_steps(self, rows: range, sums: StepSums) -> None:
        """Ends a window."""
        self.steps.moments[:, rows.start : rows.stop] = sums.moments
        self.steps.hashes[rows.start : rows.stop] = sums.hashes
        self._shelf = Shelf(self._scratch)  # the old one goes once its tiles are merged

    def take_rows(self) -> list[TileRows]:
        while self._open:
            tile, (points, monthly) = self._open.popitem()
            self._finish(tile, TileSums(points, monthly()))
        return [self._rows.pop(tile) for tile in sorted(self._rows)]

    def _finish(self, tile: int, sums: TileSums) -> None:
        frame, level = self.comparison.frame, self.comparison.level
        if rows := tile_rows(sums, frame, self._weights, level, self._finished):
            self._rows[tile] = rows


def _merged(first: TileSums, second: TileSums) -> TileSums:
    points = np.union1d(first.points, second.points)
    both = []
    for sums in (first, second):
        monthly = sums.monthly
        if sums.points.size < points.size:
            monthly = moments.empty(12, points.size)
            monthly[..., np.searchsorted(points, sums.points)] = sums.monthly
        both.append(monthly)
    return TileSums(points, np.stack([moments.merge(a, b) for a, b in zip(*both, strict=True)]))

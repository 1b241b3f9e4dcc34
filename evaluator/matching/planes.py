"""Read an alignment at all places, for a few steps."""

from functools import partial

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Slab
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.filling import SPACE, Filling
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.time.averaging import ReadTarget, read_into
from strandline.evaluator.pairs import Values
from strandline.evaluator.transforms.chunk_cache import ChunkCache

_MOST_VALUES = 4_000_000  # in one read of samples that are averaged


def read_planes(
    alignment: Alignment, rows: range, init_time: int, cache: ChunkCache,
    filling: Filling | None = None,
) -> Values:  # fmt: skip
    """Values [step, place], which must not be changed. A forecast gives those of one start."""
    planes = _Planes(len(rows), alignment.size, filling or Filling(len(rows)))
    steps, field = alignment.steps, alignment.field
    batch = max(_MOST_VALUES // field.space.size, 1)
    for mapping in alignment.mappings_at(init_time):
        key = mapping.part.time, mapping.shift, steps, rows, alignment.is_observed
        times = cache.noted(key, partial(alignment.time_map, mapping, steps[rows]))
        if times.row.size:
            is_total = field.variable.aggregation == "total"
            target = ReadTarget(times, mapping.space_map, planes, is_total)
            read_into([target], mapping.part, None, batch, batch)
    return planes.values()


class _Planes:
    """A `Receiver` that makes no copy where one read gives everything."""

    def __init__(self, steps: int, places: int, filling: Filling) -> None:
        self.rows, self.filling, self._shape = range(steps), filling, (steps, places)
        self._pieces: list[tuple[Ints, Values, SpaceMap]] = []

    def add(self, rows: Ints, slab: Slab, space_map: SpaceMap) -> None:
        values, scale, offset = slab
        if offset or (scale != 1).any():
            values = values * scale[:, None] + offset
        self._pieces.append((rows, values, space_map))

    def values(self) -> Values:
        if len(self._pieces) == 1 and self._pieces[0][0].size == self._shape[0]:
            _, values, space_map = self._pieces[0]
            return space_map.apply(values, self.filling.totals[SPACE])
        whole = np.full(self._shape, np.nan)
        for rows, values, space_map in self._pieces:
            targets, columns, compact = space_map.compact(
                values, filled := np.zeros((2, rows.size))
            )
            self.filling.add(SPACE, rows, filled)
            whole[np.ix_(rows, targets)] = compact[:, columns] if columns.size else compact
        return whole

"""A few slabs of a variable's stored values, spread over its files, for checks at ingest."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.plans import PartPlan, StepsInFile
from strandline.catalog.registry.recipe import Recipe

_MOST_SAMPLES = 16
_MOST_KINDS_OF_FILE = 8
_VALUES_IN_A_SAMPLE = 250_000  # or one step, if that has more
_VALUES_INFLATED = 10_000_000  # for one sample, where a chunk holds many steps
# Shares of a record that never fall into step with its seasons.
_SHARES = (0.5 + np.arange(_MOST_SAMPLES) * (5**0.5 - 1) / 2) % 1


class ValueSample(NamedTuple):
    """Some steps and points of the top level, in one file."""

    part: PartPlan
    run: StepsInFile
    positions: Ints
    points: Ints | None

    def read(self, builder: FieldBuilder, recipe: Recipe) -> NDArray[Any]:
        """[step, 1, point], in the unit of the recipe's formula."""
        return builder.piece(self.run, recipe).read(self.positions, np.array([0]), self.points, 0)


def samples_of(builder: FieldBuilder, variable_id: str) -> list[list[ValueSample]]:
    """A list for each set of files that are read by the same recipes. Nothing is read yet."""
    index, alike = builder.index, defaultdict(list)
    for stream in index.plans[index.variables[variable_id]]:
        for part in stream.parts:
            for run in part.tracks[0]:
                alike[index.records[run.file].recipes].append((part, run))
    kinds = [*alike.values()][:_MOST_KINDS_OF_FILE]
    return [[*_spread_over(builder, variable_id, runs)] for runs in kinds]


def _spread_over(
    builder: FieldBuilder, variable_id: str, runs: list[tuple[PartPlan, StepsInFile]]
) -> Iterator[ValueSample]:
    taken_whole = set()
    for share in _SHARES:
        number, within = divmod(share * len(runs), 1)
        if number in taken_whole:
            continue
        part, run = runs[int(number)]
        piece = builder.piece(run, builder.recipe(run.file, variable_id))
        axes = zip(piece.space_orders, piece.space_shape, strict=False)
        size = math.prod(length if order is None else len(order) for order, length in axes)
        positions = builder.index.pool.unpack(run.positions)
        chunk = builder.index.records[run.file].blocks[run.block].chunk
        width = min(size, max(1, _VALUES_INFLATED // chunk))
        count = max(1, _VALUES_IN_A_SAMPLE // width)
        if width == size and count >= len(positions):
            taken_whole.add(number)
        first, left = int(within * max(0, len(positions) - count + 1)), int(share * (size - width))
        points = None if width == size else np.arange(left, left + width)
        yield ValueSample(part, run, positions[first : first + count], points)

"""What some scores need beside a reference's values: bounds, a climatology or a quantile."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Floats
from strandline.common.digest import digest
from strandline.evaluator.forecast.comparison import stamps_of
from strandline.evaluator.forecast.shelf import Shelf, Values
from strandline.evaluator.forecast.sides import Side
from strandline.evaluator.forecast.sources import ONE_LEVEL, Stored
from strandline.evaluator.forecast.sums import Round
from strandline.evaluator.layers import Blend, Layer
from strandline.evaluator.matching.time.steps import real_times
from strandline.evaluator.terms.asked import Asked
from strandline.evaluator.terms.of_pairs import quantiles

_RECORD_VALUES = 30_000_000  # held for quantiles; a larger record is read once for each share
_SHELF_MEMORY = 2**28


class Companions:
    """`bounds` and `climatology` have the places, times and levels of the reference."""

    def __init__(
        self,
        reference: Side,
        layers: Sequence[Layer],
        places: int,
        asked: Asked,
        bounds: Sequence[Field],
        climatology: Field | None,
    ) -> None:
        def beside(field: Field) -> Side:
            side = replace(reference, source=Stored(field))
            side.source.need(k for layer in layers for k in (layer.blends[0] or ONE_LEVEL).levels)
            return side

        self.details = dict(bounds[0].details if bounds else {})
        if climatology:
            self.details["acc_climatology"] = f"{climatology.dataset}, without the year scored"
        self._bounds = [beside(field) for field in bounds]
        self._climatology = beside(climatology) if climatology else None
        self._thresholds: dict[str | None, Floats] = {}
        if asked.event and asked.event.is_quantile:
            for layer in layers:
                found = _quantile(reference, layer.blends[0], places, asked.event.level)
                self._thresholds[layer.label] = found
        self._digest = digest(*(values.tobytes() for values in self._thresholds.values()))

    def inputs(self, rounds: Sequence[Round]) -> list[Any]:
        sides = [*self._bounds, *filter(None, [self._climatology])]
        stamps = [fact for side in sides for fact in stamps_of(side.source, rounds)]
        return [*stamps, self._digest] if self._thresholds else stamps

    def read(self, shelf: Shelf, start: int, rows: range, layer: Layer) -> dict[str, Any]:
        """Their fields of a `Sample`."""
        where = shelf, start, rows, layer.blends[0]
        return {
            "threshold": self._thresholds.get(layer.label),
            "bounds": [side.values(*where) for side in self._bounds],
            "climatology": self._climatology and self._climatology.values(*where),
        }


def first_valid(side: Side, layer: Layer) -> Values:
    """The places where the reference has a value at the first step."""
    start = int(side.bins.real_start[0])
    shelf = Shelf(start, start + 1, _SHELF_MEMORY)
    return np.isfinite(side.values(shelf, start, range(1), layer.blends[0])[0])


def _quantile(side: Side, blend: Blend | None, places: int, share: float) -> Floats:
    """Of each place, over the steps from the first forecast's start to the last one's end."""
    bins, found = side.bins, []
    start, end = int(bins.real_start[0]), int(real_times(bins.end, bins.calendar)[-1]) + 1
    width = max(_RECORD_VALUES // len(bins), 1)
    for low in range(0, places, width):
        shelf, record = Shelf(start, end, _SHELF_MEMORY), []
        for first in range(0, len(bins), side.batch):
            shelf.forget(int(bins.real_start[first]))
            rows = range(first, min(first + side.batch, len(bins)))
            record.append(side.values(shelf, start, rows, blend)[:, low : low + width].copy())
        found.append(quantiles(np.concatenate(record), share))
    return np.concatenate(found)

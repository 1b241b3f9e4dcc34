"""Which errors by place a run keeps: a simulation all, and a forecast a choice of its many."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.io import buffers
from strandline.catalog.space import Floats, Stations
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.compiled import kernel
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.place_columns import land_areas, place_columns
from strandline.evaluator.matching.space.geometry import cell_size, positions
from strandline.evaluator.matching.weights import Weights
from strandline.evaluator.pairs import LayerDay, Pairs, ScoredPlaces, Times, Values
from strandline.evaluator.statistics.statistic import Columns, PlaceRows

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs

_COARSE_ENOUGH = 0.9  # square degrees
_BAND, _FEWEST_SQUARES = 2**18, 256  # values and squares that are gathered at a time
# A run on more places stores their statistics in single precision, at half the size.
MAX_DOUBLE_PLACES = 100_000


@dataclass(frozen=True, eq=False)
class ErrorMap:
    """The errors at each of a matcher's own places."""

    matcher: FixedPlaces
    lead_days: frozenset[int | None] | None = None  # that are mapped; None: all

    def keeps(self, lead_day: int | None) -> bool:
        return self.lead_days is None or lead_day in self.lead_days

    @property
    def size(self) -> int:
        return self.matcher.places.space.size

    def places(self, layer_day: LayerDay) -> ScoredPlaces:
        """All that the map of this layer and lead day has."""
        inside, weights = (
            self.matcher.layers[layer_day._replace(lead_day=None)],
            self.matcher.weights,
        )
        return weights.everywhere if inside is None else weights.at(np.flatnonzero(inside))

    def on_map(self, pairs: Pairs) -> Iterator[Pairs]:
        """The pairs with the map's places as their own, in one or several bands of those."""
        yield pairs

    def rows(self, points: Ints) -> PlaceRows:
        places = self.matcher.places
        columns = place_columns(places.space, points)
        if isinstance(places.space, Stations):
            described = places.attributes.items()
            columns["attributes"] = {name: [texts[p] for p in points] for name, texts in described}
        return PlaceRows(columns, 1, np.float64 if self.size <= MAX_DOUBLE_PLACES else np.float32)


@dataclass(frozen=True, eq=False)
class _Degrees:
    """The cells of a fine grid within each square of one degree."""

    cells: Ints  # [cell, square]; -1 pads
    counts: Ints  # of each square's cells
    places: ScoredPlaces
    columns: Columns

    @classmethod
    def of(cls, weights: Weights) -> _Degrees:
        space, weight = weights.space, weights.everywhere.weight
        assert not isinstance(space, Stations)
        points = np.flatnonzero(weight > 0)
        lat, lon = positions(space, points)
        square = (lat.clip(max=89.5) + 90).astype(np.int64) * 360 + (lon + 180).astype(np.int64)
        counts = np.bincount(square)
        used = np.flatnonzero(counts)
        cells = np.full((used.size, counts.max(initial=1)), -1, np.int32)
        filled = np.arange(cells.shape[1]) < counts[used, None]
        cells[filled] = points[np.argsort(square.astype(np.uint16), kind="stable")]
        total, area = np.bincount(square, weight[points])[used], land_areas(space, points)
        columns = {
            "lat": used // 360 - 89.5,
            "lon": used % 360 - 179.5,
            "height": 1.0,
            "width": 1.0,
        }
        columns["area"] = None if area is None else np.bincount(square, area)[used]
        places = ScoredPlaces(
            total.astype(float), np.ones(used.size, np.uint32), None, np.arange(used.size)
        )
        return cls(np.ascontiguousarray(cells.T), counts[used], places, columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class CoarseMap(ErrorMap):
    """The errors of a fine grid in squares of one degree. Within one, the cells count equally."""

    degrees: _Degrees

    @property
    def size(self) -> int:
        return self.degrees.cells.shape[1]

    def places(self, layer_day: LayerDay) -> ScoredPlaces:
        return self.degrees.places

    def on_map(self, pairs: Pairs) -> Iterator[Pairs]:
        """Each cell of a square becomes a further step of it."""
        most, steps = len(self.degrees.cells), len(pairs.weight)
        times = Times._make(column.repeat(most) for column in pairs.times)
        planes = [np.ascontiguousarray(own.reshape(-1, own.shape[-1])) for own in pairs.arrays]
        width = max(_BAND // (most * steps), _FEWEST_SQUARES)
        for squares in np.split(np.arange(self.size), range(width, self.size, width)):
            cells = self.degrees.cells.take(squares, axis=1)
            arrays = [
                _gathered(values, cells).reshape(*own.shape[:-2], most * steps, squares.size)
                for values, own in zip(planes, pairs.arrays, strict=True)
            ]
            yield pairs.with_arrays(
                arrays, times=times, places=self.degrees.places.at(squares),
                origins=np.tile(cells, (steps, 1)) if steps > 1 else cells,
            )  # fmt: skip

    def rows(self, points: Ints) -> PlaceRows:
        return PlaceRows(dict(self.degrees.columns), self.degrees.counts, np.float64)


def _gathered(values: Values, cells: Ints) -> Floats:
    """From [row, cell] to [row, cell of a square, square]."""
    out = buffers.empty((len(values), *cells.shape), np.float64)
    _gather(values, cells, out)
    return out


@kernel
def _gather(values: Values, cells: Ints, out: Floats) -> None:
    for row in range(len(values)):
        for k in range(len(cells)):
            source, own, target = values[row], cells[k], out[row, k]
            for i in range(own.size):
                target[i] = source[own[i]] if own[i] >= 0 else np.nan


def error_maps(
    matchers: list[FixedPlaces], inputs: Inputs, needs_series: bool
) -> Mapping[FixedPlaces, ErrorMap]:
    """By default a gridded forecast maps its top layer, at its first and last lead day."""
    first, choice = matchers[0], inputs.options.maps
    if needs_series or not first.is_forecast:
        return {matcher: ErrorMap(matcher) for matcher in matchers}
    if choice == "none":
        return {}
    maps, space = [ErrorMap(matcher) for matcher in matchers], first.places.space
    if choice == "default" and first.kind == "grid":
        days = sorted({block.lead_day or 0 for own in first.starts.values() for block in own})
        tops = [one for one in maps if (next(iter(one.matcher.layers)).depth or 0) <= SURFACE_REACH]
        maps = [replace((tops or maps)[0], lead_days=frozenset(days[:1] + days[-1:]))]
    if not isinstance(space, Stations) and cell_size(space) < _COARSE_ENOUGH:
        maps = [
            CoarseMap(one.matcher, one.lead_days, degrees=_squares(one.matcher.weights, inputs))
            for one in maps
        ]
    return {one.matcher: one for one in maps}


def _squares(weights: Weights, inputs: Inputs) -> _Degrees:
    return inputs.once((weights, "degrees"), partial(_Degrees.of, weights))

"""How much each place weighs, and the hash by which a sample knows it."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Space, Stations
from strandline.common.compiled import kernel
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.place_columns import land_areas
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.space.maps import counting
from strandline.evaluator.pairs import Keys, ScoredPlaces, Values

_BAND = 2**16  # places, whose positions stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Weights:
    """The weights of fixed places: "area", "cosine" or "none". Stations weigh 1."""

    space: Space
    rule: str
    counted: NDArray[np.bool_]  # within the region, the mask and every side's domain
    whole: Weights | None = None  # the same with all places counted, which all layers share

    def at(self, points: Ints) -> ScoredPlaces:
        space, counted = self.space, self.counted[points]
        if isinstance(space, Stations):
            names = np.array([zlib.crc32(space.ids[point].encode()) for point in points])
            keys = keys_of(names >> 16, names & 0xFFFF)
            return ScoredPlaces(counted.astype(np.float64), keys * counted, space, points)
        lat, lon = positions(space, points)
        if self.rule == "area":
            weight = land_areas(space, points)
        else:
            weight = np.cos(np.radians(lat)) if self.rule == "cosine" else np.ones(points.size)
        if weight is None:
            raise StrandlineError(
                "The common grid has neither cell areas nor corners, so it has no area weights. "
                "Use --weights none."
            )
        counted = counted & (weight > 0)
        own = [
            known[points] for known in (space.cell_area, space.land_fraction) if known is not None
        ]
        return ScoredPlaces(
            np.where(counted, weight, 0), keys_of(lat, lon, *own) * counted, space, points
        )

    @cached_property
    def everywhere(self) -> ScoredPlaces:
        if self.whole:
            shared = self.whole.everywhere
            return shared if self.counted.all() else shared._replace(counted=self.counted)
        points = counting(self.space.size)
        weight, keys = np.empty(points.size), np.empty(points.size, np.uint32)
        for first in range(0, points.size, _BAND):
            band = slice(first, first + _BAND)
            some = self.at(points[band])
            weight[band], keys[band] = some.weight, some.keys
        return ScoredPlaces(weight, keys, self.space, points)


def keys_of(*columns: Values) -> Keys:
    """A well-mixed number, never 0, for each row of these columns, read in single precision."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        _mix((np.asarray(column, np.float32) + np.float32(0)).view(np.uint32), keys)
    return (keys >> np.uint64(32)).astype(np.uint32) | np.uint32(1)


@kernel
def _mix(bits: Keys, keys: NDArray[np.uint64]) -> None:
    """The finaliser of SplitMix64."""
    for i in range(keys.size):
        key = keys[i] + np.uint64(bits[i]) + np.uint64(0x9E3779B97F4A7C15)
        key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        keys[i] = key ^ (key >> np.uint64(31))

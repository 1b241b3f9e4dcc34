"""Which observations count, and in which layer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import ObservationRows
from strandline.catalog.space import Floats
from strandline.config.boxes import GLOBE, Box
from strandline.config.spellings import parse_depth
from strandline.evaluator.matching.masks import Mask, Offshore
from strandline.evaluator.matching.places import RegionTest

_SURFACE = (-1.0, 1.0)


class Bin(NamedTuple):
    """Depths [top, bottom), or one depth to which each profile is interpolated."""

    label: str | None
    top: float
    bottom: float

    @property
    def depth(self) -> float | None:
        middle = (self.top + self.bottom) / 2
        return middle if np.isfinite(middle) else None

    def holds(self, depth: Floats) -> NDArray[np.bool_]:
        return (depth >= self.top) & ((depth < self.bottom) | (self.top == self.bottom))


def bins_of(declared: Mapping[str, Any], depths: tuple[str, ...]) -> list[Bin]:
    """The bins of `--depth`, or else those that a suite `declared`, or else one for all depths."""
    bins = []
    for label in depths or declared:
        given = declared[label] if label in declared else parse_depth(label)
        top, bottom = given if isinstance(given, tuple) else (given, given)
        bins.append(Bin(label, *(_SURFACE if top is None else (top, bottom))))
    return bins or [Bin(None, -np.inf, np.inf)]


@dataclass(frozen=True, eq=False)
class RowSelection:
    """The observations within the depth bins, the region and the mask."""

    bins: list[Bin]
    box: Box
    region: RegionTest | None
    offshore: Offshore | Mask | None

    def groups(self, rows: ObservationRows) -> Iterator[tuple[ObservationRows, list[Bin]]]:
        """The rows that are kept, with the bins that they serve."""
        ranges = [one for one in self.bins if one.top < one.bottom]
        if ranges:
            top, bottom = min(one.top for one in ranges), max(one.bottom for one in ranges)
            yield self._kept(rows, (rows.depth >= top) & (rows.depth < bottom)), ranges
        for one in self.bins:
            if one.top == one.bottom:
                level = _at_depth(rows, one.top)
                yield self._kept(level, np.ones(level.time.size, bool)), [one]

    def _kept(self, rows: ObservationRows, keep: NDArray[np.bool_]) -> ObservationRows:
        if self.box != GLOBE:
            keep &= self.box.contains(rows.lat, rows.lon)
        if self.region and keep.any():
            keep &= self.region(rows.lat, rows.lon, rows.lat * np.nan, rows.lat * np.nan, {})
        if self.offshore:
            keep &= self.offshore.holds(rows.lat, rows.lon, rows.depth)
        return rows if keep.all() else rows.taken(keep)


def _at_depth(rows: ObservationRows, depth: float) -> ObservationRows:
    """One row for each time and position that has values at the depth, or on both sides of it."""
    if not rows.time.size:
        return rows
    rows = rows.taken(np.lexsort((rows.depth, rows.lon, rows.lat, rows.time)))
    moved = (np.diff(rows.time) != 0) | (np.diff(rows.lat) != 0) | (np.diff(rows.lon) != 0)
    firsts = np.flatnonzero(np.append(True, moved | (np.diff(rows.depth) != 0)))
    counts = np.diff(firsts, append=rows.time.size)
    z, continues = rows.depth[firsts], np.append(~moved[firsts[1:] - 1], False)
    upper = np.flatnonzero((z == depth) | (continues & (z < depth) & (np.roll(z, -1) > depth)))
    lower = upper + (z[upper] < depth)
    share = (depth - z[upper]) / np.where(lower > upper, z[lower] - z[upper], 1)

    def interpolated(values: Floats) -> Floats:
        means = np.add.reduceat(values, firsts).T / counts
        return (means[..., upper] + share * (means[..., lower] - means[..., upper])).T

    return rows.taken(firsts[upper])._replace(
        depth=np.full(upper.size, depth),
        value=interpolated(rows.value),
        equivalent=None if rows.equivalent is None else interpolated(rows.equivalent),
    )

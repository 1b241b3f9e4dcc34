"""Whether two files lay a variable out alike, up to the rounding of their coordinates."""

import numpy as np

from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.records import Block, Levels, Places


def difference(one: Block, other: Block, pool: ArrayPool) -> str | None:
    """What keeps two blocks from being one stream, if anything does."""
    if not same_places(one.places, other.places, pool):
        return "grids"
    if not _same_levels(one.levels, other.levels):
        return "levels"
    return "numbers of members" if one.members != other.members else None


def same_places(one: Places, other: Places, pool: ArrayPool) -> bool:
    if one.kind != other.kind or one.kind == "stations":
        return one.kind == other.kind
    for axis in ("lat", "lon"):
        if one.arrays[axis] != other.arrays[axis]:
            ours, theirs = (pool.unpack(places.arrays[axis]) for places in (one, other))
            if ours.shape != theirs.shape or not np.allclose(ours, theirs, 0, 5e-5, equal_nan=True):
                return False
    return True


def _same_levels(one: Levels | None, other: Levels | None) -> bool:
    if one is None or other is None:
        return one is other
    return len(one.depths) == len(other.depths) and np.allclose(one.depths, other.depths, 1e-5)

"""Hashes of which pairs a run scored, so that only equal samples are compared."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Space, Stations
from strandline.common.compiled import kernel
from strandline.evaluator.matching.space.geometry import positions

Keys = NDArray[np.uint64]


def point_keys(space: Space, points: Ints) -> Keys:
    """A number for each point that names its place and its own weight, not its index."""
    if isinstance(space, Stations):
        hashes = (hashlib.sha256(space.ids[point].encode()).digest()[:8] for point in points)
        return np.frombuffer(b"".join(hashes), "<u8").copy()
    own = [known[points] for known in (space.cell_area, space.land_fraction) if known is not None]
    return keys_of(*positions(space, points), *own)


def keys_of(*columns: Floats) -> Keys:
    """A well-mixed number for each row of these columns, read in single precision."""
    keys = np.zeros(columns[0].size, np.uint64)
    for column in columns:
        # The finaliser of SplitMix64.
        keys += (column.astype(np.float32) + np.float32(0)).view(np.uint32)
        keys += np.uint64(0x9E3779B97F4A7C15)
        keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        keys ^= keys >> np.uint64(31)
    return keys


@kernel
def valid_hashes(model: NDArray[Any], reference: NDArray[Any], keys: Keys) -> Keys:
    """For each row of [row, point], the wrapping sum of the keys of its pairs. Sums add up."""
    out = np.empty(model.shape[0], np.uint64)
    for row in range(out.size):
        s, o, total = model[row], reference[row], np.uint64(0)
        for i in range(keys.size):
            key = keys[i]
            total += key if (abs(s[i]) < np.inf) & (abs(o[i]) < np.inf) else np.uint64(0)
        out[row] = total
    return out

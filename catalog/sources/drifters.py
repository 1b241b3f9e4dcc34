"""Currents from the tracks of drifters that report only their positions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.observations.flat import EASTWARD, NORTHWARD, flat_file
from strandline.catalog.observations.points import Coordinates, Points, owners, ragged_link
from strandline.catalog.settings import Settings
from strandline.catalog.sources.drogues import MARKS, depths_of_currents
from strandline.catalog.space import EARTH_RADIUS, wrap_longitude

# Seconds between fixes. Over less, the error of a position swamps the move; more is a gap.
_SHORTEST, _LONGEST = 600, 6 * 3600


def is_bare_track(points: Points) -> bool:
    is_track = str(points.raw.attrs.get("featureType")).lower() == "trajectory"
    return is_track and not points.measured.keys() - MARKS


def drifter_points(points: Points, settings: Settings) -> MemoryFile:
    """The mean velocity between successive fixes, at the time and place midway."""
    first, *others = (points.sizes[dim] for dim in points.dims)
    where = points.coordinates((0, first))
    fixes = np.array(where._replace(depth=depths_of_currents(points, (0, first), where, settings)))
    track = _tracks(points, first, int(np.prod(others)))
    order = np.lexsort((fixes[0], track))
    order = order[np.isfinite(fixes[:, order]).all(axis=0)]
    fixes, track = fixes[:, order], track[order]

    change = np.diff(fixes)
    change[2] = wrap_longitude(change[2])
    is_leg = (np.diff(track) == 0) & (change[0] >= _SHORTEST) & (change[0] <= _LONGEST)
    seconds, north, east, _ = change[:, is_leg]
    middle = Coordinates(*(fixes[:, :-1] + change / 2)[:, is_leg])
    per_degree = np.radians(EARTH_RADIUS) / seconds
    measured = {
        "eastward_drift": (east * per_degree * np.cos(np.radians(middle.lat)), EASTWARD),
        "northward_drift": (north * per_degree, NORTHWARD),
    }
    return flat_file(points.raw.path, middle, measured, {})


def _tracks(points: Points, first: int, others: int) -> NDArray[Any]:
    """The drifter of each fix."""
    variables = points.raw.variables.values()
    ids = next((v for v in variables if v.attrs.get("cf_role") == "trajectory_id"), None)
    if len(points.dims) == 2:
        is_last = bool(ids and ids.dims == points.dims[1:]) or points.time.dims == points.dims[:1]
        return np.indices((first, others))[int(is_last)].ravel()
    for dim in points.sizes:
        if ragged_link(points.raw, dim):
            return owners(points.raw, dim)
    texts = (v for v in variables if v.dtype == "str" and v.dims == points.dims)
    ids = ids or next((v for v in texts if v is not points.time), None)
    if ids and ids.dims == points.dims:
        return np.unique(points.raw.read(ids.name), return_inverse=True)[1]
    return np.zeros(first)

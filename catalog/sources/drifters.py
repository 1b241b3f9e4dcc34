"""Currents from the tracks of drifters that report only their positions."""

import re

import numpy as np

from strandline.catalog.io.memory import MemoryFile
from strandline.catalog.observations.flat import EASTWARD, NORTHWARD, flat_file
from strandline.catalog.observations.platforms import platforms_of
from strandline.catalog.observations.points import Coordinates, Points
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
    first = points.sizes[points.dims[0]]
    where = points.coordinates((0, first))
    fixes = np.array(where._replace(depth=depths_of_currents(points, (0, first), where, settings)))
    names, track = np.unique(platforms_of(points, (0, first)).astype(str), return_inverse=True)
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
    platforms = names[track[1:][is_leg]]
    return flat_file(points.raw.path, middle, measured, {"source": "drifter"}, platforms=platforms)


def are_drifters(points: Points) -> bool:
    """Whether the file says that its platforms drift."""
    raw = points.raw
    said = " ".join(str(raw.attrs.get(key, "")) for key in ("source", "platform_name", "title"))
    return bool(raw.variables.keys() & MARKS or re.search("drifter|drifting buoy", said.lower()))

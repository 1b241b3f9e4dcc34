"""Rows that pass every flag and still must not count: repeats, and drifters aground.

A drifter is judged aground by the positions in one file. If a file does not say that it holds
drifters, the rule applies to the currents of named platforms that travel at other times.
"""

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import ObservationRows
from strandline.catalog.observations.points import Coordinates
from strandline.catalog.space import EARTH_RADIUS, wrap_longitude

# Tides and inertial loops alone carry a free drifter further than this, which is 0.6 cm/s.
_STILL_METRES, _STILL_SECONDS = 250.0, 12 * 3600
_LOOKS = 4  # within that time, so that a loop back to the start is not taken for rest
_LONGEST_WAIT = 2 * 86400  # for the next fix
_FEWEST_PLACES = 5  # squares of 0.05 degrees. A buoy on its mooring visits fewer.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def without_repeats(rows: ObservationRows) -> ObservationRows:
    """Of rows with the same platform, time, position, depth and value, keep the first."""
    columns = [rows.time, rows.lat, rows.lon, rows.depth, rows.value]
    # Sorting one hash is quick, and nearly always shows that no two rows are alike.
    hashes = np.zeros(rows.time.size, np.uint64)
    for column in columns:
        hashes ^= (column + 0.0).astype(np.float64, copy=False).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    ordered = np.sort(hashes)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    if not shared.size:
        return rows
    suspects = np.flatnonzero(np.isin(hashes, shared))
    keys = [column[suspects] for column in columns]
    if rows.platform is not None:
        keys.append(_numbered(rows.platform[suspects]))
    firsts = np.unique(np.column_stack(keys), axis=0, return_index=True)[1]
    is_kept = np.ones(rows.time.size, bool)
    is_kept[np.delete(suspects, firsts)] = False
    return rows.taken(is_kept)


def is_aground(
    where: Coordinates, platforms: NDArray[np.object_], *, are_drifters: bool
) -> NDArray[np.bool_]:
    """For each sample, whether it is part of half a day in which its platform did not move.

    Unless the platforms are known to be drifters, only those that travel at other times count.
    """
    result = np.zeros(where.time.size, bool)
    order = np.flatnonzero(np.isfinite(where.time + where.lat + where.lon))
    if not order.size:
        return result
    track, time = _numbered(platforms[order]), where.time[order] - where.time[order].min()
    clock = track * (time.max() + 2 * _LONGEST_WAIT) + time  # one track after another
    by_clock = np.argsort(clock, kind="stable")
    order, clock, track = order[by_clock], clock[by_clock], track[by_clock]
    lat, lon = where.lat[order], where.lon[order]

    still = last = np.arange(order.size)  # fixes from which the platform has not moved so far
    for look in range(1, _LOOKS + 1):
        due = clock[still] + _STILL_SECONDS * look / _LOOKS
        last = np.searchsorted(clock, due).clip(max=order.size - 1)
        east = wrap_longitude(lon[last] - lon[still]) * np.cos(np.radians(lat[still]))
        metres = np.radians(np.hypot(east, lat[last] - lat[still])) * EARTH_RADIUS
        is_seen = (clock[last] >= due) & (clock[last] <= clock[still] + _LONGEST_WAIT)
        stays = is_seen & (metres < _STILL_METRES)
        still, last = still[stays], last[stays]
    if not still.size:
        return result
    begun, ended = (np.bincount(at, minlength=order.size + 1) for at in (still, last + 1))
    at_rest = np.cumsum(begun - ended)[:-1] > 0
    if not are_drifters:
        visits = np.unique(np.column_stack([track, lat // 0.05, lon // 0.05]), axis=0)
        at_rest &= np.bincount(visits[:, 0].astype(np.int64))[track] >= _FEWEST_PLACES
    result[order] = at_rest
    return result


def _numbered(platforms: NDArray[np.object_]) -> NDArray[np.int64]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in platforms.tolist()])

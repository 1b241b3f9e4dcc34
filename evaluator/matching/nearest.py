"""Give each station the nearest place that has data, as `--nearest` asks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field
from strandline.catalog.space import EARTH_RADIUS, Stations, km_of_chords, unit_vectors
from strandline.evaluator.matching.places import CommonPlaces
from strandline.evaluator.matching.space import containing_cells
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.station_joins import SAME_DEPTH, stated_depths

_RADIUS_KM = EARTH_RADIUS / 1000
_MOST_VALUES = 4_000_000  # in one read


def nearest_with_data(source: Field, places: CommonPlaces, reach_km: float) -> Ints:
    """For each station, a point of the source; -1 where there is none.

    The cell that holds a station comes first, however large it is. The others are judged by the
    distance to their centres.
    """
    from scipy.spatial import KDTree

    space, stations = source.space, places.space
    assert isinstance(stations, Stations)
    there, here = unit_vectors(*positions(space)), unit_vectors(stations.lat, stations.lon)
    placed = np.flatnonzero(np.isfinite(there).all(axis=1))
    tree = KDTree(there[placed], balanced_tree=False)
    chord = 2 * np.sin(min(reach_km / _RADIUS_KM, np.pi) / 2)
    choices = []
    for at in here:
        near = placed[tree.query_ball_point(at, chord) if np.isfinite(at).all() else []]
        choices.append(near[np.lexsort((near, np.linalg.norm(there[near] - at, axis=1)))])
    if isinstance(space, Stations):
        choices = _of_like_sensors(choices, space, stations)
    else:
        cells = containing_cells(space, stations.lat, stations.lon)
        both = zip(cells, choices, strict=True)
        choices = [np.append(cell, near) if cell >= 0 else near for cell, near in both]
        if space.land_fraction is not None:
            choices = [near[space.land_fraction[near] > 0] for near in choices]
    has_data = _have_data(source, choices)
    picks = np.array([next(iter(near[has_data[near]]), -1) for near in choices], np.int64)
    km = km_of_chords(np.linalg.norm(there[picks] - here, axis=1))
    places.describe("distance_km", np.where(picks < 0, np.nan, km.round(3)).tolist())
    reason = f"{source.dataset} has no place with data within {reach_km:g} km"
    places.leave_out(np.flatnonzero(picks < 0), reason)
    return picks


def _of_like_sensors(choices: Sequence[Ints], source: Stations, target: Stations) -> list[Ints]:
    """Only those at the same depth. Of several in one spot, the namesake comes first."""
    depths, found = stated_depths(source), []
    for near, depth, name in zip(choices, stated_depths(target), target.ids, strict=True):
        near = near[~(np.abs(depths[near] - depth) > SAME_DEPTH)]
        is_there = (source.lat[near] == source.lat[near[:1]]) & (
            source.lon[near] == source.lon[near[:1]]
        )
        namesakes = [point for point in near[is_there] if source.ids[point] == name]
        found.append(np.append(np.array(namesakes, np.int64), near))
    return found


def _have_data(field: Field, choices: Sequence[Ints]) -> NDArray[np.bool_]:
    """For each point of the field, whether its top level was seen to have a value.

    A satellite sees a place only now and then, so the whole record may have to be read. Reading
    stops once every first choice has had a value.
    """
    found = np.zeros(field.space.size, bool)
    wanted = np.unique(np.concatenate(choices))
    firsts = np.array([near[0] for near in choices if near.size], np.int64)
    top = None if field.depths is None else np.zeros(1, np.int64)
    for part in field.parts:
        points = np.arange(field.space.size) if part.points is None else part.points
        own, first, count = np.flatnonzero(np.isin(points, wanted)), 0, 1
        while first < len(part.time) and own.size and not found[firsts].all():
            steps = np.arange(first, min(first + count, len(part.time)))
            values = part.read(steps, top, own).values[:, 0]
            found[points[own]] |= ~np.isnan(values).all(axis=0)
            first, count = first + count, max(min(8 * count, _MOST_VALUES // points.size), 1)
            own = own[~found[points[own]]]
    return found

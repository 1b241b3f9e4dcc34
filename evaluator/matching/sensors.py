"""Stations that each measure at a depth of their own, such as the sensors of a mooring."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Stations
from strandline.config.spellings import parse_depth
from strandline.evaluator.matching.depth import depth_label
from strandline.evaluator.matching.places import CommonPlaces
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.station_joins import SAME_DEPTH, stated_depths
from strandline.evaluator.matching.wet_cells import ever_has_value
from strandline.evaluator.pairs import LayerDay
from strandline.evaluator.transforms.readers import with_each_term
from strandline.evaluator.transforms.remapping import remapped

_MOST_LAYERS = 12
_EDGES = (0, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 12000)  # metres, for soil and sea
_BELOW_LEVELS = "it lies below the model's deepest level"


def sensor_depths(reference: Field) -> Floats | None:
    """In metres, with 0 for a station that states none. None unless some station does."""
    space = reference.space
    if reference.depths is not None or not isinstance(space, Stations):
        return None
    depths = stated_depths(space)
    return np.nan_to_num(depths) if np.isfinite(depths).any() else None


def sensor_layers(
    depths: Floats, asked: Sequence[str], surface: float
) -> dict[LayerDay, NDArray[np.bool_]]:
    """The sensors of each layer: those within each `--depth`, or by default those at one depth.

    Where there are too many depths to list, each layer is a range of them.
    """
    if not asked:
        labels = np.array([depth_label(depth) if depth else "0m" for depth in depths])
        if np.unique(labels).size > _MOST_LAYERS:
            below = np.searchsorted(_EDGES, depths, side="right").clip(1, len(_EDGES) - 1)
            labels = np.array([f"{_EDGES[at - 1]:g}-{_EDGES[at]:g}m" for at in below])
        from_the_top = dict.fromkeys(labels[np.argsort(depths)].tolist())
        return {_layer(label): labels == label for label in from_the_top}
    layers = {}
    for label in asked:
        top, bottom = parse_depth(label)
        inside = depths <= (surface if top is None else bottom + SAME_DEPTH)
        layers[_layer(label)] = inside if top is None else inside & (depths >= top - SAME_DEPTH)
    return layers


def _layer(label: str) -> LayerDay:
    top, bottom = parse_depth(label)
    return LayerDay(label, ((top or 0) + bottom) / 2)


def at_sensors(
    field: Field, mapping: SpaceMap, places: CommonPlaces, depths: Floats
) -> tuple[Field, SpaceMap]:
    """The field at each sensor's position and depth, with its map onto the sensors."""
    if field.depths is None:
        deep = depths[mapping.targets] > field.variable.surface_reach
        deep &= ~_are_sensors(field, mapping, places)
        reason = f"it lies below the surface, and {field.dataset} has no levels"
        places.leave_out(mapping.targets[deep], reason)
        return field, mapping.rows(np.flatnonzero(~deep))
    from strandline.evaluator.transforms.depths import between_depths

    if not mapping.targets.size:
        return field, mapping
    columns = remapped(field, places.space, mapping)
    flat = with_each_term(columns, partial(between_depths, top=depths, bottom=depths))
    targets = mapping.targets
    if all(part.points is None for part in flat.parts):
        blank = targets[~ever_has_value(flat, targets)]
        if blank.size:
            too_deep = blank[ever_has_value(columns, blank) & (depths[blank] > field.depths[0])]
            reason = f"it lies below the sea floor of {field.dataset}, or its deepest level there"
            places.leave_out(too_deep, reason if field.variable.is_marine else _BELOW_LEVELS)
            targets = np.setdiff1d(targets, too_deep)
    return flat, SpaceMap(mapping.size, targets, targets)


def _are_sensors(field: Field, mapping: SpaceMap, places: CommonPlaces) -> NDArray[np.bool_]:
    """Whether the source of each target is a station that has a depth, or the sensor's own id."""
    source, target = field.space, places.space
    if not (isinstance(source, Stations) and isinstance(target, Stations)):
        return np.zeros(mapping.targets.size, bool)
    has_same_id = np.array(source.ids)[mapping.sources] == np.array(target.ids)[mapping.targets]
    return has_same_id | np.isfinite(stated_depths(source)[mapping.sources])

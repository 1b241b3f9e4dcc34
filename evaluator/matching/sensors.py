"""Stations that each measure at a depth of their own, such as the sensors of a mooring."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Stations
from strandline.catalog.variable import SURFACE_REACH
from strandline.config.spellings import parse_depth
from strandline.evaluator.matching.depth import depth_label
from strandline.evaluator.matching.places import CommonPlaces
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.pairs import Level
from strandline.evaluator.transforms.readers import with_each_term
from strandline.evaluator.transforms.remapping import remapped

_SAME_DEPTH = 0.005  # metres


def sensor_depths(reference: Field) -> Floats | None:
    """In metres, with 0 for a station that states none. None unless some station does."""
    space = reference.space
    if reference.depths is not None or not isinstance(space, Stations):
        return None
    depths = np.asarray(space.attributes.get("depth", [np.nan]))
    return np.nan_to_num(depths) if depths.dtype.kind == "f" and np.isfinite(depths).any() else None


def sensor_layers(depths: Floats, asked: Sequence[str]) -> dict[Level, NDArray[np.bool_]]:
    """The sensors of each layer: those within each `--depth`, or by default those at one depth."""
    layers = {}
    for label in asked or dict.fromkeys(depth_label(d) if d else "0m" for d in np.unique(depths)):
        top, bottom = parse_depth(label)
        slack = _SAME_DEPTH if asked else 0
        if not asked:
            inside = np.array([(depth_label(d) if d else "0m") == label for d in depths])
        elif top is None:
            inside = depths <= SURFACE_REACH
        else:
            inside = (depths >= top - slack) & (depths <= bottom + slack)
        layers[Level(label, ((top or 0) + bottom) / 2)] = inside
    return layers


def at_sensors(
    field: Field, mapping: SpaceMap, places: CommonPlaces, depths: Floats
) -> tuple[Field, SpaceMap]:
    """The field at each sensor's position and depth, with its map onto the sensors."""
    if field.depths is None:
        if not isinstance(field.space, Stations):
            deep = depths[mapping.targets] > SURFACE_REACH
            reason = f"it lies below the surface, and {field.dataset} has no levels"
            places.leave_out(mapping.targets[deep], reason)
            mapping = mapping.rows(np.flatnonzero(~deep))
        return field, mapping
    from strandline.evaluator.transforms.depths import between_depths

    if not mapping.targets.size:
        return field, mapping
    columns = remapped(field, places.space, mapping)
    flat = with_each_term(columns, partial(between_depths, top=depths, bottom=depths))
    return flat, SpaceMap(mapping.size, mapping.targets, mapping.targets)

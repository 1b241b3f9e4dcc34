"""Plan how the two components of a current meet at the centres of cells, and are turned there."""

import re
from dataclasses import replace

import numpy as np

from strandline.catalog.cf.lookup import Unusable
from strandline.catalog.entries.index import Index
from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.fields.plans import StreamPlan
from strandline.catalog.fields.same_grid import same_places
from strandline.catalog.ocean.directions import COMPONENTS, no_known_axes
from strandline.catalog.ocean.fields import level_count, same_stream, sea_of
from strandline.catalog.ocean.positions import places_at
from strandline.catalog.ocean.records import Sea, StreamSea, Turning
from strandline.catalog.ocean.staggering import (
    Plane,
    angle_of,
    columns_around,
    offset_from,
    positions_of,
    shifted,
)
from strandline.catalog.ocean.vertical import ON_FACES
from strandline.catalog.records import Places
from strandline.catalog.space import Floats

_ALIGNED = 1e-3  # radians; a current may be turned by less without its partner
_X_DIM = re.compile(r"n?(x|i|lon)\w*", re.IGNORECASE)

Stream = tuple[str, StreamPlan]  # with the id of its variable
Offsets = list[list[float] | None]  # see `Turning`


def at_centres(index: Index, id_: str, stream: StreamPlan, others: list[Stream]) -> StreamPlan:
    """The stream of one component, with its `Turning` if it runs along a grid."""
    pool, sea, side = index.pool, sea_of(index, stream), COMPONENTS.index(id_)
    is_mesh = len(stream.places.dims) == 1
    if id_ in sea.along_grid and stream.places.kind == "stations":
        raise Unusable(no_known_axes(id_))
    if id_ not in sea.along_grid or (is_mesh and not sea.angle):  # whose x is the longitude
        return stream
    partner = _partner(index, stream, COMPONENTS[1 - side])
    pair = [partner, stream] if side else [stream, partner]
    scalars = [one for one in others if one[0] not in COMPONENTS and len(one[1].places.dims) == 2]
    centres, offsets = _centres(pair, [sea.centres, *(own.places for _, own in scalars)], pool)
    if any(offsets[side] or ()):
        scalars = [one for one in scalars if same_places(one[1].places, centres, pool)]
        centres = scalars[0][1].places if scalars else centres
        stream = _with_depths_at_centres(index, stream, scalars)
        sea = _sea_at_centres(index, stream, [own for _, own in scalars])
    elif sea.centres and sea.centres.shape != centres.shape:
        raise Unusable("its positions do not lie on the faces of the grid's cells.")
    angle = _angle(sea, centres, offsets[0], pool)
    if partner is None and np.nanmax(np.abs(angle)) > _ALIGNED:
        raise Unusable(
            "it runs along the model's grid, and turning it east and north takes the other "
            "component too, at the same times and levels. Add the files that hold it."
        )
    sea = replace(sea, angle=pool.pack(angle), vertical=None)
    turning = Turning(
        sea, offsets, None if is_mesh else columns_around(positions_of(centres, pool))
    )
    settled = replace(StreamSea.load(pool, stream.sea), turning=turning)
    return replace(stream, places=centres, sea=settled.keep(pool))


def _partner(index: Index, stream: StreamPlan, other_id: str) -> StreamPlan | None:
    other = same_stream(index, other_id, stream)
    if other is None or other_id not in sea_of(index, other).along_grid:
        return None
    is_alike = level_count(stream) == level_count(other) and stream.members == other.members
    may_meet = len(stream.places.dims) == 2 or stream.places.shape == other.places.shape
    return other if is_alike and may_meet else None


def _sea_at_centres(index: Index, stream: StreamPlan, scalars: list[StreamPlan]) -> Sea:
    """The mask, floor and angle that the current's own files give, or else another variable's."""
    own = sea_of(index, stream)
    own = own if own.centres else Sea()
    alike = [other for other in scalars if level_count(stream) in (0, level_count(other))]
    lent = sea_of(index, (alike or scalars)[0]) if scalars else Sea()
    fits = lent.mask and (alike or not lent.mask.level_dim)
    wet = lent.mask if fits and not (own.wet and own.wet.level_dim) else own.wet
    return Sea(wet=wet, floor=own.floor or lent.floor, angle=own.angle)


def _with_depths_at_centres(index: Index, stream: StreamPlan, scalars: list[Stream]) -> StreamPlan:
    """Unless a current has the formula and the free surface, another variable knows them better."""
    vertical, settled = sea_of(index, stream).vertical, StreamSea.load(index.pool, stream.sea)
    for id_, other in () if vertical and vertical.surface else scalars:
        is_alike = same_stream(index, id_, stream) is other
        is_alike &= level_count(other) == level_count(stream)
        if is_alike and StreamSea.load(index.pool, other.sea).has_local_depths:
            assert stream.levels and other.levels
            levels = replace(stream.levels, depths=other.levels.depths, bounds=None)
            return replace(stream, levels=levels, sea=StreamSea(depths_from=id_).keep(index.pool))
    if settled.has_local_depths and vertical and vertical.source in ON_FACES:
        raise Unusable(
            "its levels lie at other depths in each place. Add mesh_mask.nc, or the files that "
            "hold e3t and the temperature."
        )
    return stream


def _centres(
    pair: list[StreamPlan | None], candidates: list[Places | None], pool: ArrayPool
) -> tuple[Places, Offsets]:
    """Where the components meet, and how far each lies from there."""
    present = [stream.places for stream in pair if stream]
    unmoved: Offsets = [[0.0, 0.0] if stream else None for stream in pair]
    if len(present[0].dims) == 1 or (present[1:] and same_places(present[0], present[1], pool)):
        return present[0], unmoved
    positions = [positions_of(stream.places, pool) if stream else None for stream in pair]
    for centres in filter(None, candidates):
        at = positions_of(centres, pool)
        offsets = [offset_from(at, own) if own else None for own in positions]
        # Each must lie half a cell away, along an axis of its own.
        axes = {(rows % 1, columns % 1) for rows, columns in filter(None, offsets)}
        if len(axes & {(0, 0.5), (0.5, 0)}) == len(present):
            return centres, [[*offset] if offset else None for offset in offsets]
    if not (positions[0] and positions[1]):
        return present[0], unmoved
    apart = offset_from(positions[0], positions[1])
    if apart is None or not all(value % 1 for value in apart):
        raise Unusable("it runs along the model's grid, but its other component is on another.")
    # A centre lies in the row of the x component, and in the column of the other.
    axis = _x_axis(present[0])
    at, along = shifted(positions[0], axis, apart[axis], present[1].shape[axis]), np.eye(2)[axis]
    derived: Offsets = [(-along * apart).tolist(), ((1 - along) * apart).tolist()]
    return places_at(at, present[0].dims, pool), derived


def _x_axis(places: Places) -> int:
    is_x = [bool(_X_DIM.fullmatch(dim)) for dim in places.dims]
    return 0 if is_x == [True, False] else 1


def _angle(sea: Sea, centres: Places, x_offset: list[float] | None, pool: ArrayPool) -> Floats:
    """[point], and NaN where a cell has no position."""
    plane = Plane.of(centres, pool)
    if centres.kind == "grid":
        return pool.unpack(sea.angle) if sea.angle else np.zeros(plane.size)
    if sea.angle:
        return pool.unpack(sea.angle) + 0 * pool.unpack(centres.arrays["lat"])
    axis = int(x_offset[1] % 1 != 0) if x_offset and any(x_offset) else _x_axis(centres)
    return plane.by_point(angle_of(positions_of(centres, pool), axis))

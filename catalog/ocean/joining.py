"""Settle what takes several of an ocean model's files, once they are joined into streams."""

import re
from dataclasses import replace

import numpy as np

from strandline.catalog.cf.lookup import Unusable
from strandline.catalog.entries.index import Index
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.plans import StreamPlan
from strandline.catalog.fields.same_grid import same_places
from strandline.catalog.ocean.directions import COMPONENTS, no_known_axes
from strandline.catalog.ocean.fields import first_block, local_depths, same_stream
from strandline.catalog.ocean.positions import places_at
from strandline.catalog.ocean.records import Sea, StreamSea, Turning
from strandline.catalog.ocean.staggering import (
    Plane,
    angle_of,
    is_periodic,
    offset_from,
    positions_of,
    shifted,
)
from strandline.catalog.ocean.vertical import ON_FACES
from strandline.catalog.ocean.zeros import mask_zeros
from strandline.catalog.records import Places
from strandline.catalog.space import Floats

_SAMPLE = 8_000_000  # values from which typical depths are taken
_ALIGNED = 1e-3  # radians; a current may be turned by less without its partner
_X_DIM = re.compile(r"n?(x|i|lon)\w*", re.IGNORECASE)


def join_sea(builder: FieldBuilder) -> None:
    index, pool = builder.index, builder.index.pool
    for block in (block for record in index.records for block in record.blocks if block.sea):
        if (sea := Sea.load(pool, block.sea)).zeros:  # as found among the files of last time
            block.sea = replace(sea, zeros=None).keep(pool)
    streams = [
        (id_, stream)
        for id_, plan in index.variables.items()
        for stream in index.plans[plan]
        if first_block(index, stream).sea
    ]
    for id_, reason in mask_zeros(builder, streams).items():
        del index.variables[id_]
        index.skipped[id_] = reason
    streams = [one for one in streams if one[0] in index.variables]
    for id_, stream in streams:
        if not stream.sea and _sea(index, stream).vertical:
            _settle_depths(builder, id_, stream)
    turned, reasons = {}, {}
    for id_ in filter(index.variables.__contains__, COMPONENTS):
        try:
            own = index.plans[index.variables[id_]]
            turned[id_] = [_at_centres(index, id_, stream, streams) for stream in own]
        except Unusable as error:
            file = index.plans[index.variables[id_]][0].parts[0].tracks[0][0].file
            formula = builder.recipe(file, id_).formula
            reasons[id_] = f"{index.records[file].stat.path}: {formula}: {error}"
    for id_, plan in turned.items():
        index.variables[id_] = len(index.plans)
        index.plans.append(plan)
    for id_, reason in reasons.items():
        del index.variables[id_]
        index.skipped[id_] = reason


def _sea(index: Index, stream: StreamPlan) -> Sea:
    return Sea.load(index.pool, first_block(index, stream).sea)


def _settle_depths(builder: FieldBuilder, id_: str, stream: StreamPlan) -> None:
    """Levels go by their nominal depths if those are near enough, which is much quicker."""
    index, levels = builder.index, stream.levels
    sea = _sea(index, stream)
    assert levels and sea.vertical
    field = local_depths(builder, stream, builder.as_stored(id_, stream))
    size = np.prod(Plane.of(sea.centres or stream.places, index.pool).sizes)
    count = min(size, _SAMPLE // len(levels.depths))
    points = np.arange(count) + (size - count) // 2
    depths = field.parts[0].read(np.array([0]), None, points).values[0]
    if not sea.vertical.has_nominal_depths:
        stream.levels = replace(levels, depths=_typical(depths).tolist())
    elif _are_near(depths, np.array(levels.depths)[:, None]):
        stream.sea = StreamSea().keep(index.pool)
        return
    else:
        stream.levels = replace(levels, bounds=None)
    stream.sea = StreamSea(has_local_depths=True).keep(index.pool)


def _typical(depths: Floats) -> Floats:
    medians = np.ma.median(np.ma.masked_invalid(depths), axis=1).filled(0)
    return np.maximum.accumulate(medians.astype(np.float64)) + 1e-6 * np.arange(medians.size)


def _are_near(depths: Floats, nominal: Floats) -> bool:
    """Whether levels stray by little more than a tenth of their spacing, as under z-star.

    A column's last level is not judged: many models cut it to fit the floor.
    """
    is_judged = np.isfinite(depths)
    is_judged[1:-1] &= is_judged[2:]
    is_judged[-1] &= len(depths) < 3
    is_off = (
        np.abs(depths - nominal)
        > 0.1 * np.diff(nominal, axis=0, prepend=-nominal[:1]) + 0.02 * nominal
    )
    return bool(is_judged.any() and is_off[is_judged].mean() < 0.01)


def _at_centres(
    index: Index, id_: str, stream: StreamPlan, others: list[tuple[str, StreamPlan]]
) -> StreamPlan:
    """The stream of one component, with the plan by which it is centred and turned."""
    pool, sea, side = index.pool, _sea(index, stream), COMPONENTS.index(id_)
    if id_ not in sea.along_grid:
        return stream
    places = stream.places
    if places.kind == "stations":
        raise Unusable(no_known_axes(id_))
    is_mesh = len(places.dims) == 1
    if is_mesh and not sea.angle:
        return stream  # its x and y are longitude and latitude
    partner = same_stream(index, COMPONENTS[1 - side], stream)
    if partner and not _are_partners(index, stream, partner, COMPONENTS[1 - side]):
        partner = None
    pair = [stream, partner][:: 1 - 2 * side]
    scalars = [one for one in others if one[0] not in COMPONENTS and len(one[1].places.dims) == 2]
    centres, offsets = _centres(index, pair, [sea.centres, *(s.places for _, s in scalars)])
    on_centres = [one for one in scalars if same_places(one[1].places, centres, pool)]
    centres = on_centres[0][1].places if on_centres and any(offsets[side] or ()) else centres
    if any(offsets[side] or ()):
        lenders = sorted(on_centres, key=lambda one: _count(one[1]) != _count(stream))
        lent = _sea(index, lenders[0][1]) if lenders else Sea()
        fits = lent.mask and (
            not lent.mask.level_dim or _count(stream) in (0, _count(lenders[0][1]))
        )
        own = sea if sea.centres else Sea()
        wet = lent.mask if fits and not (own.wet and own.wet.level_dim) else own.wet
        sea = Sea(wet=wet, floor=own.floor or lent.floor, angle=own.angle, vertical=sea.vertical)
    elif sea.centres and sea.centres.shape != centres.shape:
        raise Unusable("its positions do not lie on the faces of the grid's cells.")
    angle = _angle(index, sea, centres, offsets[0])
    if partner is None and np.nanmax(np.abs(angle)) > _ALIGNED:
        raise Unusable(
            "it runs along the model's grid, and turning it east and north takes the other "
            "component too, at the same times and levels. Add the files that hold it."
        )
    periodic = not is_mesh and is_periodic(positions_of(centres, pool))
    turning = Turning(replace(sea, angle=pool.pack(angle), vertical=None), offsets, periodic)
    settled, levels = replace(StreamSea.load(pool, stream.sea), turning=turning), stream.levels
    for other_id, other in on_centres if any(offsets[side] or ()) else ():
        is_alike = same_stream(index, other_id, stream) is other and _count(other) == _count(stream)
        is_parametric = sea.vertical and sea.vertical.surface
        if is_alike and not is_parametric and StreamSea.load(pool, other.sea).has_local_depths:
            assert levels and other.levels
            levels = replace(levels, depths=other.levels.depths, bounds=None)
            settled = replace(settled, depths_from=other_id)
            break
    else:
        if settled.has_local_depths and sea.vertical and sea.vertical.source in ON_FACES:
            raise Unusable(
                "its levels lie at other depths in each place. Add mesh_mask.nc, or the files "
                "that hold e3t and the temperature."
            )
    return replace(stream, places=centres, levels=levels, sea=settled.keep(pool))


def _count(stream: StreamPlan) -> int:
    return len(stream.levels.depths) if stream.levels else 0


def _are_partners(index: Index, stream: StreamPlan, other: StreamPlan, other_id: str) -> bool:
    is_alike = _count(stream) == _count(other) and stream.members == other.members
    is_alike &= len(stream.places.dims) == 2 or stream.places.shape == other.places.shape
    return is_alike and other_id in _sea(index, other).along_grid


def _centres(
    index: Index, pair: list[StreamPlan | None], candidates: list[Places | None]
) -> tuple[Places, list[list[float] | None]]:
    """Where the components meet, and how far each lies from there."""
    pool, present = index.pool, [stream.places for stream in pair if stream]
    positions = [stream and positions_of(stream.places, pool) for stream in pair]
    is_together = len(present[0].dims) == 1 or (
        present[1:] and same_places(present[0], present[1], pool)
    )
    for centres in () if is_together else filter(None, candidates):
        at = positions_of(centres, pool)
        offsets = [own and offset_from(at, own) for own in positions]
        axes = [[value % 1 != 0 for value in offset] for offset in offsets if offset]
        if len(axes) == len(present) and sorted(axes) in (
            [[False, True], [True, False]], [[False, True]], [[True, False]],
        ):  # fmt: skip
            return centres, [offset and [*offset] for offset in offsets]
    if is_together or not (positions[0] and positions[1]):
        return present[0], [[0.0, 0.0] if stream else None for stream in pair]
    apart = offset_from(positions[0], positions[1])
    if apart is None or not all(value % 1 for value in apart):
        raise Unusable("it runs along the model's grid, but its other component is on another.")
    # A centre lies in the row of the x component, and in the column of the other.
    axis = _x_axis(present[0])
    at = shifted(positions[0], axis, apart[axis], present[1].shape[axis])
    along = np.eye(2)[axis]
    return places_at(at, present[0].dims, pool), [
        (-along * apart).tolist(), ((1 - along) * apart).tolist(),
    ]  # fmt: skip


def _x_axis(places: Places) -> int:
    is_x = [bool(_X_DIM.fullmatch(dim)) for dim in places.dims]
    return 0 if is_x == [True, False] else 1


def _angle(index: Index, sea: Sea, centres: Places, x_offset: list[float] | None) -> Floats:
    """[point], and NaN where a cell has no position."""
    pool = index.pool
    if centres.kind == "grid" and not sea.angle:
        return np.zeros(np.prod(Plane.of(centres, pool).sizes))
    plane, positions = Plane.of(centres, pool), positions_of(centres, pool)
    if sea.angle:
        return pool.unpack(sea.angle) + 0 * plane.by_point(positions[0])
    axis = int(x_offset[1] % 1 != 0) if x_offset and any(x_offset) else _x_axis(centres)
    return plane.by_point(angle_of(positions, axis))

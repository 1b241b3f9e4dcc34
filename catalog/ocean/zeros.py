"""Find the land of a model that has no mask, and stores zeros there."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.entries.files import is_url
from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.fields.fields import FieldBuilder
from strandline.catalog.fields.plans import StreamPlan
from strandline.catalog.fields.same_grid import same_places
from strandline.catalog.ocean.fields import first_block
from strandline.catalog.ocean.masks import ALL_LEVELS
from strandline.catalog.ocean.records import Sea, Wet
from strandline.catalog.ocean.staggering import Plane
from strandline.catalog.records import Block
from strandline.common.errors import StrandlineError

_SALT, _HEAT = ("salinity", "sea_surface_salinity"), ("temperature", "sea_surface_temperature")
# The variables that can show land, the surest first. Ice and waves are often truly zero.
WITNESSES = (
    _SALT[0], _HEAT[0], _SALT[1], _HEAT[1], "sea_surface_height", "mixed_layer_depth",
    "eastward_velocity", "northward_velocity",
)  # fmt: skip
_FEWEST_ZEROS = 4
_GAP = 5.0  # of salinity or temperature, which sea water does not leave between zero and the rest
_SPIKE = 20  # times as many zeros as there are of any other value

Stream = tuple[str, StreamPlan]


def mask_zeros(builder: FieldBuilder, streams: list[Stream]) -> None:
    """Give the land that one variable shows to all the streams on its grid that lack a mask."""
    index, pool = builder.index, builder.index.pool
    waiting = [one for one in streams if _lacks_mask(builder, one[1])]
    witnesses = [one for id_ in WITNESSES for one in waiting if one[0] == id_]
    for id_, stream in witnesses:
        alike = [
            other
            for other in waiting
            if same_places(stream.places, other[1].places, pool)
            and _count(other[1]) in (0, _count(stream))
        ]
        if not any(other is stream for _, other in alike):
            continue
        others = [one for one in alike if one[0] in _HEAT and _count(one[1]) == _count(stream)]
        bounds = None
        with suppress(StrandlineError):  # which whoever reads the variable will meet
            bounds = _wet_levels(
                builder, id_, stream, others[0] if others and id_ in _SALT else None
            )
        if bounds is None and id_ not in (*_SALT, *_HEAT):
            continue
        waiting = [one for one in waiting if not any(one is other for other in alike)]
        if bounds is None:
            continue
        runs = {r[:2] for _, s in alike for p in s.parts for track in p.tracks for r in track}
        made: dict[str, str] = {}  # most files of a run are alike
        for block in (index.records[file].blocks[number] for file, number in runs):
            key = repr((block.sea, block.places, block.levels))
            if key not in made:
                sea = Sea.load(pool, block.sea)
                zeros = _as_mask(bounds, f"the zeros of {id_}", block, sea.wet, pool)
                made[key] = replace(sea, zeros=zeros).keep(pool)
            block.sea = made[key]


def _count(stream: StreamPlan) -> int:
    return len(stream.levels.depths) if stream.levels else 0


def _lacks_mask(builder: FieldBuilder, stream: StreamPlan) -> bool:
    """A mask of the surface alone leaves the levels below the floor."""
    index = builder.index
    sea = Sea.load(index.pool, first_block(index, stream).sea)
    is_local = not is_url(index.records[stream.parts[0].tracks[0][0].file].stat.path)
    if stream.places.kind == "stations" or not is_local or (sea.centres and sea.wet):
        return False
    follows_floor = sea.vertical and not sea.vertical.has_nominal_depths
    return not (sea.wet and (sea.wet.level_dim or not stream.levels or follows_floor))


def _plane(builder: FieldBuilder, id_: str, stream: StreamPlan, level: int) -> NDArray[Any]:
    """At the last step, since a run may start from rest."""
    run = stream.parts[-1].tracks[0][-1]
    piece = builder.piece(run, builder.recipe(run.file, id_))
    last = builder.index.pool.unpack(run.positions)[-1:]
    return piece.read(last, np.array([level]) if stream.levels else None, None, 0).ravel()


def _wet_levels(
    builder: FieldBuilder, id_: str, stream: StreamPlan, temperature: Stream | None
) -> NDArray[np.int16] | None:
    """[2, point], from the top down. None if the zeros, should there be any, may be water."""
    count = max(_count(stream), 1)
    sample = np.concatenate([_plane(builder, id_, stream, level) for level in {0, count - 1}])
    if not _are_land(sample, has_gap_rule=id_ in (*_SALT, *_HEAT)):
        return None
    bounds, is_found = np.zeros((2, sample.size // min(count, 2)), np.int16), False
    for level in range(count):
        is_dry = _plane(builder, id_, stream, level) == 0
        if temperature:  # a river is fresh, but not also at exactly 0 degrees
            is_dry &= ~(np.abs(_plane(builder, *temperature, level)) > 0)
        bounds[0][~is_dry & (bounds[1] == 0)] = level
        bounds[1][~is_dry] = level + 1
        is_found |= is_dry.any()
    return bounds if is_found else None


def _are_land(values: NDArray[Any], *, has_gap_rule: bool) -> bool:
    zeros = np.count_nonzero(values == 0)
    if zeros < _FEWEST_ZEROS or not (rest := values[np.abs(values) > 0]).size:
        return False
    if has_gap_rule and np.abs(rest).min() > _GAP:
        return True
    counts = np.unique(rest, return_counts=True)[1]
    return counts.size > _SPIKE and zeros > _SPIKE * np.quantile(counts, 0.99)


def _as_mask(
    bounds: NDArray[np.int16], source: str, block: Block, own: Wet | None, pool: ArrayPool
) -> Wet:
    (first, stop), levels = bounds, block.levels
    if not (levels and levels.dim):
        first, stop = first * 0, ((first == 0) & (stop > 0)) * ALL_LEVELS
    elif pool.unpack(levels.order)[0]:  # stored from the bottom up
        first, stop = len(levels.depths) - stop, len(levels.depths) - first
    by_row = Plane.of(block.places, pool).by_row(np.stack([first, stop]).astype(np.float32))
    in_file = np.nan_to_num(by_row).astype(np.int16)
    if own:  # whose land was read as blank, and so not as zero
        in_file, source = in_file * (pool.unpack(own.levels)[1] > 0), f"{own.source} and {source}"
    return Wet(source, block.places.dims, pool.pack(in_file), levels.dim if levels else None)

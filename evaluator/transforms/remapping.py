"""A field at other points, level by level."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Space
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.transforms.readers import DerivedReader


def maps_of_parts(field: Field, mapping: SpaceMap) -> Iterator[tuple[Part, SpaceMap]]:
    """Each part that the map draws on, with the map from that part's own points."""
    rows_of: dict[bytes, SpaceMap] = {}  # the starts of a forecast share their points
    order = None
    for part in field.parts:
        if part.points is None:
            yield part, mapping
            continue
        if order is None:
            order = np.argsort(mapping.first_sources, kind="stable")
            sources = mapping.first_sources[order]
        if (key := part.points.tobytes()) not in rows_of:
            ends = (np.searchsorted(sources, part.points, side) for side in ("left", "right"))
            rows = np.concatenate([order[first:stop] for first, stop in zip(*ends, strict=True)])
            rows_of[key] = mapping.rows(np.sort(rows)).reading(part.points)
        if rows_of[key].targets.size:
            yield part, rows_of[key]


def remapped(field: Field, space: Space, mapping: SpaceMap) -> Field:
    parts = []
    for part, own in maps_of_parts(field, mapping):
        needed, points = np.unique(own.sources), None if part.points is None else own.targets
        compute = partial(_remap, needed, own.reading(needed), points)
        parts.append(DerivedReader((part,), compute, keeps_levels=True).as_part(points=points))
    again = partial(remapped, space=space, mapping=mapping)
    terms, floor = field.ratio_of, field.floor
    return replace(
        field,
        space=space,
        parts=tuple(parts),
        ratio_of=terms and (again(terms[0]), again(terms[1])),
        local_depths=field.local_depths and again(field.local_depths),
        floor=None if floor is None else mapping.apply(floor[None])[0],
    )


def _remap(
    needed: Ints, mapping: SpaceMap, held: Ints | None, sources: Sequence[Part],
    steps: Ints, levels: Ints | None, points: Ints | None, member: int,
) -> Slab:  # fmt: skip
    slab = sources[0].read(steps, levels, needed, member)
    values = mapping.apply(slab.values.reshape(-1, needed.size))
    for chosen in (held, points):
        values = values if chosen is None else values[:, chosen]
    return slab._replace(values=values.reshape(*slab.values.shape[:2], -1))

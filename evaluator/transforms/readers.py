"""Make a field whose values are computed from other fields' as they are read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Reader, Slab
from strandline.catalog.space import Grid
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms.chunk_cache import (
    ChunkCache,
    cached,
    expect_levels,
    expiry_of,
)

ReadLevel = Callable[[int], tuple[NDArray[Any], ...]]  # each input's plane [point] at a level

_OWN_CACHE = 2**29  # bytes, for a reader that is called with none in use


@dataclass(frozen=True, eq=False)
class DerivedReader:
    """Reads `compute(sources, steps, levels, points, member)`."""

    sources: tuple[Part, ...]
    compute: Callable[..., Slab]
    keeps_levels: bool  # whether each of its levels comes from the same level of the sources

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        return self.compute(self.sources, steps, levels, points, member)

    def expect(self, levels: list[int]) -> None:
        if self.keeps_levels:
            for source in self.sources:
                if expect := getattr(source.read, "expect", None):
                    expect(levels)

    def stamp(self, steps: Ints) -> str:
        return digest([source.stamp and source.stamp(steps) for source in self.sources])

    def as_part(self, **changes: Any) -> Part:
        stamp = self.stamp if all(source.stamp for source in self.sources) else None
        return replace(self.sources[0], read=self, stamp=stamp, **changes)


def derived(fields: Sequence[Field], compute: Callable[..., Slab], *, keeps_levels: bool) -> Field:
    """A field at the places and times of `fields`, which has their levels or else none."""
    beside = zip(*(field.parts for field in fields), strict=True)
    parts = tuple(DerivedReader(sources, compute, keeps_levels).as_part() for sources in beside)
    field = replace(fields[0], parts=parts, ratio_of=None)
    return (
        field if keeps_levels else replace(field, depths=None, depth_bounds=None, local_depths=None)
    )


def with_each_term(field: Field, transform: Callable[[Field], Field]) -> Field:
    """Transform a field, and if it is a ratio of means, its numerator and denominator too."""
    terms = field.ratio_of
    return replace(transform(field), ratio_of=terms and (transform(terms[0]), transform(terms[1])))


def pointwise(fields: Sequence[Field], function: Callable[..., Any]) -> Field:
    """`function` takes an array of each field, in its variable's unit."""
    return derived(fields, partial(_pointwise, function), keeps_levels=True)


def _pointwise(function: Callable[..., Any], sources: Sequence[Part], *which: Any) -> Slab:
    values = function(*(source.read(*which).converted() for source in sources))
    return Slab(np.asarray(values, np.float64), np.ones(len(values)))


def shifted(field: Field, offset: float) -> Field:
    """With a constant added."""
    return derived([field], partial(_shifted, offset), keeps_levels=True)


def _shifted(offset: float, sources: Sequence[Part], *which: Any) -> Slab:
    slab = sources[0].read(*which)
    return slab._replace(offset=slab.offset + offset)


def by_plane(
    fields: Sequence[Field], function: Callable[[ReadLevel], Any], levels: Sequence[int] = (0,)
) -> Field:
    """A field with no levels. `function` gives one step's plane, reading any of `levels`."""
    if fields[0].parts[0].points is not None:
        raise StrandlineError("it needs all places on one time axis, but these are stations.")
    for field in fields:
        expect_levels(field, levels)
    compute = partial(_planes, function, fields[0].depths is not None)
    return cached(derived(fields, compute, keeps_levels=False), is_derived=True)


def _planes(
    function: Callable[[ReadLevel], Any], has_levels: bool, sources: Sequence[Part],
    steps: Ints, levels: Ints | None, points: Ints | None, member: int,
) -> Slab:  # fmt: skip
    def read_level(step: Ints, level: int) -> tuple[NDArray[Any], ...]:
        chosen = np.array([level]) if has_levels else None
        return tuple(in_unit(source.read, step, chosen, member)[0] for source in sources)

    axis, planes = sources[0].time, []
    span = expiry_of(axis, steps[0]) - 1, expiry_of(axis, steps[-1])
    with nullcontext() if ChunkCache.current() else ChunkCache(*span, _OWN_CACHE).in_use() as own:
        for step in steps[:, None]:
            plane = function(partial(read_level, step))
            planes.append(plane if points is None else plane[points])
            if own:
                own.advance_to(expiry_of(axis, step[0]))
    values = planes[0][None] if len(planes) == 1 else np.stack(planes)
    return Slab(values[:, None], np.ones(len(steps)))


def in_unit(read: Reader, steps: Ints, level: Ints | None, member: int) -> NDArray[Any]:
    """One level's values [step, point] in the variable's unit. They must not be changed."""
    slab = read(steps, level, None, member)
    is_plain = slab.offset == 0 and (slab.scale == 1).all()
    return (slab.values if is_plain else slab.converted())[:, 0]


def require_grid(field: Field) -> Grid:
    if not isinstance(field.space, Grid):
        raise StrandlineError("it needs rows and columns of latitude and longitude.")
    return field.space


def require_surface(field: Field) -> None:
    if field.depths is not None and not field.local_depths and field.depths[0] > SURFACE_REACH:
        raise StrandlineError(f"its top level is at {field.depths[0]:g} m.")

"""Variables that follow from others, as sources for a forecast and as fields for a simulation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from strandline.catalog.calendars import Ints, relabel
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats, Grid
from strandline.catalog.variable import SURFACE_REACH, Variable
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.forecast.conventions import Conventions
from strandline.evaluator.forecast.planning import (
    ANOMALY,
    GEOSTROPHIC,
    INPUTS,
    MIXED_LAYER,
    TRAJECTORY,
    is_derived,
)
from strandline.evaluator.forecast.shelf import Shelf, Values, expiry_of
from strandline.evaluator.forecast.sources import Source, Stored
from strandline.evaluator.ocean.geostrophy import geostrophic_current
from strandline.evaluator.ocean.mixed_layer import mixed_layer_depth

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset

VARIABLES = {
    variable.id: variable
    for variable in (
        Variable(MIXED_LAYER, "Mixed layer depth", "m"),
        Variable(GEOSTROPHIC[0], "Geostrophic eastward velocity", "m s-1"),
        Variable(GEOSTROPHIC[1], "Geostrophic northward velocity", "m s-1"),
        Variable(ANOMALY, "Sea level anomaly", "m"),
        Variable(TRAJECTORY, "Trajectory", "km"),
    )
}
_READER_MEMORY = 2**29


@dataclass(frozen=True, eq=False)
class Derived:
    """A plane computed from inputs that share their places and times, once for all who use it."""

    variable: Variable
    inputs: tuple[Source, ...]
    conventions: Conventions
    levels: tuple[int, ...] = (0,)  # of the inputs
    datum: Floats | None = None  # the height at which the anomaly is 0
    details: Mapping[str, str] | None = None

    @cached_property
    def field(self) -> Field:
        first = self.inputs[0].field
        origin = {f"derived in {first.dataset}": " and ".join(INPUTS[self.variable.id])}
        details = {**first.details, **origin, **(self.details or {})}
        return replace(
            first, variable=self.variable, depths=None, depth_bounds=None, details=details
        )

    def need(self, levels: Iterable[int]) -> None:
        for source in self.inputs:
            source.need(self.levels)

    def stamps(self, part: Part, steps: range) -> list[str | None]:
        return [s for source, own in self.beside(part) for s in source.stamps(own, steps)]

    def beside(self, part: Part) -> list[tuple[Source, Part]]:
        """Each input with its own part that answers to this one."""
        number = self.field.parts.index(part)
        return [(source, source.field.parts[number]) for source in self.inputs]

    def read(self, shelf: Shelf, part: Part, steps: range, level: int) -> Values:
        size = 8 * self.field.space.size
        planes = [
            shelf.derived.get((self, part, step), size, partial(self._make, shelf, part, step))
            for step in steps
        ]
        return planes[0][None] if len(planes) == 1 else np.stack(planes)

    def planes(self, shelf: Shelf, part: Part, step: int, level: int) -> tuple[Values, ...]:
        """The inputs at one of `levels`."""
        steps, own_level = range(step, step + 1), self.levels[level]
        return tuple(s.read(shelf, own, steps, own_level)[0] for s, own in self.beside(part))

    def _make(self, shelf: Shelf, part: Part, step: int) -> tuple[Values, int]:
        planes, first = partial(self.planes, shelf, part, step), self.inputs[0].field
        rules = self.conventions
        if self.variable.id == MIXED_LAYER:
            assert first.depths is not None
            depths = first.depths[list(self.levels)]
            plane = mixed_layer_depth(
                planes, depths, first.space, rules.density, rules.density_threshold
            )
        elif self.variable.id == ANOMALY:
            plane = planes(0)[0] - self.datum
        else:
            assert isinstance(first.space, Grid)
            north = self.variable.id == GEOSTROPHIC[1]
            plane = geostrophic_current(
                planes(0)[0], first.space, northward=north, equator_band=rules.equator_band
            )
        return plane, expiry_of(part.time, step)


def derive(
    variable: str, streams_of: Callable[[str], Sequence[Source]], options: Options
) -> list[Derived]:
    """The variable in each stream that has all its inputs."""
    described, conventions = VARIABLES[variable], Conventions.parse(options.conventions)
    firsts, *others = (streams_of(name) for name in INPUTS[variable])
    dataset, names = firsts[0].field.dataset, " and ".join(INPUTS[variable])
    if options.units.get(variable, described.unit) != described.unit:
        raise StrandlineError(f"{variable} is derived in {described.unit}. Leave out its --unit.")
    groups: list[tuple[Source, ...]] = [(first,) for first in firsts]
    for streams in others:
        groups = [(*g, s) for g in groups for s in streams if _alike(g[0].field, s.field)]
    if not groups:
        raise StrandlineError(
            f"{variable} needs {names} at the same times, places and depths, but in {dataset} "
            "they differ. Ingest files that hold both."
        )
    return [
        Derived(described, group, conventions, _levels(variable, group[0].field, conventions))
        for group in groups
    ]


def _alike(a: Field, b: Field) -> bool:
    def facts(field: Field) -> list[object]:
        times = [time for part in field.parts for time in (part.time.start, part.time.end)]
        return [len(times), field.space.lat, field.space.lon, field.depths, *times]

    return all(np.array_equal(x, y) for x, y in zip(facts(a), facts(b), strict=False))  # type: ignore[arg-type]


def _levels(variable: str, field: Field, conventions: Conventions) -> tuple[int, ...]:
    cannot = f"{variable} cannot be derived from {field.dataset}"
    if variable not in (MIXED_LAYER, ANOMALY) and not isinstance(field.space, Grid):
        raise StrandlineError(f"{cannot}: it needs rows and columns of latitude and longitude.")
    if field.depths is not None and field.depths[0] > SURFACE_REACH:
        raise StrandlineError(f"{cannot}: its top level is at {field.depths[0]:g} m.")
    if variable != MIXED_LAYER:
        return (0,)
    limit = conventions.mixed_layer_limit or np.inf
    count = 0 if field.depths is None else np.count_nonzero(field.depths <= limit)
    if count < 2:
        raise StrandlineError(f"{cannot}: it needs temperature and salinity on two levels or more.")
    return tuple(range(count))


def fields_of(dataset: Dataset, variable: str, options: Options) -> list[Field]:
    """A dataset's streams of a variable: its own if it has them, or else derived ones."""
    if not is_derived(dataset.variables, variable, Conventions.parse(options.conventions)):
        return dataset.fields(variable, options.units.get(variable))
    fields = []
    for source in derive(variable, lambda name: list(map(Stored, dataset.fields(name))), options):
        source.need([0])
        parts = (replace(part, read=_Reader(source, part)) for part in source.field.parts)
        fields.append(replace(source.field, parts=tuple(parts)))
    return fields


@dataclass(frozen=True, eq=False)
class _Reader:
    source: Derived
    part: Part

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        axis, planes = self.part.time, []
        span = relabel([axis.start[steps[0]], axis.end[steps[-1]]], axis.calendar, "standard")
        shelf = Shelf(int(span[0]), int(span[1]), _READER_MEMORY, member)
        for step in steps:
            plane = self.source.read(shelf, self.part, range(step, step + 1), 0)
            planes.append(plane if points is None else plane[:, points])
            shelf.forget(expiry_of(axis, step))
        return Slab(np.stack(planes), np.ones(len(steps)))

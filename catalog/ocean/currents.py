"""Read a current at the centres of cells, turned east or north."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Part, Reader, Slab
from strandline.catalog.ocean.land import LandMask
from strandline.catalog.ocean.staggering import Plane
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.digest import digest


@dataclass(frozen=True, eq=False)
class AtTimes:
    """Another variable's part, read by the steps of this one. A step that it lacks is blank."""

    part: Part
    steps: Ints  # its own for each, or -1

    @classmethod
    def of(cls, parts: Sequence[Part], time: TimeAxis, issued: int | None) -> "AtTimes":
        part = next((part for part in parts if part.issued == issued), parts[0])
        own = np.searchsorted(part.time.start, time.start).clip(max=len(part.time) - 1)
        is_same = (part.time.start[own] == time.start) & (part.time.end[own] == time.end)
        return cls(part, np.where(is_same & (part.issued == issued), own, -1))

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        own = self.steps[steps]
        if (own >= 0).all():
            return self.part.read(own, levels, points, member)
        held, place = np.unique(own.clip(min=0), return_inverse=True)
        values = self.part.read(held, levels, points, member).converted()[place]
        values[own < 0] = np.nan
        return Slab(values, np.ones(own.size))

    def stamp(self, steps: Ints) -> str:
        own = self.steps[steps]
        return digest(self.part.stamp and self.part.stamp(own[own >= 0]), own.tolist())


@dataclass(frozen=True, eq=False)
class Component:
    """The current along one of the grid's axes."""

    read: Reader
    stamp: Callable[[Ints], str]
    plane: Plane
    offset: Sequence[float]  # from the centre with the same indexes, in rows and columns
    share: Floats  # [point]: the cosine or sine by which it counts


@dataclass(frozen=True, eq=False)
class TurnedCurrent:
    """Each component is the mean of a cell's two faces. No water crosses a face towards land."""

    components: Sequence[Component]
    centres: Plane
    level_order: Ints
    mask: LandMask | None
    is_periodic: bool
    fingerprint: str

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        chosen = np.arange(np.prod(self.centres.sizes)) if points is None else np.asarray(points)
        at = self.centres.in_file(chosen)
        in_file = self.level_order if levels is None else self.level_order[levels]
        total: Any = 0
        for component in self.components:
            if any(component.offset):
                values = self._between_faces(component, at, in_file, steps, levels, member)
            else:
                values = _converted(component.read(steps, levels, points, member))
            values *= component.share[chosen]
            total += values
        if self.mask:
            np.copyto(total, np.nan, where=~self.mask.is_wet(in_file, *at))
        return Slab(total, np.ones(len(steps)))

    def stamp(self, steps: Ints) -> str:
        return digest(self.fingerprint, [component.stamp(steps) for component in self.components])

    def _between_faces(
        self, component: Component, at: tuple[Ints, ...], in_file: Ints,
        steps: Ints, levels: Ints | None, member: int,
    ) -> NDArray[Any]:  # fmt: skip
        axis = int(component.offset[1] % 1 != 0)
        faces, neighbours = [], []
        for side in (-1, 1):
            towards = np.eye(2)[axis] * side
            face = self._moved(at, towards / 2 - component.offset, component.plane)
            faces.append(component.plane.points_at(*face))
            neighbours.append(self._moved(at, towards, self.centres))
        # At the edge of the domain a cell has one face, which then stands for both.
        for side in (0, 1):
            is_edge = faces[side] < 0
            faces[side] = np.where(is_edge, faces[1 - side], faces[side])
            neighbours[side] = np.where(is_edge, neighbours[1 - side], neighbours[side])
        is_needed = np.zeros(np.prod(component.plane.sizes) + 1, bool)
        is_needed[faces[0]] = is_needed[faces[1]] = True
        needed, place = np.flatnonzero(is_needed[:-1]), is_needed.cumsum() - 1
        is_all = needed.size in (0, is_needed.size - 1)
        stored = _converted(component.read(steps, levels, None if is_all else needed, member))
        one, other = (stored.take(place[face], axis=2, mode="clip") for face in faces)
        if self.mask:
            for values, beyond in zip((one, other), neighbours, strict=True):
                within = (i.clip(0, n - 1) for i, n in zip(beyond, self.centres.shape, strict=True))
                np.copyto(values, 0, where=~self.mask.is_wet(in_file, *within))
        else:  # the blank face of a cell that has water is its coast
            has_one, has_other = ~np.isnan(one), ~np.isnan(other)
            one[has_other & ~has_one] = other[has_one & ~has_other] = 0
        one += other
        one *= np.where(faces[0] < 0, np.nan, 0.5)
        return one

    def _moved(self, at: tuple[Ints, ...], by: Floats, plane: Plane) -> Ints:
        moved = np.stack(at) + np.rint(by).astype(np.int64)[:, None]
        if self.is_periodic:
            period, columns = self.centres.shape[1], moved[1]
            is_outside = plane.points_at(moved[0].clip(0, plane.shape[0] - 1), columns) < 0
            moved[1] = np.where(is_outside, columns % period, columns)
        return moved


def _converted(slab: Slab) -> NDArray[Any]:
    """A copy in the variable's unit, as precise as the file's own numbers."""
    values = slab.values * slab.scale.astype(slab.values.dtype)[:, None, None]
    values += slab.offset
    return values

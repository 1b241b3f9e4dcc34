"""Variables that a file gives in other terms than is scored, which differ by each place's area."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.field import Field, Part, Reader, Slab
from strandline.catalog.space import Floats, Grid, Stations
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError


def per_cell_area(field: Field) -> Field:
    """A flooded, burned or cropped area as a share of its cell, which can move to another grid."""
    space, name = field.space, field.variable.id
    if isinstance(space, Stations):
        raise StrandlineError(f"{name} is a share of a cell, so an area at stations cannot be it.")
    areas = space.cell_area
    if areas is None and isinstance(space, Grid):
        areas = space.areas_within_bounds(np.arange(space.size))
    if areas is None:
        raise StrandlineError(
            f"an area is {name} only as a share of its cell. Add a file of the cells' areas."
        )
    return _divided(field, np.where(areas > 0, areas, np.nan))


def over_catchment(field: Field) -> Field:
    """Streamflow in m3 s-1, from a depth of water over each gauge's catchment."""
    space = field.space
    km2 = space.attributes.get("drainage_area") if isinstance(space, Stations) else None
    if km2 is None or km2.dtype.kind != "f" or np.isnan(km2).any():
        raise StrandlineError(
            "streamflow is given as a depth, so it needs the drainage area of every gauge. Give "
            "--stations a list with the column `area`, in km2."
        )
    return _divided(field, 1 / (km2 * 1e6))


def _divided(field: Field, areas: Floats) -> Field:
    def divided(part: Part) -> Part:
        # A part may hold only some of the stations, as where each gauge has a file.
        reader = _PerArea(part.read, part.stamp, areas[... if part.points is None else part.points])
        return replace(part, read=reader, stamp=reader.stamp if part.stamp else None)

    return replace(field, parts=tuple(map(divided, field.parts)))


@dataclass(frozen=True, eq=False)
class _PerArea:
    read: Reader
    stamp_of_values: Callable[[Ints], str] | None
    areas: Floats

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        slab = self.read(steps, levels, points, member)
        return slab._replace(values=slab.values / self.areas[... if points is None else points])

    def stamp(self, steps: Ints) -> str:
        assert self.stamp_of_values
        return digest(self.stamp_of_values(steps), self.areas.tobytes())

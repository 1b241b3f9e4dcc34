"""Keep each station to the years that its station list gives it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_of
from strandline.catalog.field import Field, Part, Reader, Slab
from strandline.catalog.space import Floats, Stations
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError

FIRST_YEARS = ("ref_syear", "sim_syear", "syear", "use_syear")
LAST_YEARS = ("ref_eyear", "sim_eyear", "eyear", "use_eyear")


def within_listed_years(field: Field, utc_offset: float | None) -> Field:
    space = field.space
    if not isinstance(space, Stations):
        return field
    first, last = _column(space, FIRST_YEARS), _column(space, LAST_YEARS)
    offsets = np.nan_to_num(_column(space, ("utc_offset",)))

    def kept(part: Part) -> Part:
        time, own = part.time, np.arange(space.size) if part.points is None else part.points
        hours = offsets[own[0]] if utc_offset is None else utc_offset  # a part keeps one clock
        middles = (time.start + time.end) // 2 + round(hours * 3600) * (0 < time.step < DAY)
        years = 1970 + month_of(time.calendar, middles) // 12
        is_cut = (years[0] < first[own]).any() or (years[-1] > last[own]).any()
        if not is_cut or time.kind in ("climatology", "constant"):
            return part
        within = _Within(part.read, part.stamp, years, first[own], last[own])
        return replace(part, read=within, stamp=within.stamp if part.stamp else None)

    return replace(field, parts=tuple(map(kept, field.parts)))


def _column(stations: Stations, names: tuple[str, ...]) -> Floats:
    for name in filter(stations.attributes.__contains__, names):
        if stations.attributes[name].dtype.kind != "f":
            raise StrandlineError(f"The station list's {name} holds text. Give numbers there.")
        return stations.attributes[name]
    return np.full(stations.size, np.nan)


@dataclass(frozen=True, eq=False)
class _Within:
    read: Reader
    whole_stamp: Callable[[Ints], str] | None
    years: Ints
    first: Floats
    last: Floats

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        slab, chosen = self.read(steps, levels, points, member), ... if points is None else points
        years = self.years[steps, None, None]
        is_outside = (years < self.first[chosen]) | (years > self.last[chosen])
        return slab._replace(values=np.where(is_outside, np.nan, slab.values))

    def stamp(self, steps: Ints) -> str:
        whole = self.whole_stamp and self.whole_stamp(steps)
        return digest(whole, self.first.tobytes(), self.last.tobytes())

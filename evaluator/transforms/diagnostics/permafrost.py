"""Permafrost and its active layer, year by year, from the soil's temperature.

Permafrost lies where a layer above 3.5 m stays below 0 °C for two calendar years, as in Slater and
Lawrence (2013). The active layer reaches down to the top of the first such layer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_of, month_start
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.layers import bounds_of_levels
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.catalog.variable import ZERO_CELSIUS
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.chunk_cache import uncached

DEEPEST = 3.5  # metres


@dataclass(frozen=True, eq=False)
class _FrozenGround:
    source: Part
    year_of_step: Ints
    years: Ints  # that it gives
    tops: Floats  # of the levels that count
    is_extent: bool

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        found = []
        kept: dict[int, Floats] = {}
        for year in self.years[steps].tolist():
            kept = {
                own: kept[own] if own in kept else self._warmest(own, points, member)
                for own in (year, year + 1)
            }
            warmest = np.maximum(*kept.values())
            frozen = warmest < ZERO_CELSIUS
            if self.is_extent:
                found.append(np.where(np.isnan(warmest[0]), np.nan, frozen.any(axis=0)))
            else:
                first = (kept[year] < ZERO_CELSIUS).argmax(axis=0)
                found.append(np.where(frozen.any(axis=0), self.tops[first], np.nan))
        return Slab(np.array(found)[:, None], np.ones(len(steps)))

    def _warmest(self, year: int, points: Ints | None, member: int) -> Floats:
        """[level, point]; NaN where a step is missing."""
        levels, warmest = np.arange(self.tops.size), np.array(-np.inf)
        with uncached():
            for step in np.flatnonzero(self.year_of_step == year)[:, None]:
                values = self.source.read(step, levels, points, member).converted()[0]
                warmest = np.maximum(warmest, values)
        return warmest


def _frozen_ground(is_extent: bool, fields: Sequence[Field], context: Context) -> Field:
    (field,) = fields
    if field.depths is None or field.depths.size < 2 or field.is_forecast:
        raise StrandlineError("it needs a simulation of the soil's temperature at several depths.")
    tops = bounds_of_levels(field)[:, 0].clip(min=0)
    parts = tuple(_yearly(part, tops[tops < DEEPEST], is_extent) for part in field.parts)
    return replace(field, parts=parts, depths=None, depth_bounds=None, valid_range=None)


def _yearly(part: Part, tops: Floats, is_extent: bool) -> Part:
    axis, calendar = part.time, part.time.calendar
    months = np.asarray(month_of(calendar, (axis.start + axis.end) // 2))
    years, counts = np.unique(np.unique(months) // 12, return_counts=True)
    whole = years[counts == 12]
    years = whole[np.isin(whole + 1, whole)]
    if not years.size or axis.step > 31 * DAY:
        raise StrandlineError("it needs every month of two calendar years in a row.")
    start, end = (month_start(calendar, 12 * (years + n)) for n in (0, 1))
    time = TimeAxis(start, end, calendar)
    reader = _FrozenGround(part, months // 12, years, tops, is_extent)
    return Part(time, reader, np.zeros(years.size, np.int64), part.points)


# fmt: off
TRANSFORMS = (
    Transform("permafrost_extent", "Permafrost extent", "1", ("soil_temperature",),
              function=partial(_frozen_ground, True), on_request=True),
    Transform("active_layer_thickness", "Active layer thickness", "m", ("soil_temperature",),
              function=partial(_frozen_ground, False), on_request=True),
)
# fmt: on

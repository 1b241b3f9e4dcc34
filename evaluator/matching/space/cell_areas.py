"""Move an area within each cell, such as hectares of a crop, as its share of the cell."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Mesh
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space.geometry import areas
from strandline.evaluator.matching.space.maps import Compact, SpaceMap, Values


@dataclass(frozen=True, eq=False, kw_only=True)
class AreaMap(SpaceMap):
    source_areas: Floats
    target_areas: Floats

    @classmethod
    def of(cls, shares: SpaceMap, source: Grid | Mesh, target: Grid | Mesh) -> AreaMap:
        """From the map that would move a share of the cell."""
        before, after = (areas(space, np.arange(space.size)) for space in (source, target))
        if before is None or after is None:
            raise StrandlineError(
                "An area moves to other cells only as a share of its own. "
                "Add a file of the cells' areas."
            )
        before = np.where(before > 0, before, np.nan)
        own = {declared.name: getattr(shares, declared.name) for declared in fields(shares)}
        return cls(**own, source_areas=before, target_areas=after)

    def reading(self, points: Ints) -> AreaMap:
        sources = np.searchsorted(points, self.sources)
        return replace(self, sources=sources, source_areas=self.source_areas[points])

    def compact(self, values: Values, filled: Floats | None = None) -> Compact:
        points, columns, shares = super().compact(values / self.source_areas, filled)
        shares = shares[:, columns] if columns.size else shares
        return Compact(points, columns[:0], shares * self.target_areas[points])

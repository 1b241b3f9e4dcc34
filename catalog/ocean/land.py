"""Blank what a model stores over land and below the sea floor."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.entries.packing import ArrayPool
from strandline.catalog.ocean.records import Wet
from strandline.catalog.registry.arithmetic import spread
from strandline.common.digest import digest


@dataclass(frozen=True, eq=False)
class LandMask:
    """A `Wet` with its array at hand."""

    dims: Sequence[str]
    levels: NDArray[np.int16]
    level_dim: str | None
    stamp: str

    @classmethod
    def of(cls, wet: Wet, pool: ArrayPool) -> "LandMask":
        return cls(wet.dims, pool.unpack(wet.levels), wet.level_dim, digest(asdict(wet)))

    def is_wet(self, levels: Ints, *indexes: Ints) -> NDArray[np.bool_]:
        """[level, point], by the file's indexes. One row stands for all where they are alike."""
        first, stop = (bound[indexes] for bound in self.levels)
        level = levels[:, None] if self.level_dim else np.zeros((1, 1), np.int16)
        return (level >= first) & (level < stop)

    def blank(
        self, values: NDArray[Any], dims: Sequence[str], selection: Mapping[str, slice | Ints]
    ) -> None:
        """In place, in the `selection` of a variable that lies along `dims`."""
        if not set(self.dims) <= set(dims):
            return
        bounds = self.levels
        for axis, dim in enumerate(self.dims, start=1):
            bounds = bounds[(slice(None),) * axis + (selection.get(dim, slice(None)),)]
        first, stop = (spread(bound, self.dims, dims) for bound in bounds)
        level: Any = 0
        if self.level_dim and self.level_dim in dims:
            chosen = selection.get(
                self.level_dim, slice(0, values.shape[dims.index(self.level_dim)])
            )
            level = spread(np.r_[chosen].astype(np.int16), [self.level_dim], dims)
        np.copyto(values, np.nan, where=(level < first) | (level >= stop))

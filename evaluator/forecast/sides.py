"""A source on the places and steps of a comparison."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from strandline.evaluator.forecast.lead_days import on_bins
from strandline.evaluator.forecast.shelf import Shelf, Values
from strandline.evaluator.forecast.sources import ONE_LEVEL, Source, Stored
from strandline.evaluator.layers import Blend
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.time.steps import Bins

_MOST_VALUES = 2_000_000  # of one side, measured at a time


@dataclass(frozen=True, eq=False)
class Side:
    source: Source
    onto_places: SpaceMap | None
    bins: Bins
    coverage: float

    @property
    def batch(self) -> int:
        """How many bins to read at a time."""
        field = self.source.field
        return max(_MOST_VALUES // (field.space.size * field.members), 1)

    @cached_property
    def _terms(self) -> list["Side"]:
        """The numerator and the denominator of a ratio of means."""
        whole = self.source
        if not (isinstance(whole, Stored) and whole.field.ratio_of):
            return []
        return [replace(self, source=Stored(term, whole.levels)) for term in whole.field.ratio_of]

    def values(self, shelf: Shelf, start: int, rows: range, blend: Blend | None) -> Values:
        """[bin, place] for the forecast that starts at `start`."""
        if self._terms:
            top, bottom = (term.values(shelf, start, rows, blend) for term in self._terms)
            return top / np.where(bottom == 0, np.nan, bottom)
        blend = blend or ONE_LEVEL
        values = on_bins(self.source, shelf, start, self.bins, rows, blend, self.coverage)
        return self.onto_places.apply(values) if self.onto_places else values

"""What the comparisons of one evaluation share: sources, masks, weights and regridding."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from strandline.catalog.field import Field, Observations
from strandline.catalog.space import Floats, Space, Stations
from strandline.common.errors import StrandlineError
from strandline.config.options import Options, Resources
from strandline.evaluator.forecast.conventions import Conventions
from strandline.evaluator.forecast.grids import paired_cells, space_key, viewed
from strandline.evaluator.forecast.planning import ANOMALY, HEIGHT, is_derived
from strandline.evaluator.forecast.sources import Source, Stored
from strandline.evaluator.forecast.statics import Mask, topography_on
from strandline.evaluator.matching.places import Places, map_onto, places_in
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.space.geometry import positions, same_points
from strandline.evaluator.ocean.derived import derive
from strandline.evaluator.place_columns import place_weights

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset

T = TypeVar("T")

OBSERVATIONS_SHARE = 0.1  # of the memory budget


class Inputs:
    """Equal things keep one identity here, which is how a shelf knows to read them once."""

    def __init__(self, options: Options, resources: Resources) -> None:
        self.options, self._resources = options, resources
        self.conventions = Conventions.parse(options.conventions)
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def stored(self, dataset: Dataset, variable: str, unit: str | None = None) -> list[Source]:
        def streams() -> list[Source]:
            return [Stored(viewed(f, self.options)) for f in dataset.fields(variable, unit)]

        return self.once((id(dataset), variable, unit), streams)

    def observations(self, dataset: Dataset, variable: str, unit: str | None) -> Observations:
        memory = int(self._resources.memory * OBSERVATIONS_SHARE)
        return dataset.observations(variable, unit, memory)

    def streams(
        self, dataset: Dataset, variable: str, statics: Mapping[str, Dataset], unit: str | None
    ) -> list[Source]:
        """The dataset's own streams of a variable, or else derived ones."""
        if not is_derived(dataset.variables, variable, self.conventions):
            own = self.stored(dataset, variable, self.options.units.get(variable))
            same = unit in (None, own[0].field.variable.unit)
            return own if same else self.stored(dataset, variable, unit)
        key = (id(dataset), variable, "derived")
        return self.once(key, partial(self._derived, dataset, variable, statics))

    def _derived(
        self, dataset: Dataset, variable: str, statics: Mapping[str, Dataset]
    ) -> list[Source]:
        sources = derive(variable, partial(self.stored, dataset), self.options)
        if variable != ANOMALY:
            return list(sources)
        if "topography" not in statics:
            raise StrandlineError(
                f"{dataset.entry.label} has {HEIGHT}, which cannot be compared with an anomaly "
                "without a datum. Ingest a mean dynamic topography with `strandline ingest mdt "
                "PATH --role static`, and name it with --convention topography=mdt."
            )
        topography, offset = statics["topography"], self.conventions.datum_offset
        details = {"topography": topography.entry.label, "datum_offset": f"{offset:g}"}
        return [
            replace(s, datum=topography_on(topography, s.field.space) - offset, details=details)
            for s in sources
        ]

    def climatology(self, source: Source) -> Field | None:
        """None for a derived variable, which has no record to average."""
        if not isinstance(source, Stored):
            return None
        from strandline.evaluator.baselines.climatology import climatology
        from strandline.evaluator.baselines.memo import Memo

        return climatology(source.field, self.once("memo", partial(Memo, self._resources)))

    def mask(self, dataset: Dataset) -> Mask:
        return self.once((id(dataset), "mask"), partial(Mask.read, dataset))

    def weights(self, space: Space) -> Floats:
        """Of each point; 0 outside the region."""
        return self.once((space_key(space), "weights"), partial(self._weights, space))

    def _weights(self, space: Space) -> Floats:
        rule = self.options.weights
        if rule == "mass":
            raise StrandlineError("A forecast has no mass weights. Use --weights area or none.")
        cosine = rule == "area" and self.conventions.cell_weights == "cosine"
        if cosine and not isinstance(space, Stations):
            weight = np.cos(np.radians(positions(space)[0]))
        else:
            weight = place_weights(space, np.arange(space.size), rule)
        inside = places_in(space, self.options).inside
        return weight if inside is None else weight * inside

    def regridding(self, field: Field, target: Space) -> SpaceMap | None:
        """None where the field is already there."""
        if same_points(field.space, target):
            return None
        return self.once(
            (space_key(field.space), space_key(target), field.variable.aggregation),
            lambda: (
                paired_cells(field.space, target) or map_onto(field, Places(target), self.options)
            ),
        )

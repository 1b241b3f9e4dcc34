"""Bring a forecast and its reference onto common places and steps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Grid, Space, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.forecast.grids import paired_cells
from strandline.evaluator.forecast.inputs import Inputs
from strandline.evaluator.forecast.lead_days import shared_bins
from strandline.evaluator.forecast.shelf import Values
from strandline.evaluator.forecast.sides import Side
from strandline.evaluator.forecast.sources import Source, Stored
from strandline.evaluator.matching.places import Places, choose_space, map_onto, places_in
from strandline.evaluator.matching.space.geometry import same_points
from strandline.evaluator.matching.time.steps import named_step, step_length


class Placed(NamedTuple):
    places: Places
    sides: list[Side]  # in the order of the sources


def place(
    sources: Sequence[Source], peers: Sequence[Source], area: Field | None, inputs: Inputs
) -> Placed:
    """The reference comes first."""
    options, space = inputs.options, _common_space(sources[0], peers, inputs)
    is_stations = isinstance(space, Stations)
    places = places_in(space, options) if is_stations else Places(space)
    maps = [
        map_onto(s.field, places, options, area)
        if is_stations
        else inputs.regridding(s.field, space)
        for s in sources
    ]
    reached = inputs.weights(space) > 0
    for mapping in filter(None, maps):
        reached &= np.bincount(mapping.targets, minlength=space.size) > 0
    if not reached.any():
        names = " and ".join(source.field.dataset for source in sources)
        raise StrandlineError(
            f"No place is shared by {names}. Check --region, and their positions with "
            "`strandline show`."
        )
    sources = [_without_idle_stations(sources[0], places, reached, options.step), *sources[1:]]
    bins = shared_bins([source.field for source in sources], options)
    pairs = zip(sources, maps, strict=True)
    return Placed(places, [Side(*pair, bins, options.min_coverage) for pair in pairs])


def _without_idle_stations(reference: Source, places: Places, reached: Values, step: str) -> Source:
    """A station that is not scored has no say in the step, and none is refined."""
    field, kept, length = reference.field, [], named_step(step).length
    if not isinstance(reference, Stored) or field.parts[0].points is None:
        return reference
    for part in field.parts:
        assert part.points is not None
        if 0 < length < step_length(part.time):
            reason = f"{field.dataset} has steps longer than the common step, {step}"
            places.leave_out(part.points, reason)
        elif reached[part.points].any():
            kept.append(part)
    if len(kept) in (0, len(field.parts)):
        return reference
    return replace(reference, field=replace(field, parts=tuple(kept)))


def _common_space(reference: Source, models: Sequence[Source], inputs: Inputs) -> Space:
    """A reference that holds the model's own cells, and maybe more, needs no regridding."""
    fields = [source.field for source in (reference, *models)]
    own, others = fields[1].space, [field.space for field in fields if field is not fields[1]]
    if inputs.options.grid == "coarser" and isinstance(own, Grid):
        larger = [space for space in others if not same_points(space, own)]
        if larger and all(paired_cells(space, own) for space in larger):
            return own
    return choose_space(fields, inputs.options)

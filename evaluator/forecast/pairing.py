"""Choose how a model meets a reference for one variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from strandline.catalog.calendars import format_time
from strandline.catalog.field import Field, Observations
from strandline.catalog.fields.uncertainty import bounds_of
from strandline.common.errors import StrandlineError
from strandline.evaluator.forecast.comparability import changed_rules, other_inputs
from strandline.evaluator.forecast.comparison import Comparison
from strandline.evaluator.forecast.depth_bins import Selection, bins_of
from strandline.evaluator.forecast.gridded import Gridded
from strandline.evaluator.forecast.grids import field_key, viewed
from strandline.evaluator.forecast.inputs import Inputs
from strandline.evaluator.forecast.lead_days import at_common_times
from strandline.evaluator.forecast.ledger import Ledger
from strandline.evaluator.forecast.observed import Class4, Sampled
from strandline.evaluator.forecast.planning import (
    DRAINAGE_AREA,
    HEIGHT,
    INPUTS,
    TRAJECTORY,
)
from strandline.evaluator.forecast.sources import Source
from strandline.evaluator.forecast.trajectories import Trajectories, release
from strandline.evaluator.matching.time.steps import span
from strandline.evaluator.matching.time.streams import choose_streams
from strandline.evaluator.ocean.derived import Derived
from strandline.evaluator.regions import parse_region

if TYPE_CHECKING:
    import pyarrow as pa

    from strandline.catalog.dataset import Dataset


class Wanted(NamedTuple):
    reference: Dataset
    variable: str
    statics: Mapping[str, Dataset] = MappingProxyType({})  # by their use
    previous: Callable[[str], pa.Table] | None = None  # the tables of the run to be superseded


def ledger_for(models: Sequence[Dataset], one: Wanted, inputs: Inputs) -> Ledger:
    options, rules = inputs.options, inputs.conventions
    if one.reference.entry.kind == "observations":
        comparison = _against_observations(models, one, inputs)
    else:
        comparison = _against_fields(models, one, inputs)
    if not comparison.starts:
        records = " and ".join(map(_dates, (comparison.model, comparison.reference)))
        raise StrandlineError(f"No time is shared by {records}. Check them, and --period.")
    if isinstance(comparison.model, Field) and comparison.model.is_forecast:
        if rules.valid_times == "common" and not comparison.is_sequential:
            comparison.starts = at_common_times(comparison.starts)
        comparison.details["valid_times"] = "all" if comparison.is_sequential else rules.valid_times
    if comparison.asked:
        comparison.details |= comparison.asked.details()
        comparison.header |= comparison.asked.header(options)
    if "mask" in one.statics:
        comparison.details["mask"] = one.statics["mask"].entry.label
    if rules.published:
        reasons = other_inputs(comparison, one.reference, one.statics, rules)
        reasons += inputs.once("rules", partial(changed_rules, options))
        verdict = f"no: {'; '.join(reasons)}" if reasons else "yes"
        comparison.details[f"{rules.published['suite']}_comparable"] = verdict
    shared: list[Any] = [options.protocol(one.variable, {}), options.maps, options.metrics]
    for static in one.statics.values():
        shared += inputs.once((id(static), "stamps"), partial(_stamps, static))
    return Ledger(comparison, shared, None if models[1:] else one.previous)


def _stamps(static: Dataset) -> list[str | None]:
    fields = [static.fields(name)[0] for name in static.variables]
    parts = [part for field in fields for part in field.parts]
    stamps = [part.stamp(np.arange(len(part.time))) if part.stamp else None for part in parts]
    return [*stamps, *map(field_key, fields)]


def _dates(side: Field | Observations) -> str:
    if isinstance(side, Field):
        limits = span([part.time for part in side.parts], "standard")
    else:
        limits = side.start, side.end
    return f"{side.dataset} ({' to '.join(format_time('standard', time) for time in limits)})"


def _chosen(streams: Sequence[Sequence[Source]], step: str) -> list[Source]:
    source_of = {source.field: source for own in streams for source in own}
    fields = choose_streams([[source.field for source in own] for own in streams], step)
    return [source_of[field] for field in fields]


def _against_fields(models: Sequence[Dataset], one: Wanted, inputs: Inputs) -> Comparison:
    if any(model.entry.kind != "forecast" for model in models):
        raise StrandlineError(
            f"{one.reference.entry.label} is scored here by lead day, so every model must be a "
            "gridded forecast. A Class 4 file carries its own observations: leave out --against."
        )
    of_reference = inputs.streams(one.reference, one.variable, one.statics, None)
    unit = of_reference[0].field.variable.unit
    of_models = [inputs.streams(model, one.variable, one.statics, unit) for model in models]
    sources = _chosen([of_reference, *of_models], inputs.options.step)
    # A common sample is the same whichever of its models is being scored.
    order = sorted(range(len(models)), key=lambda number: models[number].entry.label)
    if one.variable != TRAJECTORY:
        peers, area = [sources[1 + k] for k in order], _drainage_area(models[-1], one)
        bounds = _bounds(one, unit, of_reference.index(sources[0]), inputs)
        return Gridded(sources, peers, one.statics.get("mask"), area, bounds, inputs)
    first = models[order[0]]
    surface = HEIGHT if HEIGHT in first.variables else INPUTS[TRAJECTORY][0]
    released = inputs.once("release", lambda: release(first.fields(surface)[0], inputs))
    return Trajectories(cast(list[Derived], sources), released, inputs)


def _bounds(one: Wanted, unit: str, stream: int, inputs: Inputs) -> list[Field]:
    named = inputs.options.uncertainty.get(one.variable)
    ends = bounds_of(one.reference, one.variable, unit, named)[stream] if named else ()
    return [viewed(end, inputs.options) for end in ends]


def _drainage_area(model: Dataset, one: Wanted) -> Field | None:
    owner = model if DRAINAGE_AREA in model.variables else one.statics.get(DRAINAGE_AREA)
    return owner.fields(DRAINAGE_AREA, "km2")[0] if owner else None


def _against_observations(models: Sequence[Dataset], one: Wanted, inputs: Inputs) -> Comparison:
    options, rules = inputs.options, inputs.conventions
    observed = inputs.observations(one.reference, one.variable, options.units.get(one.variable))
    offshore = None
    if "mask" in one.statics:
        mask = inputs.mask(one.statics["mask"])
        offshore = inputs.once((mask, "offshore"), partial(mask.offshore, rules.coastal_cell))
    bins = bins_of(rules.bins.get(one.variable, {}), options.depths)
    selection = Selection(bins, parse_region(options.region), offshore)
    if any(model.entry.kind == "observations" for model in models):
        carrier = models[-1].entry
        own = inputs.observations(models[-1], one.variable, observed.variable.unit)
        is_alone = not models[1:] and carrier.label != one.reference.entry.label
        if is_alone and own.read(0, 0).equivalent is None:  # no Class 4 file
            from strandline.catalog.observations.matching import matched

            return Class4(matched(own, observed), selection, inputs)
        if models[1:] or carrier.sources != one.reference.entry.sources:
            raise StrandlineError(
                f"{carrier.label} is compared only with the observations in its own files. "
                "Evaluate it alone, without --against."
            )
        if carrier.conventions != one.reference.entry.conventions:
            raise StrandlineError(
                f"{carrier.label} and {one.reference.entry.label} keep different observations. "
                "Ingest both with the same --set quality=LEVEL."
            )
        return Class4(own, selection, inputs)
    unit = observed.variable.unit
    streams = [inputs.streams(model, one.variable, one.statics, unit) for model in models]
    return Sampled([_chosen([own], "coarser")[0] for own in streams], observed, selection, inputs)

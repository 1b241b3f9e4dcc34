"""Bring the drivers of a variable's relationships onto the places and steps of its pairs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strandline.catalog.field import Field
from strandline.common.errors import StrandlineError
from strandline.config.relations import Relation
from strandline.evaluator.matching.alignment import Side
from strandline.evaluator.matching.beside import aligned_beside
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.tide_gauges import loses_its_mean
from strandline.evaluator.matching.time.streams import choose_streams
from strandline.evaluator.variables import can_give

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.plan import Request


def add_drivers(matcher: FixedPlaces, request: Request, inputs: Inputs) -> None:
    """Add both sides' drivers as auxiliary values, so that their gaps take no pair away."""
    for relation in map(Relation.parse, dict.fromkeys(inputs.options.relates)):
        if relation.variable != request.variable or matcher.is_forecast or request.sample:
            continue
        is_centred = loses_its_mean(request.variable, matcher.kind, inputs.options)
        if is_centred or matcher.reference.variable.aggregation == "anomaly":
            raise StrandlineError(
                f"{request.variable} is scored as an anomaly, so it has no mean to relate."
            )
        source = request.statics.get(relation.use, request.reference)
        if request.model.entry.role == "baseline":
            continue
        for dataset in (source, request.model):
            if not can_give(dataset.entry, relation.driver):
                hint = f" Name a reference that has, as {relation.driver}@REFERENCE."
                raise StrandlineError(
                    f"{dataset.label} has no {relation.driver} to relate {request.variable} to."
                    + (hint if dataset is source else "")
                )
        asked = request._replace(reference=source, variable=relation.driver)
        observed = inputs.streams(source, asked)
        modelled = inputs.streams(request.model, asked, observed[0].variable.unit)
        fields = choose_streams([observed, modelled], inputs.options)
        for side, field in zip(("reference", "model"), fields, strict=True):
            matcher.auxiliary[f"{relation.use} {side}"] = _aligned(field, matcher, inputs)
        matcher.drivers = {**matcher.drivers, relation.use: fields[0]}


def _aligned(field: Field, matcher: FixedPlaces, inputs: Inputs) -> Side:
    like = matcher.of_model
    is_dated = field.parts[0].time.kind in ("mean", "snapshot")
    if field.depths is not None or not (is_dated or like.steps.is_climatology):
        raise StrandlineError(
            f"As a driver, {field.variable.id} of {field.dataset} must have dates and no levels."
        )
    return aligned_beside(field, matcher.ground, inputs)

"""Bring a further variable onto the places and steps of a run, whose choice it has no part in."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from strandline.catalog.calendars import DAY, Ints, labels_of, month_start, relabel
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats, Stations
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.evaluator.formulas import MODEL, REFERENCE, Operand, stored_as, use_of
from strandline.evaluator.matching.alignment import PartMapping, Side
from strandline.evaluator.matching.part_times import in_local_days
from strandline.evaluator.matching.places import CommonPlaces
from strandline.evaluator.matching.sensors import at_sensors
from strandline.evaluator.matching.time.common_steps import too_coarse
from strandline.evaluator.matching.time.steps import Steps
from strandline.evaluator.transforms.readers import with_each_term
from strandline.evaluator.transforms.remapping import maps_of_parts
from strandline.evaluator.variables import can_give

if TYPE_CHECKING:
    from strandline.catalog.dataset import Dataset
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.matching.common_ground import CommonGround
    from strandline.evaluator.plan import Request


def owner_of(operand: Operand, side: Dataset, request: Request) -> Dataset:
    """The dataset from which one side of a run reads an operand."""
    if operand.owner == REFERENCE:
        return request.reference
    is_lent = operand.lender and side is request.reference
    if is_lent or operand.owner not in ("", MODEL):
        return request.statics[use_of(operand)]
    return side


def streams_of(
    dataset: Dataset, variable: str, request: Request, inputs: Inputs, unit: str | None = None
) -> list[Field]:
    """A dataset's streams of another variable than the one that is scored."""
    if dataset.kind == "observations":
        raise StrandlineError(
            f"{dataset.label} moves, so its {variable} has times and places of its own, and "
            "cannot be set beside another variable."
        )
    variable, same_flux_in = stored_as(variable, dataset.variables)
    if not can_give(dataset.entry, variable):
        raise StrandlineError(
            f"{dataset.label} has no {variable}, only {', '.join(dataset.variables)}."
        )
    return inputs.streams(dataset, request._replace(variable=variable), unit or same_flux_in)


def aligned_beside(
    field: Field, ground: CommonGround, inputs: Inputs, sensor_depths: Floats | None = None
) -> Side:
    """Align a further field on a run's places and steps.

    The field must have no levels, unless it is read at `sensor_depths`.

    A value that stands for more time than a step, as a monthly index or a map does, holds for
    each step within that time.
    """
    like, places = ground.of_reference, ground.places
    steps = like.steps
    if isinstance(places.space, Stations):  # a copy, so that no station is noted as left out
        places = CommonPlaces(places.space, places.inside)
    elif isinstance(field.space, Stations):
        raise StrandlineError(
            f"{field.dataset} has {field.variable.id} at stations, so it gives no value for the "
            "cells that are scored. Name a dataset on a grid."
        )
    onto = inputs.regridders.map_onto(field, places, None)
    if sensor_depths is not None and field.depths is not None:
        field, onto = at_sensors(field, onto, places, sensor_depths)
    if not steps.is_climatology:
        field = with_each_term(field, partial(_held, steps))
    mappings = [PartMapping(*one) for one in maps_of_parts(field, onto)]
    if not mappings or not onto.targets.size:
        raise StrandlineError(
            f"{field.variable.id} of {field.dataset} has none of the places and times that are "
            "scored."
        )
    mappings = _on_the_same_clock(field, mappings, ground)
    return Side.of(replace(like, field=field, mappings=tuple(mappings), is_observed=False))


def _on_the_same_clock(
    field: Field, mappings: list[PartMapping], ground: CommonGround
) -> list[PartMapping]:
    """A station's sides may have been moved to its own days, or onto the steps' phase."""
    like = ground.of_reference
    if not like.whole_steps:
        return mappings
    if not 0 < like.steps.step.length < DAY:
        others = [side.members[0] for side in ground.sides]
        sides = [*([*one.mappings] for one in others), mappings]
        return in_local_days(sides, [*(one.field for one in others), field])[-1]
    shifts = np.zeros(like.size, np.int64)
    for mapping in like.mappings:
        shifts[mapping.space_map.targets] = mapping.shift
    if not shifts.any():
        return mappings
    return [
        replace(one, space_map=one.space_map.rows(np.flatnonzero(own == shift)), shift=int(shift))
        for one in mappings
        for own in [shifts[one.space_map.targets]]
        for shift in np.unique(own)
    ]


def _held(steps: Steps, field: Field) -> Field:
    parts = (_held_part(part, steps) for part in field.parts)
    return replace(field, parts=tuple(part for part in parts if len(part.time)))


def _held_part(part: Part, steps: Steps) -> Part:
    axis = part.time
    is_undated = axis.kind in ("climatology", "constant")
    if not (is_undated or too_coarse(axis, steps)):
        return part
    middle = relabel((steps.start + steps.end) // 2, steps.calendar, axis.calendar)
    start, end = axis.start, axis.end
    if axis.kind == "snapshot":  # each speaks for half a step on either side
        start, end = start - axis.step // 2, end + axis.step // 2
    if is_undated:
        months, seconds = labels_of(axis.calendar, middle)
        first, following = (month_start(axis.calendar, months % 12 + more) for more in (0, 1))
        middle = np.minimum(first + seconds, following - 1)
    samples = (np.searchsorted(start, middle, side="right") - 1).clip(min=0)
    rows = np.flatnonzero((start[samples] <= middle) & (middle < end[samples]))
    time = TimeAxis(steps.start[rows], steps.end[rows], steps.calendar, steps.step.kind)
    return replace(
        part, time=time, read=partial(_read_held, part, samples[rows]),
        chunk_of_step=np.arange(rows.size), file_starts=None,
        stamp=part.stamp and partial(_stamp_held, part, samples[rows]),
    )  # fmt: skip


def _read_held(
    part: Part, samples: Ints, steps: Ints, levels: Ints | None = None,
    points: Ints | None = None, member: int = 0,
) -> Slab:  # fmt: skip
    wanted, back = np.unique(samples[steps], return_inverse=True)
    slab = part.read(wanted, levels, points, member)
    return Slab(slab.values[back], slab.scale[back], slab.offset)


def _stamp_held(part: Part, samples: Ints, steps: Ints) -> str:
    assert part.stamp
    return part.stamp(np.unique(samples[steps]))

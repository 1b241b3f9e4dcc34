"""How each part of a field gets onto the common places and steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, Ints, format_time, relabel
from strandline.catalog.field import Field, Part
from strandline.catalog.registry.arithmetic import compute
from strandline.catalog.registry.formula import Node
from strandline.catalog.space import Stations
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.places import CommonPlaces
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.time.common_steps import Period, too_coarse
from strandline.evaluator.matching.time.steps import HOUR, Steps, span, step_length
from strandline.evaluator.matching.time.time_map import TimeMap, time_map
from strandline.evaluator.pairs import Values


@dataclass(frozen=True, eq=False)
class PartMapping:
    """From one part's own points and clock to some of the places."""

    part: Part
    space_map: SpaceMap
    shift: int = 0  # seconds by which its times move to meet the steps
    period: Period | None = None  # of a climatology, where it is not the whole side's

    @property
    def axis(self) -> TimeAxis:
        own, shift = self.part.time, self.shift
        return replace(own, start=own.start + shift, end=own.end + shift) if shift else own


@dataclass(frozen=True, eq=False)
class Alignment:
    """One field, with no levels and one member, on the common places and steps."""

    field: Field
    mappings: tuple[PartMapping, ...]
    size: int  # of the places
    steps: Steps
    period: Period
    min_coverage: float
    is_observed: bool  # a reference at instants, which is never interpolated
    whole_steps: bool  # whether a step that reaches beyond a part's record is left out

    def time_map(self, mapping: PartMapping, steps: Steps | None = None) -> TimeMap:
        """Onto all the steps, or some of them."""
        times = time_map(
            mapping.axis, steps or self.steps, self.min_coverage, mapping.period or self.period,
            observed=self.is_observed, whole_steps=self.whole_steps,
        )  # fmt: skip
        require_no_mean_of_classes(self.field, times, self.steps)
        return times

    def mappings_at(self, init_time: int) -> Sequence[PartMapping]:
        """Of a forecast, those of one start. Of anything else, all."""
        return self._by_start.get(init_time, ()) if self.field.is_forecast else self.mappings

    @cached_property
    def _by_start(self) -> dict[int, list[PartMapping]]:
        starts = parts_by_start(self.field)
        start_of = {part: start for start, parts in starts.items() for part in parts}
        found: dict[int, list[PartMapping]] = {}
        for mapping in self.mappings:
            found.setdefault(start_of[mapping.part], []).append(mapping)
        return found

    def of(self, other: Field) -> Alignment:
        """For another field with the same parts, such as a member or the term of a ratio."""
        parts = dict(zip(self.field.parts, other.parts, strict=True))
        mappings = tuple(replace(mapping, part=parts[mapping.part]) for mapping in self.mappings)
        return replace(self, field=other, mappings=mappings)


class Side(NamedTuple):
    """All that is aligned for one dataset: each member, and for a ratio of means its two terms.

    A variable made by a `formula` has the side of each name in it, among its `terms`.
    """

    field: Field
    members: tuple[Alignment, ...]
    denominators: tuple[Alignment, ...]
    formula: Node | None = None
    terms: tuple[tuple[str, Side], ...] = ()

    @classmethod
    def of(cls, whole: Alignment) -> Side:
        field = whole.field
        if field.members == 1 and not field.ratio_of:
            return cls(field, (whole,), ())
        members, *denominators = (
            tuple(whole.of(_member(term, number)) for number in range(field.members))
            for term in field.ratio_of or (field,)
        )
        return cls(field, members, denominators[0] if denominators else ())

    @property
    def alignments(self) -> tuple[Alignment, ...]:
        if self.terms:
            return tuple(one for _, term in self.terms for one in term.alignments)
        return (*self.members, *self.denominators)

    def values(self, values_of: Callable[[Alignment], Values]) -> Values:
        """[member, step, place], from the values [step, place] of each alignment."""
        if self.formula:
            terms = {name: term.values(values_of) for name, term in self.terms}
            dims = dict.fromkeys(terms, ("member", "step", "place"))
            return compute(self.formula, dims, lambda name, _: terms[name])
        members = [values_of(member) for member in self.members]
        for number, denominator in enumerate(map(values_of, self.denominators)):
            members[number] = members[number] / np.where(denominator == 0, np.nan, denominator)
        return members[0][None] if len(members) == 1 else np.stack(members)

    def mean(self, values_of: Callable[[Alignment], Values]) -> Values:
        """[step, place]; of an ensemble, its mean."""
        return mean_of(self.values(values_of))


def mean_of(members: Values) -> Values:
    return members[0] if len(members) == 1 else members.mean(axis=0, dtype=np.float64)


def _member(field: Field, number: int) -> Field:
    parts = tuple(replace(part, read=partial(part.read, member=number)) for part in field.parts)
    return replace(field, parts=parts, members=1)


def require_no_mean_of_classes(field: Field, times: TimeMap, steps: Steps) -> None:
    if field.variable.aggregation == "class" and not times.only_picks:
        raise StrandlineError(
            f"{field.variable.id} holds classes, which cannot be averaged in time. "
            f"{field.dataset} must have the common step, {steps.step.name}."
        )


def init_time_of(part: Part) -> int:
    """When a forecast's lead day 1 begins, as a real date."""
    assert part.issued is not None
    return int(relabel(part.issued, part.time.calendar, "standard"))


def parts_by_start(forecast: Field) -> dict[int, list[Part]]:
    starts: dict[int, list[Part]] = {}
    for part in forecast.parts:
        own = starts.setdefault(init_time_of(part), [])
        if own and part.points is None:
            raise StrandlineError(
                f"{forecast.dataset} has two starts whose lead day 1 is "
                f"{format_time('standard', init_time_of(part))}. Ingest each hour of start as "
                "a dataset of its own."
            )
        own.append(part)
    return starts


Mappings = list[list[PartMapping]]  # for each side


def in_local_days(sides: Mappings, fields: Sequence[Field]) -> Mappings:
    """Put sub-daily values on a station's own clock, where it gives means of its own days."""
    hours = np.zeros(sides[0][0].space_map.size)
    for mappings, field in zip(sides[::-1], fields[::-1], strict=True):  # the reference's wins
        own = (
            field.space.attributes.get("utc_offset") if isinstance(field.space, Stations) else None
        )
        for mapping in mappings if own is not None else ():
            axis, points = mapping.part.time, mapping.part.points
            if axis.kind == "mean" and axis.step >= DAY and not axis.start[0] % DAY:
                sources = mapping.space_map.sources
                offsets = np.asarray(own, float)[sources if points is None else points[sources]]
                hours[mapping.space_map.targets] = np.nan_to_num(offsets)

    def split(mapping: PartMapping) -> Iterator[PartMapping]:
        own = hours[mapping.space_map.targets]
        if not (0 < mapping.part.time.step < DAY and own.any()):
            yield mapping
            return
        for offset in np.unique(own):
            rows = mapping.space_map.rows(np.flatnonzero(own == offset))
            yield replace(mapping, space_map=rows, shift=round(offset * HOUR))

    if not hours.any():
        return sides
    return [[piece for mapping in mappings for piece in split(mapping)] for mappings in sides]


def fine_enough(
    field: Field, mappings: list[PartMapping], steps: Steps, places: CommonPlaces
) -> list[PartMapping]:
    """Values are never refined: a station that is too coarse is left out."""
    kept, reason = [], f"{field.dataset} has steps longer than the common step, {steps.step.name}"
    for mapping in mappings:
        if too_coarse(mapping.part.time, steps):
            places.leave_out(mapping.space_map.targets, reason)
        else:
            kept.append(mapping)
    if not kept or (field.is_forecast and len(kept) < len(mappings)):
        raise StrandlineError(f"{reason}, and values are never refined. Use a longer --step.")
    return kept


def in_phase(sides: Mappings, steps: Steps) -> Mappings:
    """Shift a station whose sides all have the steps' length and one offset from them.

    Splitting their samples between two steps would smooth both, and flatter the model.
    """
    length, phase = steps.step.length, steps.step.phase
    if phase is None or length >= DAY or all(own[0].part.points is None for own in sides):
        return sides
    offsets = np.full((len(sides), sides[0][0].space_map.size), -1)
    for of_side, mappings in zip(offsets, sides, strict=True):
        for mapping in mappings:
            axis = mapping.part.time
            if axis.kind == "mean" and step_length(axis) == length:
                of_side[mapping.space_map.targets] = (axis.start[0] - phase) % length
    shared = np.where((offsets == offsets[0]).all(axis=0), offsets[0], 0).clip(min=0)
    return [
        [replace(m, shift=m.shift - int(shared[m.space_map.targets].min())) for m in mappings]
        for mappings in sides
    ]


def shared_years(sides: Mappings, calendar: str, period: Period) -> Ints:
    """For each station, [station, start or end] of the time that its own sides share."""
    periods = np.tile(period, (sides[0][0].space_map.size, 1))
    for mapping in (mapping for mappings in sides for mapping in mappings):
        targets = mapping.space_map.targets
        periods[targets] = periods[targets].clip(*span([mapping.part.time], calendar))
    return periods


def by_period(periods: Ints) -> Iterator[tuple[Period, Ints]]:
    """Each period that is not empty, with the rows that have it."""
    for start, end in np.unique(periods[periods[:, 0] < periods[:, 1]], axis=0).tolist():
        yield (start, end), np.flatnonzero((periods == (start, end)).all(axis=1))


def in_periods(mappings: list[PartMapping], periods: Ints) -> list[PartMapping]:
    return [
        replace(mapping, space_map=mapping.space_map.rows(rows), period=period)
        for mapping in mappings
        for period, rows in by_period(periods[mapping.space_map.targets])
    ]

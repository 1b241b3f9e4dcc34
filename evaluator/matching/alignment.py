"""How each part of a field gets onto the common places and steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import format_time, relabel
from strandline.catalog.field import Field, Part
from strandline.catalog.registry.arithmetic import compute
from strandline.catalog.registry.formula import Node
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.time.common_steps import Period
from strandline.evaluator.matching.time.steps import Steps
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
        """The map from one part's own times onto the common steps, or onto some of them."""
        times = time_map(
            mapping.axis, steps or self.steps, self.min_coverage, mapping.period or self.period,
            observed=self.is_observed, whole_steps=self.whole_steps,
        )  # fmt: skip
        require_no_mean_of_classes(self.field, times, self.steps)
        return times

    def mappings_at(self, init_time: int) -> Sequence[PartMapping]:
        """The mappings of one start of a forecast. Any other field gives all its mappings."""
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
        """The same alignment for a field with like parts, such as a member or a ratio's term."""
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

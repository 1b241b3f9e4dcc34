"""Plan a comparison: common places, common steps, and each field's way onto them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Stations
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.atlas import Atlas
from strandline.evaluator.matching.places import Places, RegionTest, choose_space
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.time.common_steps import Period, Record, common_steps
from strandline.evaluator.matching.time.steps import Bins
from strandline.evaluator.routes import Route, fine_enough, in_phase, in_shared_years, routes_of


@dataclass(frozen=True, eq=False)
class Side:
    """A field on the places and steps of a comparison."""

    field: Field
    routes: tuple[Route, ...]
    size: int  # of the places
    bins: Bins
    period: Period
    min_coverage: float
    observed: bool  # a reference at instants, which is never interpolated
    denominator: Side | None = None  # for a ratio of means, of which `field` is the numerator
    others: tuple[Side, ...] = ()  # for an ensemble, of which this is the first member

    @property
    def terms(self) -> tuple[Side, ...]:
        """All that must be aligned for it."""
        members = (self, *self.others)
        return (*members, *(member.denominator for member in members if member.denominator))


@dataclass(frozen=True, eq=False)
class Frame:
    places: Places
    bins: Bins
    sides: tuple[Side, ...]  # in the order of the fields
    bounds: tuple[Side, ...] = ()  # of the reference's uncertainty

    @property
    def terms(self) -> list[Side]:
        return [term for side in (*self.sides, *self.bounds) for term in side.terms]


class Framer:
    """Makes frames, and gives equal sides one identity so that each is aligned once."""

    def __init__(self, options: Options, region: RegionTest | None, cache: Path | None) -> None:
        self.options, self._atlas = options, Atlas(options, region, cache)
        self._sides: dict[Any, Side] = {}

    def frame(
        self,
        fields: Sequence[Field],
        drainage_area: Field | None = None,
        bounds: Sequence[Field] = (),
    ) -> Frame:
        """The reference comes first."""
        variable = fields[0].variable
        if self.options.weights == "mass" and variable.aggregation == "anomaly":
            raise StrandlineError(
                f"{variable.id} is scored as an anomaly, whose mean is 0, so it has no mass "
                "weights. Use --weights area or none."
            )
        places = self._atlas.places(choose_space(fields, self.options))
        maps = [self._atlas.map_onto(source, places, drainage_area) for source in fields]
        maps = _where_all_reach(maps, fields, places, self.options)
        routes = [list(routes_of(*pair)) for pair in zip(fields, maps, strict=True)]
        records = [
            Record(source.dataset, [route.part.time for route in ways])
            for source, ways in zip(fields, routes, strict=True)
        ]
        bins, periods = common_steps(records, self.options)
        routes = [fine_enough(*pair, bins, places) for pair in zip(fields, routes, strict=True)]
        by_file = any(len(ways) > 1 for ways in routes) and all(r.has_years for r in records)
        if bins.is_climatology and by_file and len(set(periods)) == 1:
            routes = in_shared_years(routes, bins, periods[0])
        sides = [
            self._side(source, tuple(ways), places, bins, period, source is fields[0])
            for source, ways, period in zip(fields, in_phase(routes, bins), periods, strict=True)
        ]
        return Frame(places, bins, tuple(sides), tuple(_of_term(sides[0], end) for end in bounds))

    def _side(
        self, source: Field, routes: tuple[Route, ...], places: Places, bins: Bins, period: Period,
        is_reference: bool,
    ) -> Side:  # fmt: skip
        coverage, observed = self.options.min_coverage, is_reference and not bins.step.length
        side = Side(source, routes, places.space.size, bins, period, coverage, observed)
        if source.members > 1:
            members = [_as_ratio(_of_term(side, _member(source, k))) for k in range(source.members)]
            side = replace(members[0], others=tuple(members[1:]))
        else:
            side = _as_ratio(side)
        if isinstance(places.space, Stations):
            return side
        key = (source, places.space, bins.step, bins.calendar, period, bins.start.tobytes())
        return self._sides.setdefault((*key, observed), side)


def _member(source: Field, number: int) -> Field:
    parts = tuple(replace(part, read=partial(part.read, member=number)) for part in source.parts)
    terms = source.ratio_of
    ratio_of = terms and (_member(terms[0], number), _member(terms[1], number))
    return replace(source, parts=parts, members=1, ratio_of=ratio_of)


def _as_ratio(side: Side) -> Side:
    if not side.field.ratio_of:
        return side
    numerator, denominator = (_of_term(side, term) for term in side.field.ratio_of)
    return replace(numerator, denominator=denominator)


def _of_term(side: Side, term: Field) -> Side:
    parts = dict(zip(side.field.parts, term.parts, strict=True))
    routes = tuple(replace(route, part=parts[route.part]) for route in side.routes)
    return replace(side, field=term, routes=routes, others=())


def _where_all_reach(
    maps: list[SpaceMap], fields: Sequence[Field], places: Places, options: Options
) -> list[SpaceMap]:
    reached = np.zeros(places.space.size, np.int16)
    for mapping in maps:
        reached[mapping.targets] += 1
    if reached.max() < len(maps):
        names = " and ".join(source.dataset for source in fields)
        where = "" if options.region == "global" else f" in the region {options.region}"
        examples = "; ".join(f"{id}: {why}" for id, why in list(places.reasons.items())[:3])
        raise StrandlineError(
            f"No place is shared by {names}{where}{f' ({examples})' if examples else ''}. "
            "Check their positions with `strandline show`."
        )
    if not isinstance(places.space, Stations):
        return maps  # a grid's map stays whole, to serve other comparisons too
    return [m.rows(np.flatnonzero(reached[m.targets] == len(maps))) for m in maps]

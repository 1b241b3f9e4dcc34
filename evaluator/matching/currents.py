"""Pair currents as vectors: each component is matched, and the speed is taken afterwards.

A model that resolves tides or eddies has a greater mean speed than the daily, coarse reference
that it equals. Taking the speed on the common grid, at the finest common step, removes that bias.

With a longer `--step`, the speeds are averaged, and the vector metrics are those of the mean
currents. If one side holds only a speed, or with `--average-over`, speeds are taken from the stored
values, and there are no vector metrics.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from strandline.catalog.field import Observations
from strandline.catalog.observations.matching import partners
from strandline.catalog.space import Floats
from strandline.catalog.variable import Variable
from strandline.common.errors import StrandlineError
from strandline.config.options import default_of
from strandline.evaluator.formulas import condition_of
from strandline.evaluator.matching.alignment import Alignment
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.moving_conditions import RowCondition
from strandline.evaluator.matching.observations import MovingObservations
from strandline.evaluator.matching.time.lead_days import TimeBlock
from strandline.evaluator.matching.time.paired_means import Read
from strandline.evaluator.pairs import Pairs, Values
from strandline.evaluator.transforms import all_transforms
from strandline.evaluator.transforms.chunk_cache import ChunkCache
from strandline.evaluator.variables import CURRENTS, SPEED

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.matching.choice import Matched
    from strandline.evaluator.plan import Request

COMPONENTS = ("model_eastward", "model_northward", "reference_eastward", "reference_northward")


def as_vectors(
    request: Request, inputs: Inputs, match: Callable[[Request, Inputs], Matched]
) -> Matched:
    """`match` pairs one variable in the usual way."""
    speed = all_transforms()[SPEED]
    if inputs.options.units.get(SPEED, speed.unit) != speed.unit:
        raise StrandlineError(f"{SPEED} is derived in {speed.unit}. Leave out its --unit.")
    plain = inputs.varied(units={}, uncertainty={}, metrics=())
    if request.reference.kind == "observations":  # a condition is on the speed, so it comes last
        plain = plain.varied(where=default_of("where"))
    east, north = (match(request._replace(variable=name), plain) for name in CURRENTS)
    if request.reference.kind == "observations":
        variable = Variable(SPEED, speed.title, speed.unit, is_marine=True)
        moving = MovingCurrents(east.matchers[0], north.matchers[0], variable, request, inputs)
        return east._replace(matchers=[moving], reference=moving.reference)
    speeds = match(request, inputs)
    if len({_sample_of(one.matchers) for one in (speeds, east, north)}) > 1:
        raise StrandlineError(
            f"{SPEED} needs both components at the same times, places and depths. "
            "Ingest files that hold both."
        )
    for own, *both in zip(speeds.matchers, east.matchers, north.matchers, strict=True):
        assert isinstance(own, FixedPlaces)
        own.components, own.currents = COMPONENTS, FixedCurrents(own, both)
    return speeds


def _sample_of(matchers: Sequence[Any]) -> tuple[Any, ...]:
    return tuple((one.steps.key, one.places.space.size, *one.layers) for one in matchers)


class FixedCurrents:
    """Wraps the matchers of the two components, whose values stand in for the stored speed's."""

    def __init__(self, speed: FixedPlaces, components: Sequence[Any]) -> None:
        members = (
            [member for side in one.ground.sides for member in side.members]
            for one in (speed, *components)
        )
        self._components = {own: both for own, *both in zip(*members, strict=True)}
        self._of_model = speed.of_model
        self.alignments = [one for both in self._components.values() for one in both]

    def pairs_from(
        self, read: Read, shares: Sequence[Floats], pair: Callable[[Read, Sequence[Floats]], Pairs]
    ) -> Pairs:
        """`pair` is how the speed's matcher pairs a scalar, given a `read` and its `shares`."""

        def paired(combine: Callable[[Values, Values], Values], known: Sequence[Floats]) -> Pairs:
            def read_combined(one: Alignment, some: range) -> Values:
                if one is self._of_model and known is shares:
                    read(one, some)  # which fills `shares`
                if one not in self._components:
                    return read(one, some)
                return combine(*(read(own, some) for own in self._components[one]))

            return pair(read_combined, known)

        speed = paired(np.hypot, shares)
        # Each component is blank where the other is, so that their means are of the same times.
        east = paired(lambda u, v: np.where(np.isfinite(v), u, np.nan), [*shares])
        north = paired(lambda u, v: np.where(np.isfinite(u), v, np.nan), [*shares])
        return _with_components(speed, east, north)


class MovingCurrents(Matcher):
    """Wraps the matchers of the two components at moving observations.

    A row counts where both were measured at the same time, position and depth.
    """

    reference: Observations
    _condition: RowCondition | None = None
    components = COMPONENTS

    def __init__(
        self, east: Matcher, north: Matcher, speed: Variable, request: Request, inputs: Inputs
    ) -> None:
        assert isinstance(east, MovingObservations)
        super().__init__(
            replace(east.model, variable=speed), replace(east.reference, variable=speed)
        )
        self._east, self._north = east, north
        self.kind, self.step, self.grid = east.kind, east.step, east.grid
        self.starts, self.keeps_matchups = east.starts, east.keeps_matchups
        self.details = {name: text for name, text in east.details.items() if name != "source"}
        if formula := condition_of(inputs.options):
            bins = east.selection.bins
            self._condition = RowCondition(formula, east.reference, bins, request, inputs)

    def stamps(self, blocks: Sequence[TimeBlock]) -> list[Any]:
        of_condition = self._condition.stamps(blocks) if self._condition else []
        return [*self._east.stamps(blocks), *self._north.stamps(blocks), *of_condition]

    def pairs_in(self, block: TimeBlock, cache: ChunkCache) -> Iterator[Pairs]:
        norths = {pairs.layer_day: pairs for pairs in self._north.pairs_in(block, cache)}
        for east in self._east.pairs_in(block, cache):
            if not (north := norths.get(east.layer_day)):
                continue
            assert east.observations and north.observations
            partner = partners(north.observations, east.observations, block.start)
            found = np.flatnonzero(partner < north.observations.time.size)
            pairs = _speeds_at_rows(east.at(found), north.at(partner[found]))
            if self._condition and pairs.observations:
                kept = self._condition.holds(pairs.observations, pairs.given_model[0], block.time)
                pairs = pairs.at(np.flatnonzero(kept))
            if pairs.given_model.size:
                yield pairs


def _speeds_at_rows(east: Pairs, north: Pairs) -> Pairs:
    assert east.observations
    speed = east.with_arrays([*map(np.hypot, east.arrays, north.arrays)])
    speed = replace(
        speed,
        given_model=speed.given_model if speed.members is None else speed.members.mean(axis=0),
        observations=east.observations._replace(value=speed.given_reference[0], equivalent=None),
    )
    return _with_components(speed, east, north)


def _with_components(speed: Pairs, east: Pairs, north: Pairs) -> Pairs:
    values = east.given_model, north.given_model, east.given_reference, north.given_reference
    return replace(speed, auxiliary=speed.auxiliary | dict(zip(COMPONENTS, values, strict=True)))

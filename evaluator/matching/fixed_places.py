"""Pair a model with a reference on a grid or at stations, in one layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Stations
from strandline.common.digest import digest
from strandline.evaluator.matching import tide_gauges
from strandline.evaluator.matching.adjustments import adjustments_for, changes_values
from strandline.evaluator.matching.alignment import Alignment, Side, mean_of
from strandline.evaluator.matching.common_ground import CommonGround
from strandline.evaluator.matching.filling import TIME, Filling
from strandline.evaluator.matching.matcher import Matcher, stamps_of
from strandline.evaluator.matching.place_columns import describe_space
from strandline.evaluator.matching.planes import read_planes
from strandline.evaluator.matching.time.lead_days import TimeBlock, lead_days
from strandline.evaluator.matching.time.paired_means import ALL_STEPS, Read, read_rows
from strandline.evaluator.matching.time.steps import real_times
from strandline.evaluator.pairs import LayerDay, Pairs, ScoredPlaces, Times, Values
from strandline.evaluator.transforms.chunk_cache import ChunkCache

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs
    from strandline.evaluator.matching.currents import FixedCurrents

_MOST_VALUES = 2_000_000  # of one side, in a block of whole planes
_BLOCKS_A_JOB = 16  # of a record that has no starts


class FixedPlaces(Matcher):
    """The matcher of grids and stations, for simulations and forecasts alike.

    `ground` has the reference first, and then every model of the sample, of which the one
    numbered `own` is scored. `auxiliary` fields have the reference's places and times. `layers`
    says which places belong to each layer, where not all do.
    """

    model: Field
    reference: Field
    drivers: Mapping[str, Field] = {}  # of relationships, as their references have them
    has_levels = False  # whether some side had levels, of which this is one layer
    currents: FixedCurrents | None = None  # if the variable is their speed

    def __init__(
        self, ground: CommonGround, own: int, auxiliary: Mapping[str, Field],
        layers: Mapping[LayerDay, NDArray[np.bool_] | None], inputs: Inputs,
    ) -> None:  # fmt: skip
        sides, options = ground.sides, inputs.options
        super().__init__(sides[own].field, sides[0].field)
        self.ground, self.layers, self.options = ground, layers, options
        self.places, self.steps, self.weights = ground.places, ground.steps, ground.weights
        self.resources, self._own = inputs.resources, sides[own]
        self.details |= {k: v for one in auxiliary.values() for k, v in one.details.items()}
        self.auxiliary = {name: ground.beside_reference(one) for name, one in auxiliary.items()}
        self.kind = "stations" if isinstance(self.places.space, Stations) else "grid"
        self.step, self.grid = self.steps.description, describe_space(self.places.space)
        self.adjustments = adjustments_for(
            self.model, self.reference, self.steps, self.kind, options
        )
        self.has_own_values = not changes_values(options)
        variable = self.reference.variable
        removals = tide_gauges.removals(variable.id, self.kind, self.steps, options)
        self.adjustments[:0] = removals
        self.is_detided = tide_gauges.is_detided(variable.id, self.kind, options)
        is_anomaly = variable.aggregation == "anomaly" or options.anomaly != "none"
        is_remade = sides[0].formula or (ground.condition and ground.paired_means)
        self.changes_reference = bool(removals or is_anomaly or is_remade)
        self.of_model = self._own.members[0]
        if (onto_places := self.of_model.mappings[0].space_map).starts is not None:
            self.details["model_grid"] = describe_space(self.model.space)
            if onto_places.land_share:
                self.details["land_share"] = f"{onto_places.land_share:.4f}"
        if self.steps.calendar != "standard":
            self.details["calendar"] = self.steps.calendar
        if self.is_forecast:
            forecasts = [side.field for side in sides if side.field.is_forecast]
            whole = options.rules.averaging == "paired"
            key = self.steps, *(tuple((p.issued, p.time) for p in f.parts) for f in forecasts)
            make = partial(lead_days, forecasts, self.steps, options.min_coverage, whole)
            self.starts = inputs.once(key, make)
        else:
            self._cut_into_blocks()

    def _cut_into_blocks(self) -> None:
        start, end, count = self.steps.real_start, self.steps.real_end, self._batch
        for number, first in enumerate(range(0, len(self.steps), count)):
            last = min(first + count, len(self.steps)) - 1
            block = TimeBlock(int(start[first]), None, int(start[first]), int(end[last]))
            self.starts.setdefault(number // _BLOCKS_A_JOB, []).append(block)

    @property
    def by_place(self) -> FixedPlaces:
        """The matcher of the cells or stations: this one, unless its places are whole regions."""
        return self

    @property
    def _batch(self) -> int:
        """How many steps of whole planes to hold at a time."""
        sizes = [side.field.space.size * side.field.members for side in self.ground.sides]
        return max(_MOST_VALUES // max(self.places.space.size, *sizes), 1)

    @property
    def alignments(self) -> list[Alignment]:
        """All that must be read."""
        sides = [*self.ground.sides, *self.auxiliary.values()]
        found = [alignment for side in sides for alignment in side.alignments]
        if condition := self.ground.condition:
            found = list(dict.fromkeys([*found, *condition.alignments]))
        return [*found, *self.currents.alignments] if self.currents else found

    def valid_period(self, first: int, last: int, lead_day: int | None) -> tuple[int, int]:
        steps = self.steps
        if self.is_forecast:
            return super().valid_period(first, last, lead_day)
        if steps.is_climatology:
            start, end = real_times(np.array(self._own.members[0].period), steps.calendar)
            return start, end
        return first, real_times(steps.end, steps.calendar)[steps.real_start.searchsorted(last)]

    def stamps(self, blocks: Sequence[TimeBlock]) -> list[Any]:
        facts: list[Any] = [str(self.steps.step), str([*self.layers])]
        for alignment in self.alignments:
            mappings = alignment.mappings_at(blocks[0].time)
            facts += stamps_of([mapping.part for mapping in mappings], blocks)
            if self.kind == "stations":  # a gauge's cell follows from drainage areas
                facts.append(digest(*(one.space_map.sources.tobytes() for one in mappings)))
        return facts

    def pairs_in(self, block: TimeBlock, cache: ChunkCache) -> Iterator[Pairs]:
        """As they are read. The `adjustments`, which need whole series, are not yet made."""
        shares: list[Floats] = []

        def read(alignment: Alignment, rows: range) -> Values:
            values = read_planes(alignment, rows, block.time, cache, filling := Filling(len(rows)))
            if alignment is self.of_model:
                shares.append(filling.shares())
            return values

        rows, count = self.steps.rows_within(block.start, block.end), self._batch
        for first in rows[::count]:
            some = range(first, min(first + count, rows.stop))
            shares.clear()
            pairs = self.pairs_from(read, shares, some, self.weights.everywhere, count)
            if self.is_forecast:
                times = pairs.times._replace(stored_as=np.full(len(some), block.time))
                pairs = replace(pairs, times=times, layer_day=LayerDay(lead_day=block.lead_day))
            yield from self.by_layer(pairs)

    def pairs_from(
        self,
        read: Read,
        shares: Sequence[Floats],
        rows: range,
        places: ScoredPlaces,
        batch: int = ALL_STEPS,
    ) -> Pairs:
        """The pairs of some steps and places. `read` is asked for `batch` steps at a time.

        Once it has been, `shares` holds the model's `Filling.shares` of those steps, in pieces.
        """
        pair = partial(self._scalar_pairs, rows, places, batch)
        if not self.currents:
            return pair(read, shares)
        return self.currents.pairs_from(lru_cache(len(self.alignments))(read), shares, pair)

    def _scalar_pairs(
        self, rows: range, places: ScoredPlaces, batch: int, read: Read, shares: Sequence[Floats]
    ) -> Pairs:
        (reference, *models), condition = self.ground.sides, self.ground.condition
        assert places.points is not None
        if paired_means := self.ground.paired_means:
            of_models = [alignment for side in models for alignment in side.alignments]
            of_others = [one for side in self.auxiliary.values() for one in side.alignments]
            means, in_time = paired_means.means(
                read, reference.alignments, of_models, of_others, rows, places.points, batch,
                condition.holds if condition else None,
            )  # fmt: skip
            values_of: Callable[[Alignment], Values] = means.__getitem__
        else:
            values_of = cache(partial(read_rows, read, rows))
        members, observed = self._own.values(values_of), reference.mean(values_of)
        if condition and not paired_means:
            observed = np.where(condition.holds(values_of, rows, places.points), observed, np.nan)
        for other in (side for side in models if side is not self._own):
            observed = np.where(np.isnan(other.mean(values_of)), np.nan, observed)
        auxiliary = {name: side.mean(values_of) for name, side in self.auxiliary.items()}
        coverage = np.hstack([np.ones((2, 0)), *shares])
        if paired_means:
            coverage = paired_means.averaged(coverage, rows)
            coverage[TIME] *= in_time
        steps, some = self.steps, slice(rows.start, rows.stop)
        start, weight = steps.real_start[some], steps[rows].weights(self.options.time_weights)
        return Pairs(
            mean_of(members), observed, Times(start, start, weight, steps.months[some]), places,
            LayerDay(), self.options.rules, members if len(members) > 1 else None, auxiliary,
            coverage=coverage,
        )  # fmt: skip

    def by_layer(self, pairs: Pairs) -> Iterator[Pairs]:
        for layer, inside in self.layers.items():
            own = replace(pairs, layer_day=layer._replace(lead_day=pairs.layer_day.lead_day))
            if inside is None:
                yield own
            elif (chosen := np.flatnonzero(inside[pairs.places.points])).size:
                yield own.at(chosen)

    def adjusted(self, pairs: Pairs) -> Pairs:
        """`pairs` must hold whole series, if there are any `adjustments`."""
        for adjust in self.adjustments:
            pairs = adjust(pairs)
        return pairs


def values_of_side(side: Side, read: Read, rows: range) -> Values:
    """One side alone, [step, place]; of an ensemble, its mean."""
    return side.mean(partial(read_rows, read, rows))

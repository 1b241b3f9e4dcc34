"""Pair the tracks of particles in a forecast's surface currents with those in a reference's.

`bias` and `rmse` are then the mean and the root mean square of the distances. A start needs its
lead days 1 and 2, and ends at its first gap.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from strandline.catalog.calendars import month_of
from strandline.catalog.field import Field
from strandline.catalog.space import Grid
from strandline.catalog.variable import Variable
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.alignment import Alignment, PartMapping, Side
from strandline.evaluator.matching.fixed_places import values_of_side
from strandline.evaluator.matching.matcher import Matcher, stamps_of
from strandline.evaluator.matching.place_columns import describe_space
from strandline.evaluator.matching.places import places_in
from strandline.evaluator.matching.planes import read_planes
from strandline.evaluator.matching.space import SpaceMap
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.time.common_steps import Record, common_steps, too_coarse
from strandline.evaluator.matching.time.lead_days import TimeBlock, lead_days
from strandline.evaluator.matching.weights import keys_of
from strandline.evaluator.ocean import particles as motion
from strandline.evaluator.pairs import LayerDay, Pairs, ScoredPlaces, Times, Values
from strandline.evaluator.transforms.chunk_cache import ChunkCache
from strandline.evaluator.variables import CURRENTS, TRAJECTORY

if TYPE_CHECKING:
    from strandline.evaluator.inputs import Inputs

Flow = tuple[Field, Field]  # the eastward and northward current, with no levels

_BAND = 2**16  # points


class _Drift(NamedTuple):
    """Where one dataset's currents have carried the particles so far."""

    date: int
    positions: motion.Positions
    current: motion.Current


class Particles(Matcher):
    """The matcher of trajectories. The model's value is a distance, and the reference's is 0 km.

    `flows` are the reference's and then every model's, of which the one numbered `own` is scored.
    """

    kind, step, is_sequential = "grid", "day", True

    def __init__(
        self, flows: Sequence[Flow], own: int, released: motion.Positions, inputs: Inputs
    ) -> None:
        super().__init__(_as_trajectory(flows[own][0]), _as_trajectory(flows[0][0]))
        options, fields = replace(inputs.options, step="day"), [east for east, _ in flows]
        self._flows, self._own, self.released, self._rules = flows, own, released, options.rules
        self._places = ScoredPlaces(np.ones(released.lat.size), keys_of(released.lat, released.lon))
        records = [Record(f.dataset, tuple(part.time for part in f.parts)) for f in fields]
        self._steps, (period, *_) = common_steps(records, options)
        for record in records:
            if self._steps.is_climatology or any(too_coarse(a, self._steps) for a in record.axes):
                raise StrandlineError(
                    f"Particles need the currents of each day of {record.dataset}."
                )

        def side(field: Field) -> Side:
            as_it_is = SpaceMap.identity(field.space.size)
            mappings = tuple(PartMapping(part, as_it_is) for part in field.parts)
            rule = options.min_coverage, False, False
            return Side.of(Alignment(field, mappings, field.space.size, self._steps, period, *rule))

        self._sides = {flow: (side(flow[0]), side(flow[1])) for flow in flows}
        forecasts = [field for field in fields if field.is_forecast]
        covered = lead_days(forecasts, self._steps, options.min_coverage, whole_steps=False)
        for start, blocks in covered.items():
            unbroken = [block for day, block in enumerate(blocks, 1) if block.lead_day == day]
            if unbroken[1:]:
                self.starts[start] = unbroken
        if covered and not self.starts:
            raise StrandlineError(
                f"No start of {self.model.dataset} has its lead days 1 and 2 within "
                f"{self.reference.dataset}, which particles need. Check them, and --period."
            )
        self.grid = describe_space(fields[own].space)
        self.details["particles"] = str(released.lat.size)

    def stamps(self, blocks: Sequence[TimeBlock]) -> list[Any]:
        members = [side.members[0] for sides in self._sides.values() for side in sides]
        parts = [one.part for member in members for one in member.mappings_at(blocks[0].time)]
        return [int(self._places.keys.sum()), *stamps_of(parts, blocks)]

    def pairs_in(self, block: TimeBlock, cache: ChunkCache) -> Iterator[Pairs]:
        carried = [self._carried(flow, block, cache) for flow in self._flows]
        if block.lead_day == 1:
            return
        model, reference = carried.pop(self._own), carried[0]
        if self._rules.distance == "flat":
            km = self._rules.km_per_degree * motion.flat_degrees(model, reference)
        else:
            km = motion.great_circle_km(model, reference)
        # The reference's value is 0 km, or a gap once its particle or another model's has ended.
        afloat = np.where(np.isnan([other.lat for other in carried]).any(axis=0), np.nan, 0.0)
        start = np.array([block.start])
        times = Times(start, np.array([block.time]), np.ones(1), month_of("standard", start))
        layer_day = LayerDay("surface", 0.0, block.lead_day)
        yield Pairs(km[None], afloat[None], times, self._places, layer_day, self._rules)

    def _carried(self, flow: Flow, block: TimeBlock, cache: ChunkCache) -> motion.Positions:
        """A model's particles are advanced once, however many references they meet."""
        drift = cache.notes.get(flow)
        if drift is None or drift.date < block.start:

            def read(alignment: Alignment, rows: range) -> Any:
                return read_planes(alignment, rows, block.time, cache)

            rows = self._steps.rows_within(block.start, block.end)
            east, north = (_alone(values_of_side(one, read, rows)[0]) for one in self._sides[flow])
            at, grid = self.released, flow[0].space
            assert isinstance(grid, Grid)
            if drift is not None:
                at = motion.advance_one_day(
                    drift.positions, grid, drift.current, (east, north),
                    self._rules.metres_per_degree, keep_last=self._rules.last_position == "counted",
                )  # fmt: skip
            if _is_blank(east, north):  # a day with no currents is a gap, not a calm
                at = at._replace(lat=at.lat * np.nan)
            drift = cache.notes[flow] = _Drift(block.start, at, (east, north))
        return drift.positions


def _alone(plane: Values) -> Values:
    """A copy, if the plane is a view that would keep others in memory."""
    is_whole = isinstance(plane.base, np.ndarray) and plane.base.nbytes == plane.nbytes
    return plane if is_whole else plane.copy()


def _is_blank(east: Values, north: Values) -> bool:
    """The first band that has a current ends the search."""
    bands = (slice(first, first + _BAND) for first in range(0, east.size, _BAND))
    return all(np.isnan(east[band] + north[band]).all() for band in bands)


def _as_trajectory(field: Field) -> Field:
    details = {**field.details, f"derived in {field.dataset}": " and ".join(CURRENTS)}
    return replace(field, variable=Variable(TRAJECTORY, "Trajectory", "km"), details=details)


def release(surface: Field, inputs: Inputs) -> motion.Positions:
    """Where the particles begin: cells of the region in which `surface` has a first value."""
    rules, first = inputs.options.rules, np.zeros(1, np.int64)
    plane = surface.parts[0].read(first, None if surface.depths is None else first).values[0, 0]
    everywhere = np.flatnonzero(np.isfinite(plane))
    lat, lon = positions(surface.space, everywhere)
    region = places_in(surface.space, replace(inputs.options, weights="none"), inputs.region).inside
    inside = np.arange(lat.size) if region is None else np.flatnonzero(region[everywhere])
    if not inside.size:
        raise StrandlineError(f"{surface.dataset} has no ocean in the region. Change --region.")
    share = round(rules.particles * inside.size / everywhere.size)
    count = max(share, min(rules.regional_particles, rules.particles))
    chosen = np.sort(motion.draw(inside, lat[inside], count, rules.particle_seed))
    return motion.Positions(lat[chosen], lon[chosen], np.ones(chosen.size, bool))

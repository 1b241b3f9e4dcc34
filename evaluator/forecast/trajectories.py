"""How far particles in a forecast's surface currents stray from those in a reference's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Grid
from strandline.common.errors import StrandlineError
from strandline.evaluator.forecast.comparison import Comparison, stamps_of
from strandline.evaluator.forecast.conventions import Conventions
from strandline.evaluator.forecast.grids import viewed
from strandline.evaluator.forecast.inputs import Inputs
from strandline.evaluator.forecast.lead_days import on_bins, rounds_of, rows_of, shared_bins
from strandline.evaluator.forecast.shelf import Shelf
from strandline.evaluator.forecast.sources import ONE_LEVEL
from strandline.evaluator.forecast.sums import Round, Tally, Weights, measure
from strandline.evaluator.matching.space.geometry import positions
from strandline.evaluator.matching.time.steps import Bins
from strandline.evaluator.ocean.derived import Derived
from strandline.evaluator.ocean.particles import (
    Current,
    Particles,
    advance_one_day,
    draw,
    flat_degrees,
    great_circle_km,
)
from strandline.evaluator.place_columns import describe_space
from strandline.evaluator.regions import parse_region
from strandline.evaluator.sample import keys_of


def release(surface: Field, inputs: Inputs) -> Particles:
    """Drawn from the points of the region where a field has a value at its first step."""
    rules, field = inputs.conventions, viewed(surface, inputs.options, cut=False)
    first = np.zeros(1, np.int64)
    plane = field.parts[0].read(first, None if field.depths is None else first).values[0, 0]
    everywhere = np.flatnonzero(np.isfinite(plane))
    lat, lon = positions(field.space, everywhere)
    inside = np.flatnonzero(parse_region(inputs.options.region).contains(lat, lon))
    if not inside.size:
        raise StrandlineError(f"{field.dataset} has no ocean in the region. Change --region.")
    share = round(rules.particles * inside.size / everywhere.size)
    count = max(share, min(rules.regional_particles, rules.particles))
    chosen = np.sort(draw(inside, lat[inside], count, rules.particle_seed))
    return Particles(lat[chosen], lon[chosen], np.ones(chosen.size, bool))


@dataclass
class _Drift:
    """Where one dataset's currents have carried the particles so far."""

    date: int
    particles: Particles
    current: Current


class Trajectories(Comparison):
    """`flows` are the reference, any models whose gaps also count, and last the model."""

    def __init__(self, flows: Sequence[Derived], released: Particles, inputs: Inputs) -> None:
        fields, options = [flow.field for flow in flows], inputs.options
        super().__init__(fields[-1], fields[0])
        self.flows, self.released, self.is_sequential = flows, released, True
        self.rules: Conventions = inputs.conventions
        self.keys = keys_of(released.lat, released.lon)
        self.weights = Weights.of(np.ones(self.keys.size), self.keys.take)
        self.bins: Bins = shared_bins(fields, replace(options, step="day"))
        self.coverage = options.min_coverage
        covered = rounds_of(fields, self.bins, self.coverage)
        for start, rounds in covered.items():
            unbroken = [turn for day, turn in enumerate(rounds, 1) if turn.lead_day == day]
            if unbroken[1:]:
                self.starts[start] = unbroken
        if covered and not self.starts:
            raise StrandlineError(
                f"No start of {self.model.dataset} has its lead days 1 and 2 within "
                f"{self.reference.dataset}, which particles need. Check them, and --period."
            )
        for flow in flows:
            flow.need([0])
        self.header = {"kind": "grid", "step": "day", "grid": describe_space(fields[-1].space)}
        self.details["particles"] = str(released.lat.size)

    def inputs(self, rounds: Sequence[Round]) -> list[Any]:
        stamps = [fact for flow in self.flows for fact in stamps_of(flow, rounds)]
        return [int(self.keys.sum()), *stamps]

    def score(self, shelf: Shelf, turn: Round) -> Iterator[Tally]:
        reference, *others, model = (self._particles(flow, shelf, turn) for flow in self.flows)
        if turn.lead_day == 1:
            return
        if self.rules.distance == "flat":
            km = self.rules.km_per_degree * flat_degrees(model, reference)
        else:
            km = great_circle_km(model, reference)
        # The reference is 0 km from itself, wherever it still has a particle.
        none = 0 * reference.lat + sum(0 * other.lat for other in others)
        yield Tally("surface", 0.0, turn.lead_day, turn.time, measure(km, none, self.weights))

    def _particles(self, flow: Derived, shelf: Shelf, turn: Round) -> Particles:
        """A model's particles are advanced once, however many references they meet."""
        drift = shelf.notes.get(flow)
        if drift is None or drift.date < turn.start:
            rows = rows_of(self.bins, turn)
            read = partial(on_bins, shelf=shelf, start=turn.time, bins=self.bins, rows=rows)
            planes = (read(s, blend=ONE_LEVEL, coverage=self.coverage) for s in flow.inputs)
            east, north = (plane[0].copy() for plane in planes)
            particles, grid = self.released, flow.field.space
            assert isinstance(grid, Grid)
            if drift is not None:
                particles = advance_one_day(
                    drift.particles, grid, drift.current, (east, north),
                    self.rules.metres_per_degree, keep_last=self.rules.last_position == "counted",
                )  # fmt: skip
            if np.isnan(east + north).all():  # a day with no currents is a gap, not a calm
                particles = Particles(particles.lat * np.nan, particles.lon, particles.afloat)
            drift = shelf.notes[flow] = _Drift(turn.start, particles, (east, north))
        return drift.particles

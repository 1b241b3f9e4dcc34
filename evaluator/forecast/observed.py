"""A forecast or a simulation against observations that move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from strandline.catalog.calendars import DAY, Ints
from strandline.catalog.field import Field, ObservationRows, Observations
from strandline.catalog.space import Floats, Mesh, Stations
from strandline.common.errors import StrandlineError
from strandline.evaluator.forecast.comparison import Comparison, stamps_of
from strandline.evaluator.forecast.depth_bins import Bin, Selection
from strandline.evaluator.forecast.inputs import Inputs
from strandline.evaluator.forecast.lead_days import by_start
from strandline.evaluator.forecast.sampling import sample
from strandline.evaluator.forecast.shelf import Shelf, Values
from strandline.evaluator.forecast.sources import Source, parts_for, real_start
from strandline.evaluator.forecast.sums import Round, Tally, Weights, measure, with_terms
from strandline.evaluator.matching.time.steps import parse_period, span
from strandline.evaluator.sample import Keys, keys_of
from strandline.evaluator.terms.asked import Asked
from strandline.evaluator.terms.of_pairs import Sample

_JOB = 16 * DAY  # of a record that has no starts


class _Observed(Comparison):
    """Rows are pooled with equal weights, a day at a time."""

    def __init__(
        self,
        model: Field | Observations,
        observed: Observations,
        selection: Selection,
        inputs: Inputs,
    ) -> None:
        super().__init__(model, observed)
        self.observed, self.selection = observed, selection
        self.period = parse_period(inputs.options.period, "standard")
        self.asked: Asked = replace(Asked.of(model, inputs.options), anomalies=False, spectra=False)
        if self.asked.uncertainty or (self.asked.event and self.asked.event.is_quantile):
            raise StrandlineError(
                f"{observed.dataset} has no fixed places, which --uncertainty and a quantile in "
                "--event need. Leave them out, or choose another reference with --against."
            )
        self.header = {"kind": "observations", "step": "instant", "grid": "observations"}

    def days(self, origin: int, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """The days since `origin` that have a part in [start, end), each with that part."""
        start = max(start, self.period[0], self.observed.start // DAY * DAY)
        end = min(end, self.period[1], -(-self.observed.end // DAY) * DAY)
        for day in range((start - origin) // DAY, -((origin - end) // DAY)) if start < end else ():
            begins = origin + day * DAY
            yield day, max(begins, start), min(begins + DAY, end)

    def plan_days(self, start: int, end: int) -> None:
        for day, low, high in self.days(0, start, end):
            self.starts.setdefault(low // _JOB * _JOB, []).append(Round(day * DAY, None, low, high))

    def inputs(self, rounds: Sequence[Round]) -> list[Any]:
        stamp = self.observed.stamp
        return [stamp(rounds[0].start, rounds[-1].end) if stamp else None]

    def groups(self, turn: Round) -> Iterator[tuple[ObservationRows, list[Bin]]]:
        groups = self.selection.groups(self.observed.read(turn.start, turn.end))
        return ((rows, bins) for rows, bins in groups if rows.time.size)

    def tallies(
        self, model: Floats, rows: ObservationRows, bins: list[Bin], lead_day: int | None,
        time: int, members: Values | None = None,
    ) -> Iterator[Tally]:  # fmt: skip
        def keys_at(firsts: Ints) -> Keys:
            return keys_of(rows.lat[firsts], rows.lon[firsts], rows.depth[firsts])

        if self.asked.members:
            members = model[None, None].copy() if members is None else members[:, None]
        pairs = Sample(model[None], rows.value[None], members, self.asked.event)
        for one in bins:
            inside = (rows.depth >= one.top) & ((rows.depth < one.bottom) | (one.top == one.bottom))
            if inside.any():
                weights = Weights.of(inside.astype(np.float64), keys_at)
                sums = measure(model, rows.value, weights)
                if self.asked.has_terms:
                    sums, _ = with_terms(sums, pairs, weights)
                yield Tally(one.label, one.depth, lead_day, time, sums)


class Sampled(_Observed):
    """`sources` are any models whose gaps also count, and last the model."""

    def __init__(
        self,
        sources: Sequence[Source],
        observed: Observations,
        selection: Selection,
        inputs: Inputs,
    ) -> None:
        model = sources[-1].field
        super().__init__(model, observed, selection, inputs)
        self.sources, self.end_levels = sources, inputs.conventions.beyond_levels == "end_level"
        for source in sources:
            _check(source.field, observed)
            source.need(_levels_for(source.field, selection.bins if observed.has_depth else []))
        if model.is_forecast:
            shared = set.intersection(*(self._lead_days(source.field) for source in sources))
            self.starts = by_start(list(shared))
        else:
            spans = [span([source.field.parts[0].time], "standard") for source in sources]
            self.plan_days(max(start for start, _ in spans), min(end for _, end in spans))
        is_mesh = isinstance(model.space, Mesh)
        self.details["interpolation"] = "containing cell" if is_mesh else "bilinear"

    def _lead_days(self, field: Field) -> set[Round]:
        rounds = set()
        for part in field.parts:
            issued, (start, end) = real_start(part), span([part.time], "standard")
            days = self.days(issued, max(start, issued), end)
            rounds |= {Round(issued, day + 1, low, high) for day, low, high in days}
        return rounds

    def inputs(self, rounds: Sequence[Round]) -> list[Any]:
        stamps = [fact for source in self.sources for fact in stamps_of(source, rounds)]
        return [*super().inputs(rounds), *stamps]

    def score(self, shelf: Shelf, turn: Round) -> Iterator[Tally]:
        for rows, bins in self.groups(turn):
            at_rows = partial(sample, rows=rows, end_levels=self.end_levels)
            *of_others, of_model = (
                partial(at_rows, s, part=parts_for(s.field, turn.time)[0]) for s in self.sources
            )
            others = [read(shelf) for read in of_others]
            model, members = shelf.mean_and_members(self.asked.members, of_model)
            value = rows.value + sum(0 * other for other in others) if others else rows.value
            paired = rows._replace(value=value)
            yield from self.tallies(model, paired, bins, turn.lead_day, turn.time, members)


def _check(field: Field, observed: Observations) -> None:
    axis = field.parts[0].time
    problem = None
    if isinstance(field.space, Stations):
        problem = "it has stations and no grid"
    elif axis.kind not in ("mean", "snapshot"):
        problem = f"it is a {axis.kind} with no dates"
    elif axis.calendar == "360_day":
        problem = "its 360_day calendar does not have the standard calendar's days"
    elif field.variable.aggregation in ("total", "area", "class", "routed"):
        problem = f"{field.variable.id} cannot be interpolated"
    if problem:
        raise StrandlineError(
            f"{field.dataset} cannot be scored against {observed.dataset}: {problem}. "
            "Choose another reference with --against."
        )


def _levels_for(field: Field, bins: Sequence[Bin]) -> range:
    if field.depths is None or not bins:
        return range(1)
    top, bottom = min(one.top for one in bins), max(one.bottom for one in bins)
    first = int(np.searchsorted(field.depths, top, side="right")) - 1
    return range(
        max(first, 0), min(int(np.searchsorted(field.depths, bottom)) + 1, field.depths.size)
    )


class Class4(_Observed):
    """Observations that carry the model's value at each of them."""

    def __init__(self, carrier: Observations, selection: Selection, inputs: Inputs) -> None:
        super().__init__(carrier, carrier, selection, inputs)
        self.plan_days(carrier.start // DAY * DAY, -(-carrier.end // DAY) * DAY)

    def score(self, shelf: Shelf, turn: Round) -> Iterator[Tally]:
        for rows, bins in self.groups(turn):
            if rows.equivalent is None:
                raise StrandlineError(
                    f"{self.observed.dataset} holds observations but no model values. "
                    "Ingest it again with --replace --role reference, or name other observations "
                    "of the same rows with --against."
                )
            if rows.equivalent.ndim == 1:
                yield from self.tallies(rows.equivalent, rows, bins, None, turn.time)
                continue
            for lead, values in enumerate(rows.equivalent.T):
                yield from self.tallies(values, rows, bins, lead + 1, turn.time - lead * DAY)

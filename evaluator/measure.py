"""Measure one tile of aligned pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Stations
from strandline.common.compiled import kernel
from strandline.config.options import Options, Resources
from strandline.evaluator import moments
from strandline.evaluator.aligned import Aligned
from strandline.evaluator.frame import Frame, Side
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.place_columns import place_weights
from strandline.evaluator.sample import Keys, point_keys, valid_hashes
from strandline.evaluator.station_tables import station_tables
from strandline.evaluator.terms.asked import Asked
from strandline.evaluator.terms.of_pairs import Sample, quantiles, stored, totals_by_point
from strandline.metrics import requested

TILE_VALUES = 2_000_000  # of one side, at most
TILE_POINTS = 16_384
_THREAD_MEMORY = 250_000_000  # a thread with less of the budget takes smaller tiles


@dataclass
class TileSums:
    """What a tile's pairs in one window of time add up to."""

    points: Ints
    monthly: Floats  # [calendar month, statistic, point]
    # Only where the window is the whole record:
    extra: dict[str, Floats] = field(default_factory=dict)
    station_tables: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass
class StepSums:
    """What the pairs of each step add up to, over some places."""

    moments: Floats
    hashes: Keys

    @classmethod
    def empty(cls, steps: int) -> "StepSums":
        return cls(moments.empty(steps), np.zeros(steps, np.uint64))

    def add(self, other: "StepSums") -> None:
        self.moments = moments.merge(self.moments, other.moments)
        self.hashes += other.hashes


def needs_whole_record(frame: Frame, options: Options) -> bool:
    """Whether each place must be measured with all its steps at hand."""
    return bool(
        any(metric.compute for metric in requested(options.metrics))
        or options.weights == "mass"
        or frame.bins.is_climatology
        or isinstance(frame.places.space, Stations)
        or frame.sides[0].field.variable.aggregation == "anomaly"
    )


def tile_width(steps: int, resources: Resources) -> int:
    share = min(resources.memory / resources.workers / _THREAD_MEMORY, 1)
    return max(int(min(TILE_VALUES // steps, TILE_POINTS) * share), 1)


def points_with_data(sides: Sequence[Aligned], tile: slice) -> Ints:
    return tile.start + np.flatnonzero(np.all([side.has_data[tile] for side in sides], axis=0))


def side_values(side: Side, aligned: Mapping[Side, Aligned], points: Ints) -> Floats:
    """[step, point]; of an ensemble, its mean."""
    if side.others:
        return _members(side, aligned, points).mean(axis=0)
    return _own_values(side, aligned, points)


def _members(side: Side, aligned: Mapping[Side, Aligned], points: Ints) -> Floats:
    return np.stack([_own_values(member, aligned, points) for member in (side, *side.others)])


def _own_values(side: Side, aligned: Mapping[Side, Aligned], points: Ints) -> Floats:
    values = aligned[side].dense(points)
    if side.denominator is not None:
        denominator = aligned[side.denominator].dense(points)
        values /= np.where(denominator == 0, np.nan, denominator)
    return values


def measure_tile(
    frame: Frame,
    model: Side,
    aligned: Mapping[Side, Aligned],
    points: Ints,
    options: Options,
    asked: Asked,
) -> tuple[TileSums, StepSums]:
    """The model against the frame's reference, where every side of the frame has a value."""
    rows, space = aligned[model].rows, frame.places.space
    window = slice(rows.start, rows.stop)
    members = _members(model, aligned, points) if asked.members else None
    bounds = [side_values(end, aligned, points) for end in frame.bounds]
    pairs = Pairs(
        side_values(model, aligned, points) if members is None else members.mean(axis=0),
        side_values(frame.sides[0], aligned, points),
        frame.bins.weights(options.time_weights)[window],
        frame.bins.months[window],
        options.conventions,
    )
    for other in frame.sides[1:]:
        if other is not model:
            _blank_unpaired(pairs.reference, side_values(other, aligned, points))
    _blank_unpaired(pairs.model, pairs.reference)
    if isinstance(space, Stations) and options.min_years:
        _blank_short_records(pairs, frame, options.min_years)
    if model.field.variable.aggregation == "anomaly":
        _remove_time_means(pairs, members, bounds)

    monthly = moments.by_month(pairs.model, pairs.reference, pairs.weight, pairs.months, rows.start)
    extra = {m.id: m.function()(pairs) for m in requested(options.metrics) if m.compute}
    if asked.has_terms:
        event = asked.event
        threshold = quantiles(pairs.reference, event.level) if event and event.is_quantile else None
        sample = Sample(pairs.model, pairs.reference, members, event, threshold, bounds)
        extra |= stored(dict(totals_by_point(sample, pairs.weight)))
    sums = TileSums(points, monthly, extra)
    weight = place_weights(space, points, options.weights)
    if isinstance(space, Stations):
        sums.station_tables = station_tables(pairs, frame.bins, space.size)
    elif options.weights == "mass":
        weight = weight * np.abs(_time_means(pairs.reference, pairs.weight))
    by_step = moments.by_row(pairs.model, pairs.reference, weight)
    hashes = valid_hashes(pairs.model, pairs.reference, point_keys(space, points))
    return sums, StepSums(by_step, hashes)


def _remove_time_means(pairs: Pairs, members: Floats | None, bounds: Sequence[Floats]) -> None:
    """Each run loses its own mean over the pairs. The reference's bounds move with it."""
    for end in bounds:
        end -= _time_means(pairs.reference, pairs.weight)
    for values in (pairs.model, pairs.reference, *(() if members is None else members)):
        paired = np.where(np.isnan(pairs.model), np.nan, values)
        low, high = np.fmin.reduce(paired), np.fmax.reduce(paired)
        values -= _time_means(paired, pairs.weight)
        # Around 0, a constant's rounding would pass for variation.
        values[:, high - low <= moments.ROUNDING * np.maximum(-low, high)] *= 0


def _time_means(values: Floats, weight: Floats) -> Floats:
    valid = ~np.isnan(values)
    total = np.einsum("t,tp->p", weight, valid)
    return np.einsum("t,tp->p", weight, np.where(valid, values, 0)) / np.where(total > 0, total, 1)


def _blank_short_records(pairs: Pairs, frame: Frame, min_years: float) -> None:
    valid = ~np.isnan(pairs.model)
    start = frame.bins.start[valid.argmax(axis=0)]
    end = frame.bins.end[::-1][valid[::-1].argmax(axis=0)]
    year = (360 if frame.bins.calendar == "360_day" else 365) * 86400
    short = end - start < min_years * year
    pairs.model[:, short] = pairs.reference[:, short] = np.nan


@kernel
def _blank_unpaired(model: Floats, reference: Floats) -> None:
    for step in range(model.shape[0]):
        s, o = model[step], reference[step]
        for i in range(s.size):
            a, b = s[i], o[i]
            paired = (abs(a) < np.inf) & (abs(b) < np.inf)
            s[i], o[i] = (a if paired else np.nan), (b if paired else np.nan)

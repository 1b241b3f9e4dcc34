"""The common steps of a forecast and its reference, grouped by start and lead day."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import DAY, Ints, month_of, relabel
from strandline.catalog.field import Field, Part
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.forecast.shelf import Shelf, Values
from strandline.evaluator.forecast.sources import Source, parts_for, read_blend, real_start
from strandline.evaluator.forecast.sums import Round
from strandline.evaluator.layers import Blend
from strandline.evaluator.matching.time.common_steps import Record, common_steps, too_coarse
from strandline.evaluator.matching.time.steps import MONTH, Bins, real_times, span
from strandline.evaluator.matching.time.time_map import TimeMap, time_map

_MOST_VALUES = 4_000_000  # in one read of samples that are averaged
_DAYS_A_MONTH = 30


def shared_bins(fields: Sequence[Field], options: Options) -> Bins:
    """The reference comes first."""
    records = [Record(field.dataset, [part.time for part in field.parts]) for field in fields]
    bins, _ = common_steps(records, options)
    if bins.is_climatology:
        raise StrandlineError(
            "A forecast is scored on dates, so neither side can be a climatology or a constant. "
            f"Leave out --climatology, or choose another reference than {fields[0].dataset}."
        )
    for record in records:
        if any(too_coarse(axis, bins) for axis in record.axes):
            raise StrandlineError(
                f"{record.dataset} has steps longer than a {bins.step.name}. Change --step."
            )
    return bins


def rounds_of(fields: Sequence[Field], bins: Bins, min_coverage: float) -> dict[int, list[Round]]:
    """For each start that all the forecasts share, the lead days that they all cover."""
    first, *others = (_own_rounds(f, bins, min_coverage) for f in fields if f.is_forecast)
    return by_start([turn for turn in first if all(turn in other for other in others)])


def by_start(rounds: Sequence[Round]) -> dict[int, list[Round]]:
    starts: dict[int, list[Round]] = {}
    for turn in sorted(rounds):
        starts.setdefault(turn.time, []).append(turn)
    return starts


def at_common_times(starts: dict[int, list[Round]]) -> dict[int, list[Round]]:
    """Only the dates that are forecast at every lead day."""
    rounds = [turn for own in starts.values() for turn in own]
    dates: dict[int | None, set[int]] = {}
    for turn in rounds:
        dates.setdefault(turn.lead_day, set()).add(turn.start)
    common = [turn for turn in rounds if all(turn.start in own for own in dates.values())]
    if rounds and not common:
        raise StrandlineError(
            "No date is forecast at every lead day. Use --convention valid_times=all."
        )
    return by_start(common)


def _own_rounds(model: Field, bins: Bins, min_coverage: float) -> set[Round]:
    rounds = set()
    real_end = np.maximum(real_times(bins.end, bins.calendar), bins.real_start + 1)
    for part in model.parts:
        assert part.issued is not None
        start, end = span([part.time], bins.calendar)
        near = np.flatnonzero((bins.end >= start) & (bins.start < end))
        times = time_map(part.time, _some(bins, near), min_coverage)
        sampled = times.apply(np.ones((len(part.time), 1)))[:, 0]
        rows = near[sampled == sampled]
        lead_days = _lead_days(_some(bins, rows), part.issued, part.time.calendar)
        for day in set(lead_days.tolist()) - {0}:
            first, last = rows[lead_days == day][[0, -1]]
            limits = int(bins.real_start[first]), int(real_end[last])
            rounds.add(Round(real_start(part), day, *limits))
    return rounds


def _lead_days(bins: Bins, issued: int, calendar: str) -> Ints:
    """The one that holds most of each step, or of its first day; 0 if most of it is no forecast."""
    since = relabel(bins.start, bins.calendar, calendar) - issued
    half = (bins.end - bins.start - 1).clip(min=0) // 2  # a tie goes to the earlier day
    if bins.step.length >= MONTH:  # months differ in length, but their leads must line up
        days = _DAYS_A_MONTH * (month_of(bins.calendar, bins.start) - month_of(calendar, issued))
    else:
        days = (since + half.clip(max=(DAY - 1) // 2)) // DAY
    return np.where(since + half >= 0, days.clip(min=0) + 1, 0)


def _some(bins: Bins, rows: np.ndarray | slice) -> Bins:
    return replace(bins, start=bins.start[rows], end=bins.end[rows])


def rows_of(bins: Bins, turn: Round) -> range:
    return range(*np.searchsorted(bins.real_start, [turn.start, turn.end]))


def on_bins(
    source: Source, shelf: Shelf, start: int, bins: Bins, rows: range, blend: Blend, coverage: float
) -> Values:
    """A source's values [bin, point] for the forecast that starts at `start`."""
    field, whole = source.field, None
    for part in parts_for(field, start):
        own = _some(bins, slice(rows.start, rows.stop))
        key = (part.time, bins, rows, field.is_forecast)
        times = shelf.derived.get(key, 0, partial(_time_map, part, own, coverage))
        if not times.row.size:
            continue
        values = _part_on_bins(source, shelf, part, times, blend)
        if part.points is None and times.row.size == len(rows):
            return values
        if whole is None:
            whole = np.full((len(rows), field.space.size), np.nan)
        points = np.arange(field.space.size) if part.points is None else part.points
        whole[np.ix_(times.row, points)] = values[times.row]
    return np.full((len(rows), field.space.size), np.nan) if whole is None else whole


def _time_map(part: Part, bins: Bins, coverage: float) -> tuple[TimeMap, int]:
    times = time_map(part.time, bins, coverage, observed=part.issued is None)
    return times, int(bins.real_start[-1]) + 1


def _part_on_bins(source: Source, shelf: Shelf, part: Part, times: TimeMap, blend: Blend) -> Values:
    steps = range(times.first[0], times.stop[-1])
    one_each = times.row.size == times.length.size and times.first.tolist() == [*steps]
    if one_each and times.only_picks:
        return read_blend(source, shelf, part, steps, blend)
    size = source.field.space.size if part.points is None else part.points.size
    is_total = source.field.variable.aggregation == "total"
    if source.field.variable.aggregation == "class" and not times.only_picks:
        raise StrandlineError(f"{source.field.dataset} holds classes, which have no mean in time.")
    rows, sums = np.arange(times.length.size), np.zeros((2, times.length.size, size))
    batch = max(_MOST_VALUES // size, 1)
    for first in steps[::batch]:
        some = range(first, min(first + batch, steps.stop))
        numbers = np.array(some)
        durations = (times.sample_end - times.sample_start)[numbers]
        scale: Floats = 1 / durations if is_total else np.ones(len(some))
        times.add(read_blend(source, shelf, part, some, blend), scale, numbers, rows, sums)
    means = times.means(rows, sums)
    return means * times.length[:, None] if is_total else means

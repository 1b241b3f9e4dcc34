"""Choose the steps and the period on which fields are compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, format_time, labels_of, month_of, month_start, relabel
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.matching.time.steps import (
    MONTH,
    Bins,
    Step,
    coarsest_step,
    make_bins,
    named_step,
    own_bins,
    parse_period,
    span,
    step_length,
)

Period = tuple[int, int]

_NEARLY_WHOLE = 5 * DAY  # that a year may lack


class Record(NamedTuple):
    """The time axes of one field that are in use."""

    dataset: str
    axes: Sequence[TimeAxis]

    @property
    def has_years(self) -> bool:
        return self.axes[0].kind in ("mean", "snapshot")

    def describe(self) -> str:
        calendar = self.axes[0].calendar
        start, end = (format_time(calendar, time) for time in span(self.axes, calendar))
        return f"{self.dataset} runs from {start} to {end}"


def common_steps(records: Sequence[Record], options: Options) -> tuple[Bins, list[Period]]:
    """The bins, and the period that each record gives to them. The reference comes first."""
    kinds = {record.axes[0].kind for record in records}
    if "constant" in kinds or options.climatology == "year":
        return _climatology(records, "year", options)
    if "climatology" in kinds or options.climatology == "month":
        return _climatology(records, "year" if options.step == "year" else "month", options)
    step = _step(records, options)
    calendar = _calendar(records, step)
    start, end = period = _overlap(records, calendar, options)
    if step.length:
        bins = make_bins(step, calendar, start, end)
        if options.step == "coarser":
            bins = own_bins([axis for record in records for axis in record.axes], bins) or bins
        bins = _within(bins, options)
    else:
        times = np.unique(
            np.concatenate([relabel(a.start, a.calendar, calendar) for a in records[0].axes])
        )
        times = times[(times >= start) & (times < end)]
        bins = Bins(step, calendar, times, times)
    if not len(bins):
        raise _no_overlap(records, options)
    return bins, [period] * len(records)


def too_coarse(axis: TimeAxis, bins: Bins) -> bool:
    """Whether the axis would have to be refined."""
    return axis.kind in ("mean", "snapshot") and 0 < bins.step.length < step_length(axis)


def _step(records: Sequence[Record], options: Options) -> Step:
    reference, others = records[0].axes, [axis for r in records[1:] for axis in r.axes]
    observed_at_instants = all(axis.kind == "snapshot" for axis in reference)
    if options.step == "instant" and not observed_at_instants:
        raise StrandlineError(
            f"--step instant needs snapshots, but {records[0].dataset} holds means."
        )
    if options.step != "coarser":
        named, axes = named_step(options.step), [*others, *reference]
        is_own = all(axis.kind == "mean" and step_length(axis) == named.length for axis in axes)
        return coarsest_step(axes) if is_own else named  # their phase, so that none is split
    if observed_at_instants:
        spacing = min(step_length(axis) or np.inf for axis in reference)
        if all(axis.kind == "snapshot" or step_length(axis) < spacing for axis in others):
            return named_step("instant")
    return coarsest_step([*others, *reference])


def _calendar(records: Sequence[Record], step: Step) -> str:
    """The reference's for months and years; for days, one that has every side's dates."""
    owners = {axis.calendar: record.dataset for record in records for axis in record.axes}
    if len(owners) == 1 or step.length >= MONTH:
        return records[0].axes[0].calendar
    if "360_day" in owners:
        calendars = " and ".join(f"{name} ({dataset})" for name, dataset in owners.items())
        raise StrandlineError(
            f"The calendars {calendars} do not have the same days. Use --step month."
        )
    return "all_leap" if "all_leap" in owners else "standard"


def _overlap(records: Sequence[Record], calendar: str, options: Options) -> Period:
    spans = [parse_period(options.period, calendar), *(span(r.axes, calendar) for r in records)]
    start, end = max(start for start, _ in spans), min(end for _, end in spans)
    if start >= end:
        raise _no_overlap(records, options)
    return start, end


def _within(bins: Bins, options: Options) -> Bins:
    """Without the steps that reach outside the period that was asked for."""
    start, end = parse_period(options.period, bins.calendar)
    inside = (bins.start >= start) & (bins.end <= end)
    return Bins(bins.step, bins.calendar, bins.start[inside], bins.end[inside])


def _climatology(
    records: Sequence[Record], step: str, options: Options
) -> tuple[Bins, list[Period]]:
    """Over the shared years; records that share none each give their own."""
    calendar = records[0].axes[0].calendar
    edges = month_start(calendar, np.arange(0, 13, 1 if step == "month" else 12))
    bins = Bins(named_step(step), calendar, edges[:-1], edges[1:], is_climatology=True)
    dated = [record for record in records if record.has_years]
    spans = [span(record.axes, calendar) for record in dated]
    if dated and max(start for start, _ in spans) < min(end for _, end in spans):
        periods = [_overlap(dated, calendar, options)] * len(records)
        if len(dated) == len(records):
            return bins, periods
    elif dated and options.period != "overlap":
        raise _no_overlap(dated, options)
    else:
        periods = [span(record.axes, calendar) for record in records]
    if step == "year" and options.period == "overlap":
        periods = [_whole_years(*pair, calendar) for pair in zip(records, periods, strict=True)]
    return bins, periods


def _whole_years(record: Record, period: Period, calendar: str) -> Period:
    """A mean that stands for all years must hold each season equally often."""
    if not record.has_years:
        return period
    start, end = period
    month, seconds = labels_of(calendar, start)
    years = (int(month_of(calendar, end + _NEARLY_WHOLE - seconds)) - int(month)) // 12
    if not years:
        raise StrandlineError(
            f"{record.describe()}, too short for a yearly mean. To compare part of a year all "
            "the same, name it with --period."
        )
    return start, min(end, int(month_start(calendar, month + 12 * years) + seconds))


def _no_overlap(records: Sequence[Record], options: Options) -> StrandlineError:
    spans = ", and ".join(record.describe() for record in records)
    if options.period != "overlap":
        return StrandlineError(
            f"No whole step is shared within --period {options.period}: {spans}. Change --period."
        )
    return StrandlineError(
        f"No time is shared: {spans}. To compare separate periods, use --climatology month."
    )

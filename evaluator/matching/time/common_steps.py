"""Choose the steps and the period on which fields are compared.

In a climatology, `--min-coverage` is judged over all the years together, and a calendar month also
needs that share of one whole month. For a station with a file of its own, only the years that both
of its records span are counted.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from strandline.catalog.calendars import DAY, format_time, labels_of, month_of, month_start, relabel
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.matching.time.steps import (
    MONTH,
    YEAR,
    Step,
    Steps,
    coarsest_step,
    make_steps,
    named_step,
    own_steps,
    period_in,
    reach,
    span,
    spans_years,
    step_length,
)

Period = tuple[int, int]

_NEARLY_WHOLE = 5 * DAY  # that a year may lack


class Record(NamedTuple):
    """The time axes of one field that are in use."""

    dataset: str
    axes: tuple[TimeAxis, ...]

    @property
    def has_years(self) -> bool:
        return self.axes[0].kind in ("mean", "snapshot")

    def describe(self) -> str:
        calendar = self.axes[0].calendar
        start, end = (format_time(calendar, time) for time in span(self.axes, calendar))
        return f"{self.dataset} runs from {start} to {end}"


def common_steps(records: Sequence[Record], options: Options) -> tuple[Steps, list[Period]]:
    """The steps, and the period that each record gives to them. The reference comes first."""
    kinds = {record.axes[0].kind for record in records}
    is_one_mean = options.step == "coarser" and all(map(spans_years, records[0].axes))
    if "constant" in kinds or options.climatology == "year" or is_one_mean:
        return _climatology(records, "year", options)
    if "climatology" in kinds or options.climatology == "month":
        return _climatology(records, "year" if options.step == "year" else "month", options)
    steps, period = _dated_steps(records, _step(records, options), options)
    if not len(steps):
        raise _no_overlap(records, options)
    return steps, [period] * len(records)


def finest_steps(records: Sequence[Record], steps: Steps, options: Options) -> Steps | None:
    """The finest steps that the records share, if `steps` are means of several of those."""
    if not steps.step.length or (options.step == "coarser" and not steps.is_climatology):
        return None
    options = replace(options, step="coarser")
    axes = [axis for record in (*records[1:], records[0]) for axis in record.axes]
    step = _step(records, options)
    if not step.length and len(records[0].axes) > 1:  # each station has instants of its own
        step = coarsest_step(axes)
    if step.length < MONTH and {"360_day"} < {axis.calendar for axis in axes}:
        step = named_step("month")
    if step.length >= steps.step.length + steps.is_climatology:
        return None
    return _dated_steps(records, step, options)[0] or None


def _dated_steps(records: Sequence[Record], step: Step, options: Options) -> tuple[Steps, Period]:
    calendar = _calendar(records, step)
    start, end = period = _overlap(records, calendar, options)
    if not step.length:
        axes = records[0].axes
        times = np.unique(np.concatenate([relabel(a.start, a.calendar, calendar) for a in axes]))
        times = times[(times >= start) & (times < end)]
        return Steps(step, calendar, times, times), period
    steps = make_steps(step, calendar, start, end)
    if options.step == "coarser":
        steps = own_steps([axis for record in records for axis in record.axes], steps) or steps
    return _within(steps, records, options), period


def too_coarse(axis: TimeAxis, steps: Steps) -> bool:
    """Whether the axis would have to be refined. One mean of many years is a yearly mean."""
    if steps.is_climatology and len(steps) == 1 and spans_years(axis):
        return False
    return axis.kind in ("mean", "snapshot") and 0 < steps.step.length < step_length(axis)


def _step(records: Sequence[Record], options: Options) -> Step:
    reference, others = records[0].axes, [axis for r in records[1:] for axis in r.axes]
    observed_at_instants = all(axis.kind == "snapshot" for axis in reference)
    if options.step == "instant" and not observed_at_instants:
        raise StrandlineError(
            f"--step instant needs snapshots, but {records[0].dataset} holds means."
        )
    if options.step != "coarser":
        named, axes = named_step(options.step, options.year_start), [*others, *reference]
        if options.year_start != 1 and options.step == "year":
            _require_years_from(options.year_start, records)
            return named
        is_own = all(axis.kind == "mean" and step_length(axis) == named.length for axis in axes)
        return coarsest_step(axes) if is_own else named  # their phase, so that none is split
    if observed_at_instants:
        spacing = min(step_length(axis) or np.inf for axis in reference)
        if all(axis.kind == "snapshot" or step_length(axis) < spacing for axis in others):
            return named_step("instant")
    return coarsest_step([*others, *reference])


def _require_years_from(month: int, records: Sequence[Record]) -> None:
    for record in records:
        for axis in (axis for axis in record.axes if step_length(axis) == YEAR):
            if axis.kind == "mean" and month_of(axis.calendar, axis.start[0]) % 12 != month - 1:
                raise StrandlineError(
                    f"{record.dataset} holds means of years that begin in another month, and "
                    "values are never refined. Leave out --year-start and --step."
                )


def _calendar(records: Sequence[Record], step: Step) -> str:
    """The reference's for months and years. For composites of days, that of the side with them.

    For days and less, one that has every side's dates.
    """
    owners = {axis.calendar: record.dataset for record in records for axis in record.axes}
    if len(owners) == 1 or step.length >= MONTH:
        return records[0].axes[0].calendar
    if "360_day" in owners:
        calendars = " and ".join(f"{name} ({dataset})" for name, dataset in owners.items())
        raise StrandlineError(
            f"The calendars {calendars} do not have the same days. Use --step month."
        )
    for axis in (axis for record in records for axis in record.axes):
        if axis.kind == "mean" and step_length(axis) == step.length > DAY:
            return axis.calendar
    if step.length > DAY:
        return records[0].axes[0].calendar
    return "all_leap" if "all_leap" in owners else "standard"


def _overlap(records: Sequence[Record], calendar: str, options: Options) -> Period:
    spans = [period_in(calendar, options.period), *(span(r.axes, calendar) for r in records)]
    start, end = max(start for start, _ in spans), min(end for _, end in spans)
    if start >= end:
        raise _no_overlap(records, options)
    return start, end


def _within(steps: Steps, records: Sequence[Record], options: Options) -> Steps:
    """Without the steps that reach outside the period that was asked for, or beyond a record."""
    start, end = period_in(steps.calendar, options.period)
    if options.rules.averaging == "paired":
        for record in records:
            starts, ends = zip(*(reach(axis, steps.calendar) for axis in record.axes), strict=True)
            start, end = max(start, min(starts)), min(end, max(ends))
    return steps[np.flatnonzero((steps.start >= start) & (steps.end <= end))]


def _climatology(
    records: Sequence[Record], step: str, options: Options
) -> tuple[Steps, list[Period]]:
    """Over the shared years; records that share none each give their own."""
    calendar = records[0].axes[0].calendar
    edges = month_start(calendar, np.arange(0, 13, 1 if step == "month" else 12))
    steps = Steps(named_step(step), calendar, edges[:-1], edges[1:], is_climatology=True)
    dated = [record for record in records if record.has_years]
    spans = [span(record.axes, calendar) for record in dated]
    if dated and max(start for start, _ in spans) < min(end for _, end in spans):
        periods = [_overlap(dated, calendar, options)] * len(records)
        if len(dated) == len(records):
            return steps, periods
    elif dated and options.period != "overlap":
        raise _no_overlap(dated, options)
    else:
        periods = [span(record.axes, calendar) for record in records]
    if step == "year" and options.period == "overlap":
        periods = [_whole_years(*pair, calendar) for pair in zip(records, periods, strict=True)]
    return steps, periods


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
        f"No time is shared that makes a whole step: {spans}. To compare separate periods, use "
        "--climatology month."
    )

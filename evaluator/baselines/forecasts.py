"""A field on other dates: as a forecast with another's starts, held still, or year after year.

Persistence holds the last step that ends by the start of lead day 1. A snapshot at that very moment
belongs to lead day 1, and is not used. Derived variables, such as the mixed layer depth, come from
the persisted fields.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import DAY, Ints, labels_of, month_of, month_start, relabel
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.evaluator.baselines.sources import lengths, predicted, require_dated
from strandline.evaluator.matching.alignment import init_time_of
from strandline.evaluator.matching.time.steps import span

Reaches = Mapping[int, int]  # for each start, the end of its last lead; both are real dates
# For a start and the steps to predict, the step whose values each takes, or -1.
Origins = Callable[[TimeAxis, int, Ints], Ints]


def reaches_of(forecasts: Sequence[Field]) -> Reaches:
    reaches: dict[int, int] = {}
    for part in (part for forecast in forecasts for part in forecast.parts):
        start, end = init_time_of(part), span([part.time], "standard")[1]
        reaches[start] = max(end, reaches.get(start, end))
    return dict(sorted(reaches.items()))


def as_forecast(field: Field, reaches: Reaches) -> Field:
    require_dated(field)
    parts = list(_parts(field, reaches, lambda axis, issued, steps: steps))
    if not parts:
        raise StrandlineError(f"{field.dataset} has none of the forecasts' dates.")
    return predicted(field, field.dataset, parts, partial(as_forecast, reaches=reaches))


def persistence(field: Field, reaches: Reaches) -> Field:
    require_dated(field)
    parts = list(_parts(field, reaches, _last_known))
    if not parts:
        raise StrandlineError(
            f"{field.dataset} has no step that ends as a forecast starts, which persistence "
            "needs. Ingest it from a day earlier."
        )
    name = f"the persistence of {field.dataset}"
    return predicted(field, name, parts, partial(persistence, reaches=reaches))


def first_day_held(forecast: Field) -> Field:
    """A system's own persistence: the day before each start, if its files have it, else day 1."""

    def held(part: Part) -> Part:
        axis, length = part.time, lengths(forecast, part)
        over = axis.end + (axis.kind == "snapshot")
        assert part.issued is not None
        first = min(int(np.searchsorted(over, part.issued - DAY, side="right")), len(axis) - 1)
        since = (axis.start - axis.start[first]) % DAY * (axis.step < DAY)
        origins = np.searchsorted(axis.start, axis.start[first] + since, side="right") - 1
        return _taken(part, axis, origins, length / length[origins], part.issued)

    return _retimed(forecast, f"the persistence of {forecast.dataset}", held)


def every_year(field: Field, start: int, end: int) -> Field:
    """A climatology or a constant, dated in each year of [start, end). Others stay as they are."""
    if field.parts[0].time.kind in ("mean", "snapshot"):
        return field
    first, last = month_of("standard", [start, end]) // 12
    years = np.arange(first, last + 1)[:, None]

    def dated(part: Part) -> Part:
        def in_each_year(times: Ints) -> Ints:
            # By its label, so that the step which ends on 1 March takes in a leap day.
            months, seconds = labels_of(part.time.calendar, times)
            begins, ends = (month_start("standard", months + 12 * years + k) for k in (0, 1))
            return np.minimum(begins + seconds, ends).ravel()

        begins, ends = in_each_year(part.time.start), in_each_year(part.time.end)
        exists = np.flatnonzero(ends > begins)
        axis = TimeAxis(begins[exists], ends[exists])
        return _taken(part, axis, exists % len(part.time), np.ones(exists.size), None)

    return _retimed(field, field.dataset, dated)


def _retimed(field: Field, name: str, change: Callable[[Part], Part]) -> Field:
    """With each part changed, and those of its levels' depths and of its terms alike."""
    depths, terms = field.local_depths, field.ratio_of
    return replace(
        field,
        dataset=name,
        parts=tuple(map(change, field.parts)),
        local_depths=depths and _retimed(depths, name, change),
        ratio_of=terms and (_retimed(terms[0], name, change), _retimed(terms[1], name, change)),
    )


def _taken(part: Part, time: TimeAxis, origins: Ints, factors: Floats, issued: int | None) -> Part:
    read = _Taken(part, origins, factors)
    stamp = read.stamp if part.stamp else None
    return Part(time, read, np.arange(len(time)), part.points, issued, stamp)


def _last_known(axis: TimeAxis, issued: int, steps: Ints) -> Ints:
    """The last step before the start. Steps shorter than a day repeat the last day's cycle."""
    # A snapshot at the start itself belongs to lead day 1.
    over = axis.end + (axis.kind == "snapshot")
    if 0 < axis.step < DAY:
        same_hour = axis.start[steps] + (issued - over[steps]) // DAY * DAY
        origins = np.searchsorted(axis.start, same_hour)
        return np.where((axis.start[origins] == same_hour) & (over[origins] <= issued), origins, -1)
    last = int(np.searchsorted(over, issued, side="right")) - 1
    usual = axis.step if axis.kind == "snapshot" else axis.end[last] - axis.start[last]
    follows_on = last + 1 < len(axis) and axis.start[last + 1] == axis.end[last]
    return np.full(steps.size, last if follows_on or issued - over[last] < usual else -1)


def _parts(field: Field, reaches: Reaches, origins_of: Origins) -> Iterator[Part]:
    for part in field.parts:
        axis, length = part.time, lengths(field, part)
        over = axis.end + (axis.kind == "snapshot")
        for limits in reaches.items():
            issued, end = relabel(limits, "standard", axis.calendar).tolist()
            steps = np.arange(np.searchsorted(over, issued, "right"), axis.start.searchsorted(end))
            origins = origins_of(axis, issued, steps)
            steps, origins = steps[origins >= 0], origins[origins >= 0]
            if steps.size:
                time = replace(axis, start=axis.start[steps], end=axis.end[steps])
                read = _Taken(part, origins, length[steps] / length[origins])
                stamp = read.stamp if part.stamp else None
                yield Part(time, read, part.chunk_of_step[steps], part.points, issued, stamp)


@dataclass(frozen=True, eq=False)
class _Taken:
    """Each step has the values of its origin in another part."""

    source: Part
    origins: Ints
    factors: Floats

    def __call__(
        self, steps: Ints, levels: Ints | None = None, points: Ints | None = None, member: int = 0
    ) -> Slab:
        origins, which = np.unique(self.origins[steps], return_inverse=True)
        values, scale, offset = self.source.read(origins, levels, points, member)
        return Slab(values[which], scale[which] * self.factors[steps], offset)

    def stamp(self, steps: Ints) -> str:
        assert self.source.stamp
        return self.source.stamp(np.unique(self.origins[steps]))

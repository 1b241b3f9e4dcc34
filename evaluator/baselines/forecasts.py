"""A dated field as a forecast with another's starts: as it is, or held at its last state."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from strandline.catalog.calendars import DAY, Ints, relabel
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
        values, scale, offset = self.source.read(origins, levels, points)
        return Slab(values[which], scale[which] * self.factors[steps], offset)

    def stamp(self, steps: Ints) -> str:
        assert self.source.stamp
        return self.source.stamp(np.unique(self.origins[steps]))

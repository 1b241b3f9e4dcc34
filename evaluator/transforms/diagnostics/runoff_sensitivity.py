"""By how many percent runoff changes with a percent more rain, or with a degree of warming.

As in Lehner et al. (2019): runoff is regressed on precipitation, temperature and their product,
all as anomalies of five-year means of water years.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from strandline.catalog.calendars import DAY, Ints, month_of, month_start
from strandline.catalog.field import Field, Part, Slab
from strandline.catalog.space import Floats
from strandline.catalog.time_axis import TimeAxis
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.chunk_cache import uncached

WINDOW, LEAST_YEARS = 5, 15
_OCTOBER = 9


def _sensitivity(term: int, fields: Sequence[Field], context: Context) -> Field:
    if fields[0].is_forecast or fields[0].depths is not None:
        raise StrandlineError("it needs a simulation with no levels.")
    parts = []
    for sources in zip(*(field.parts for field in fields), strict=True):
        axis = sources[0].time
        years = _water_years(axis, context.options.period)
        start, end = (month_start(axis.calendar, np.array([month])) for month in (0, 12))
        time = TimeAxis(start, end, axis.calendar, "constant")
        read = partial(_read, term, sources, years)
        parts.append(Part(time, read, np.zeros(1, np.int64), sources[0].points))
    return replace(fields[0], parts=tuple(parts))


def _water_years(axis: TimeAxis, period: str) -> list[Ints]:
    """The steps of each whole one."""
    from strandline.evaluator.matching.time.steps import period_in

    start, end = period_in(axis.calendar, period)
    months = np.asarray(month_of(axis.calendar, (axis.start + axis.end) // 2)) - _OCTOBER
    inside = (axis.start >= start) & (axis.end <= end)
    years = {y: np.flatnonzero(inside & (months // 12 == y)) for y in np.unique(months // 12)}
    whole = [y for y, steps in years.items() if np.unique(months[steps]).size == 12]
    if len(whole) < LEAST_YEARS or np.diff(whole).max() > 1 or axis.step > 31 * DAY:
        raise StrandlineError(f"it needs every month of {LEAST_YEARS} water years in a row.")
    return [years[year] for year in whole]


def _read(
    term: int, sources: Sequence[Part], years: Sequence[Ints], steps: Ints,
    levels: Ints | None = None, points: Ints | None = None, member: int = 0,
) -> Slab:  # fmt: skip
    def running_means(source: Part) -> Floats:
        lengths = np.maximum(source.time.end - source.time.start, 1)
        with uncached():
            yearly = [
                np.average(
                    source.read(own, None, points, member).converted()[:, 0], 0, lengths[own]
                )
                for own in years
            ]
        return sliding_window_view(np.array(yearly, np.float64), WINDOW, axis=0).mean(axis=-1)

    runoff, rain, warmth = map(running_means, sources)
    with np.errstate(invalid="ignore", divide="ignore"):
        runoff, rain = (100 * (own / own.mean(axis=0) - 1) for own in (runoff, rain))
    warmth -= warmth.mean(axis=0)
    terms = np.stack([rain, warmth, rain * warmth, np.ones_like(rain)], axis=-1).swapaxes(0, 1)
    known = np.isfinite(runoff + rain + warmth).all(axis=0)
    known[known] = np.linalg.matrix_rank(terms[known]) == terms.shape[-1]
    slopes = np.full(known.size, np.nan)
    slopes[known] = (np.linalg.pinv(terms[known])[:, term] * runoff.T[known]).sum(axis=1)
    return Slab(np.tile(slopes, (len(steps), 1, 1)), np.ones(len(steps)))


_of_runoff = partial(
    Transform,
    inputs=("runoff", "precipitation", "air_temperature"),
    on_request=True,
    of_regions=True,
)
# fmt: off
TRANSFORMS = (
    _of_runoff("runoff_precipitation_sensitivity", "Sensitivity of runoff to precipitation", "1",
               function=partial(_sensitivity, 0)),
    _of_runoff("runoff_temperature_sensitivity", "Sensitivity of runoff to temperature", "% K-1",
               function=partial(_sensitivity, 1)),
)
# fmt: on

"""Take the tide and the mean level out of each gauge's series, on both sides.

UTide gives the constituents, with their nodal corrections and astronomical arguments. They are
fitted as by its `solve(method="ols", trend=False)`, but to both sides and all members at once.

The fit is at the times where both sides have a value. A record with long gaps gets fewer
constituents. A forecast is fitted for each lead day, over its starts.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from utide import constit_index_dict, ut_constants
from utide.harmonics import ut_E

from strandline.catalog.calendars import DAY, ENDLESS, Ints
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.time.steps import HOUR, Steps
from strandline.evaluator.pairs import Pairs, Tide

LONGEST_STEP = 3 * HOUR
_KNOWN = ut_constants.const  # `freq`, and `df` to the nearest greater one, in cycles an hour
_FIRST_DAY = 719_163  # UTide's number for 1 January 1970
_WORST_CONDITION = 1000  # of the normal equations
_ROWS_AT_ONCE = 20_000
_MID_LATITUDE = 45.0  # for a gauge with no position; only the smallest corrections depend on it


def require_tidal_steps(steps: Steps) -> None:
    spacing = steps.step.length or np.median(np.diff(steps.start, append=ENDLESS))
    if steps.is_climatology or steps.calendar != "standard" or spacing > LONGEST_STEP:
        raise StrandlineError(
            "--detide needs real dates, 3 hours apart or less. To take out only each gauge's "
            "mean level, use --convention datum=mean instead."
        )


def without_tides(pairs: Pairs, step_length: int) -> Pairs:
    """The residuals. A place is blanked if its pairs are too few to tell M2."""
    members = np.empty((0, *pairs.model.shape)) if pairs.members is None else pairs.members
    sides = np.concatenate([[pairs.model, pairs.reference], members])
    fitted, tides = np.full(sides.shape, np.nan), []
    space, points = pairs.places.space, pairs.places.points
    assert space is not None and points is not None
    for place, lat in enumerate(np.nan_to_num(space.lat[points], nan=_MID_LATITUDE)):
        rows = np.flatnonzero(~np.isnan(pairs.model[:, place]))
        time = pairs.times.start[rows] + step_length // 2
        # UTide divides by the sine of the latitude.
        tide, fitted[:, rows, place] = _fit(time, lat or 1.0, sides[:, rows, place])
        tides.append(tide)
    model, reference, *_ = residuals = sides - fitted
    return replace(
        pairs, given_model=model, given_reference=reference, tides=tides,
        members=None if pairs.members is None else residuals[2:],
        auxiliary={name: values - fitted[1] for name, values in pairs.auxiliary.items()},
    )  # fmt: skip


def _fit(time: Ints, lat: float, sides: Floats) -> tuple[Tide | None, Floats]:
    """The constituents, and the mean and tide [side, time] that they give."""
    nothing = None, np.full(sides.shape, np.nan)
    if time.size < 2:
        return nothing
    hours, spacing = np.ptp(time) / HOUR, np.median(np.diff(time)) / HOUR
    chosen = np.flatnonzero((_KNOWN.df >= 1 / hours) & (2 * spacing * _KNOWN.freq < 1))
    if constit_index_dict["M2"] not in chosen:
        return nothing
    size = 1 + 2 * chosen.size
    normal, projected = np.zeros((size, size)), np.zeros((size, len(sides)))
    for rows, waves in _waves(time, lat, chosen):
        normal += waves.T @ waves
        projected += waves.T @ sides[:, rows].T
    # A record with long gaps separates no more constituents than a shorter one would.
    while True:
        kept = _KNOWN.df[chosen] >= 1 / hours
        if constit_index_dict["M2"] not in chosen[kept]:
            return nothing
        used = np.append(True, kept.repeat(2))
        if np.linalg.cond(normal[used][:, used]) <= _WORST_CONDITION:
            break
        hours *= 0.8
    chosen, solved = chosen[kept], np.linalg.solve(normal[used][:, used], projected[used])
    fitted = np.concatenate([waves @ solved for _, waves in _waves(time, lat, chosen)])
    model, reference, *_ = (solved[1::2] + 1j * solved[2::2]).T
    return Tide(_KNOWN.name[chosen].tolist(), 1 / _KNOWN.freq[chosen], model, reference), fitted.T


def _waves(time: Ints, lat: float, chosen: Ints) -> Iterator[tuple[slice, Floats]]:
    """Some rows at a time: a column of ones, then each constituent's cosine and sine.

    Nodal corrections take years to change, so they are found once a day, at noon.
    """
    frequency = _KNOWN.freq[chosen]
    for first in range(0, time.size, _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        days, day = np.unique(time[rows] // DAY, return_inverse=True)
        seconds, second = np.unique(time[rows] % DAY, return_inverse=True)
        noon = days + _FIRST_DAY + 0.5
        at_noon = ut_E(noon, noon[0], frequency, chosen, lat, [False] * 4, None)
        since = np.exp(2j * np.pi * np.outer(seconds / HOUR - 12, frequency))
        waves = np.ascontiguousarray(at_noon[day] * since[second]).view(np.float64)
        yield rows, np.column_stack([np.ones(day.size), waves])

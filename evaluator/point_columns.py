"""From a tile's monthly moments to its rows of the tables that have a row for each place."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Stations
from strandline.common.compiled import kernel
from strandline.common.schema import EXTREMES
from strandline.evaluator import moments as m
from strandline.evaluator.execution.scratch import Shelf
from strandline.evaluator.frame import Frame
from strandline.evaluator.matching.time.steps import MONTH
from strandline.evaluator.measure import TileSums
from strandline.evaluator.place_columns import place_columns, place_weights
from strandline.evaluator.tables import Labels, table

SEASONS = {"DJF": (11, 0, 1), "MAM": (2, 3, 4), "JJA": (5, 6, 7), "SON": (8, 9, 10)}
# A run on more places stores their statistics in single precision, at half the size.
MAX_DOUBLE_PLACES = 100_000
_SAMPLED_PLACES = 50_000
_CYCLE = ("phase_shift", "model_amplitude", "reference_amplitude", "model_iav", "reference_iav")
_NOT_BY_SEASON = {column.name for column in EXTREMES}
_BY_SEASON_TOO = ("station", "lat", "lon", "place_weight")

Columns = dict[str, Any]


class TileRows(NamedTuple):
    tables: list[tuple[str, Callable[[], pa.Table]]]
    stations: list[str]  # that have pairs
    pattern: Floats  # the moments of the two time means, across places
    some_means: Floats  # [model or reference, a sample of places]
    extremes: Floats  # [model or reference, lowest or highest]


def tile_rows(
    sums: TileSums, frame: Frame, weights: str, level: Columns, shelf: Shelf
) -> TileRows | None:
    space, bins = frame.places.space, frame.bins
    by_season = [m.merge(*(sums.monthly[month] for month in months)) for months in SEASONS.values()]
    whole = m.merge(*by_season)
    if not whole[m.N].any():
        return None
    cycle = np.empty((len(_CYCLE), sums.points.size))
    _cycles(sums.monthly, whole, bins.months, cycle)
    statistics = _statistics(whole) | dict(zip(_CYCLE, cycle, strict=True))
    means = np.stack([statistics["model_mean"], statistics["reference_mean"]])

    where = place_columns(space, sums.points)
    where["place_weight"] = weight = place_weights(space, sums.points, weights)
    if isinstance(space, Stations):
        described = frame.places.attributes.items()
        where["attributes"] = {name: [texts[p] for p in sums.points] for name, texts in described}
    elif weights == "mass":
        weight *= np.abs(means[1])

    dtype = np.float64 if space.size <= MAX_DOUBLE_PLACES else np.float32
    columns = level | where | _in(dtype, statistics) | {"extra": sums.extra}
    tables = [("points", _rows_with_pairs(columns))]
    where = level | {name: where[name] for name in _BY_SEASON_TOO if name in where}
    for name, season in zip(SEASONS, by_season, strict=True) if bins.step.length <= MONTH else ():
        base = {k: v for k, v in _statistics(season).items() if k not in _NOT_BY_SEASON}
        tables.append(("seasons", _rows_with_pairs(where | _in(dtype, base) | {"season": name})))
    for name, columns in sums.station_tables.items():
        columns["station"] = Labels(where["station"].texts, columns.pop("point"))
        tables.append((name, table(level | columns)))

    paired = np.flatnonzero(whole[m.N])
    lowest = whole[m.MODEL_MIN : m.REFERENCE_MIN + 1].min(axis=1)
    highest = whole[m.MODEL_MAX : m.REFERENCE_MAX + 1].max(axis=1)
    return TileRows(
        [(name, shelf.keep_table(rows)) for name, rows in tables],
        [space.ids[p] for p in sums.points[paired]] if isinstance(space, Stations) else [],
        m.by_row(means[:1], means[1:], weight),
        means[:, paired[:: space.size // _SAMPLED_PLACES + 1]],
        np.column_stack([lowest, highest]),
    )


def _statistics(moments: Floats) -> Columns:
    return {"time_weight": moments[m.WEIGHT], **m.base_columns(moments)}


def _in(dtype: type, columns: dict[str, NDArray[Any]]) -> Columns:
    """Copies, so that what they were views of can go."""
    return {name: v.astype(dtype) if v.dtype.kind == "f" else v for name, v in columns.items()}


def _rows_with_pairs(columns: Columns) -> pa.Table:
    paired = columns["n"] > 0
    return table(columns, None if paired.all() else np.flatnonzero(paired))


@kernel
def _cycles(monthly: Floats, whole: Floats, month_of_step: Ints, out: Floats) -> None:
    """The columns `_CYCLE`. Of months that tie for the peak, the first wins."""
    for i in range(whole.shape[1]):
        complete, repeats = True, False
        for month in range(12):
            if monthly[month, m.N, i] == 0:
                complete = False
            elif not repeats:
                first, last = monthly[month, m.FIRST_STEP, i], monthly[month, m.LAST_STEP, i]
                repeats = month_of_step[int(first)] != month_of_step[int(last)]
        shift = 0.0
        for side in range(2):
            size = max(abs(whole[m.MODEL_MIN + side, i]), abs(whole[m.MODEL_MAX + side, i]))
            noise, low, high, peak, within = m.ROUNDING * size, np.inf, -np.inf, 0, 0.0
            for month in range(12):
                mean = monthly[month, m.MODEL_MEAN + side, i]
                peak = month if mean > high + noise else peak
                low, high = min(low, mean), max(high, mean)
                within += monthly[month, m.MODEL_M2 + side, i]
            iav, varies = np.sqrt(within / whole[m.WEIGHT, i]), high - low > noise
            shift += (1 - 2 * side) * peak if complete and varies else np.nan
            out[1 + side, i] = (high - low if varies else 0.0) if complete else np.nan
            out[3 + side, i] = (iav if iav > noise else 0.0) if repeats else np.nan
        out[0, i] = shift

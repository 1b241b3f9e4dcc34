"""The means, spreads and errors that every run stores, by step, by place and by season."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.time.steps import MONTH, Steps
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics import moments as m
from strandline.evaluator.statistics.statistic import Columns, PlaceRows, State, Statistic, Tables
from strandline.evaluator.tables import Labels, joined_columns

SEASONS = {"DJF": (11, 0, 1), "MAM": (2, 3, 4), "JJA": (5, 6, 7), "SON": (8, 9, 10)}
EXTREMES = ("model_min", "model_max", "reference_min", "reference_max")
_CYCLE = ("phase_shift", "model_amplitude", "reference_amplitude", "model_iav", "reference_iav")


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    steps = first.steps if isinstance(first, FixedPlaces) else None
    return [Errors(steps, by_month=not first.is_forecast)]


def _within_seasons(steps: Steps) -> bool:
    return steps.step.length <= MONTH or steps.step.name == "season"


def season_of(months: Ints) -> Ints:
    """0 for December to February."""
    return (months + 1) % 12 // 3


class Errors(Statistic):
    """A simulation keeps each place's moments by calendar month, which gives its annual cycle.

    A forecast has a map for each lead day, and keeps only the seasons that it has met.
    """

    def __init__(self, steps: Steps | None, by_month: bool) -> None:
        self._by_month, self._has_seasons = by_month, steps and _within_seasons(steps)

    def by_step(self, pairs: Pairs) -> State:
        moments = m.by_row(pairs.given_model, pairs.given_reference, pairs.places.weight)
        return {"moments": moments, "weight": pairs.weight}

    def by_place(self, pairs: Pairs) -> State:
        state, months = {"weight": pairs.places.weight}, pairs.months
        if self._by_month:
            return state | {
                "months": m.by_month(pairs.model, pairs.reference, pairs.weight, months)
            }
        seasons = season_of(months)
        for number, name in enumerate(SEASONS):
            if (within := seasons == number).any():
                some = slice(None) if within.all() else within
                state[name] = m.by_point(
                    pairs.model[some], pairs.reference[some], pairs.weight[some]
                )
        return state

    def add(self, name: str, first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
        if name == "months":
            return np.stack([m.merge(*both) for both in zip(first, second, strict=True)])
        return first if name == "weight" else m.merge(first, second)

    def step_tables(self, state: State, time: Ints) -> Tables:
        weights = {"place_weight": state["moments"][m.WEIGHT], "time_weight": state["weight"]}
        return {"steps": weights | m.base_columns(state["moments"])}

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        seasons = {name: state[name] for name in SEASONS if name in state}
        if self._by_month:
            seasons = {name: m.merge(*state["months"][[*own]]) for name, own in SEASONS.items()}
        whole = m.merge(*seasons.values())
        points = _columns(whole, places) | {"place_weight": state["weight"]}
        if self._by_month:
            cycle = np.empty((len(_CYCLE), whole.shape[1]))
            _cycles(state["months"], whole, cycle)
            points |= {n: own.astype(places.dtype) for n, own in zip(_CYCLE, cycle, strict=True)}
        if not self._has_seasons:
            return {"points": points}
        where = {k: v for k, v in places.columns.items() if k in ("station", "lat", "lon")}
        where["place_weight"] = state["weight"]
        rows = [
            where
            | {k: v for k, v in _columns(moments, places).items() if k not in EXTREMES}
            | {"season": Labels([name], np.zeros(whole.shape[1], np.int32))}
            for name, moments in seasons.items()
        ]
        return {"points": points, "seasons": joined_columns(rows)}


def _columns(moments: Floats, places: PlaceRows) -> Columns:
    """Copies, so that what they were views of can go."""
    columns = {"time_weight": moments[m.WEIGHT] / places.cells, **m.base_columns(moments)}
    return {name: own if name == "n" else own.astype(places.dtype) for name, own in columns.items()}


@kernel
def _cycles(monthly: Floats, whole: Floats, out: Floats) -> None:
    """The columns `_CYCLE`. Of months that tie for the peak, the first wins."""
    for i in range(whole.shape[1]):
        complete, repeats = True, False
        for month in range(12):
            complete &= monthly[month, m.N, i] > 0
            repeats |= monthly[month, m.LAST_MONTH, i] > monthly[month, m.FIRST_MONTH, i]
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

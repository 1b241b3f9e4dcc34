"""Each place's means of a variable and its driver, from which a relationship is drawn."""

from collections.abc import Mapping, Sequence

import numpy as np

from strandline.catalog.field import Field
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import PlaceRows, State, Statistic, Tables
from strandline.evaluator.tables import Labels, joined_columns

_MEANS = ("model_mean", "reference_mean", "model_driver", "reference_driver")
_WHERE = ("station", "lat", "lon")


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    return [DriverMeans(first.drivers)] if isinstance(first, FixedPlaces) and first.drivers else []


class DriverMeans(Statistic):
    """All four means are over the steps at which all four have a value."""

    def __init__(self, drivers: Mapping[str, Field]) -> None:
        self._labels = {
            use: {
                "driver": one.variable.id,
                "driver_reference": one.dataset,
                "driver_unit": one.variable.unit,
            }
            for use, one in drivers.items()
        }

    def by_place(self, pairs: Pairs) -> State:
        state = {}
        for use in self._labels:
            drivers = [pairs.auxiliary[f"{use} {side}"] for side in ("model", "reference")]
            known = np.isfinite(pairs.model + drivers[0] + drivers[1])
            terms = (np.ones(()), pairs.model, pairs.reference, *drivers)
            sums = [pairs.weight @ np.where(known, term, 0) for term in terms]
            state[use] = np.array([known.sum(axis=0), *sums])
        return state

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        rows = []
        for use, (count, weight, *sums) in state.items():
            means = np.array(sums) / np.where(weight > 0, weight, np.nan)
            first = np.zeros(count.size, np.int32)
            rows.append(
                {name: own for name, own in places.columns.items() if name in _WHERE}
                | {name: Labels([text], first) for name, text in self._labels[use].items()}
                | dict(zip(_MEANS, means.astype(places.dtype), strict=True))
                | {"n": count.astype(np.int64)}
            )
        return {"drivers": joined_columns(rows)}

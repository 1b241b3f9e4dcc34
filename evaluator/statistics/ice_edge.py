"""The integrated ice-edge error: the area where only one side has ice (Goessling et al., 2016)."""

from collections.abc import Sequence

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Stations
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.matching.place_columns import land_areas
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.events import past_rounding
from strandline.evaluator.statistics.statistic import State, Statistic, Tables
from strandline.evaluator.variables import ICE
from strandline.metrics.of_ocean import OF_ICE_EDGE


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    first = matchers[0]
    if first.reference.variable.id != ICE or not isinstance(first, FixedPlaces):
        return []
    space = first.places.space
    if isinstance(space, Stations) or not first.has_own_values:
        return []
    if (area := land_areas(space, np.arange(space.size))) is None:
        return []
    edge, unit = options.rules.ice_edge, first.reference.variable.unit
    if unit != "1":
        from cf_units import Unit

        edge = Unit("1").convert(edge, Unit(unit))
    return [IceEdge(np.nan_to_num(area) / 1e6, past_rounding(edge))]


class IceEdge(Statistic):
    """Areas are in km2, whatever the weights. A lead day with several steps has their mean."""

    needs, metrics = "planes", OF_ICE_EDGE

    def __init__(self, area: Floats, edge: float) -> None:
        self._area, self._edge = area, edge

    def by_step(self, pairs: Pairs) -> State:
        said, seen = pairs.model > self._edge, pairs.reference > self._edge
        area = self._area[pairs.places.points]
        steps = np.where(np.isnan(pairs.model).all(axis=1), 0.0, 1.0)
        return {"over": (said & ~seen) @ area, "under": (~said & seen) @ area, "steps": steps}

    def step_tables(self, state: State, time: Ints) -> Tables:
        steps = np.where(state["steps"] > 0, state["steps"], np.nan)
        over, under = state["over"] / steps, state["under"] / steps
        return {"steps": {"extra": {"iiee": over + under, "iiee_over": over, "iiee_under": under}}}

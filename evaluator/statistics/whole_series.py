"""The metrics that take each place's whole series, such as ranks and peaks."""

from collections.abc import Sequence
from dataclasses import replace

from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import PlaceRows, State, Statistic, Tables
from strandline.metrics import Metric, requested


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    metrics = [metric for metric in requested(options.metrics) if metric.compute]
    is_wanted = metrics and isinstance(matchers[0], FixedPlaces)
    return [WholeSeries(metrics, options.year_start)] if is_wanted else []


class WholeSeries(Statistic):
    """A forecast has a series for each lead day, which runs over its starts."""

    needs = "series"

    def __init__(self, metrics: Sequence[Metric], year_start: int) -> None:
        self.metrics, self._year_start = metrics, year_start

    def by_place(self, pairs: Pairs) -> State:
        if self._year_start != pairs.year_start:
            pairs = replace(pairs, year_start=self._year_start)
        return {metric.id: metric.function()(pairs) for metric in self.metrics}

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        return {"points": {"extra": state}}

"""The metrics that take each place's whole series, such as ranks and peaks."""

from collections.abc import Sequence

from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import PlaceRows, State, Statistic, Tables
from strandline.metrics import Metric, requested


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    metrics = [metric for metric in requested(options.metrics) if metric.compute]
    return [WholeSeries(metrics)] if metrics and isinstance(matchers[0], FixedPlaces) else []


class WholeSeries(Statistic):
    """A forecast has a series for each lead day, which runs over its starts."""

    needs = "series"

    def __init__(self, metrics: Sequence[Metric]) -> None:
        self.metrics = metrics

    def by_place(self, pairs: Pairs) -> State:
        return {metric.id: metric.function()(pairs) for metric in self.metrics}

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        return {"points": {"extra": state}}

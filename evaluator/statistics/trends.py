"""Keep both sides' trends beside the metric `trend_error`, for the view `trends`."""

from collections.abc import Sequence

from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.statistic import PlaceRows, State, Statistic, Tables
from strandline.metrics import requested


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    is_asked = any(metric.id == "trend_error" for metric in requested(options.metrics))
    return [Trends()] if is_asked and isinstance(matchers[0], FixedPlaces) else []


class Trends(Statistic):
    needs = "series"

    def by_place(self, pairs: Pairs) -> State:
        from strandline.evaluator.statistics.series_metrics.trends import trends

        return trends(pairs)

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        return {"points": {"extra": state}}

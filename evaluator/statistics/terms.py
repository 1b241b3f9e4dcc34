"""Statistics that are a weighted mean, or a count, of some term of each pair."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.config.options import Options
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs, Values, once_per_block
from strandline.evaluator.statistics.statistic import PlaceRows, State, Statistic, Tables
from strandline.metrics import Metric, requested

Terms = Iterator[tuple[str, Values]]  # each a name, and a value [step, place] for every pair

_WEIGHT = "weight"


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    """Those of the metrics that are declared with `per_pair`."""
    metrics = [metric for metric in requested(options.metrics) if metric.per_pair]
    return [MeansOfTerms(partial(_of_metric, metric), [metric]) for metric in metrics]


def _of_metric(metric: Metric, pairs: Pairs) -> Terms:
    assert metric.per_pair
    found = metric.per_pair(pairs)
    yield from found.items() if isinstance(found, Mapping) else [(metric.id, found)]


class MeansOfTerms(Statistic):
    """Stores each of `terms` in the column `extra`, by step and by place.

    Those named in `counts` are added up with no weights. Means and counts both pool, so a metric
    that is declared over them is right for one place, for a region and for the whole run.
    """

    def __init__(
        self, terms: Callable[[Pairs], Terms], metrics: Sequence[Metric], counts: Iterable[str] = ()
    ) -> None:
        self.terms, self.metrics, self.counts = terms, metrics, set(counts)

    def by_step(self, pairs: Pairs) -> State:
        return _totals(pairs, self)[0]

    def by_place(self, pairs: Pairs) -> State:
        return _totals(pairs, self)[1]

    def step_tables(self, state: State, time: Ints) -> Tables:
        return {"steps": {"extra": self._stored(state)}}

    def place_tables(self, state: State, places: PlaceRows) -> Tables:
        return {"points": {"extra": self._stored(state)}}

    def _stored(self, totals: State) -> State:
        weight = np.where(totals[_WEIGHT] > 0, totals[_WEIGHT], np.nan)
        return {
            name: total if name in self.counts else total / weight
            for name, total in totals.items()
            if name != _WEIGHT
        }


@once_per_block
def _totals(pairs: Pairs, statistic: MeansOfTerms) -> tuple[State, State]:
    """By step and by place. The terms come one at a time, to spare memory."""
    paired = ~np.isnan(pairs.model)
    by_step = {_WEIGHT: np.einsum("p,tp->t", pairs.places.weight, paired)}
    by_place = {_WEIGHT: np.einsum("t,tp->p", pairs.weight, paired)}
    for name, term in statistic.terms(pairs):
        values = np.where(paired, term, 0.0)
        if name in statistic.counts:
            by_step[name], by_place[name] = values.sum(axis=1), values.sum(axis=0)
        else:
            by_step[name] = np.einsum("p,tp->t", pairs.places.weight, values)
            by_place[name] = np.einsum("t,tp->p", pairs.weight, values)
    return by_step, by_place

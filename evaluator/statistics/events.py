"""Hits, misses and false alarms of an event, such as a flood or a heat wave."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from strandline.catalog.space import Floats
from strandline.common.digest import digest
from strandline.common.errors import StrandlineError
from strandline.config.events import Event
from strandline.config.options import Options
from strandline.evaluator.matching.fixed_places import FixedPlaces
from strandline.evaluator.matching.matcher import Matcher
from strandline.evaluator.pairs import Pairs, Values
from strandline.evaluator.statistics.distributions import quantile
from strandline.evaluator.statistics.statistic import Statistic
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.metrics.of_ensembles import OF_EVENTS, OUTCOMES

_SINGLE_ROUNDING = 2.0**-24


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    if not (rule := options.events.get(matchers[0].reference.variable.id)):
        return []
    event = Event.parse(rule)
    thresholds: dict[str | None, Floats] = {}
    for matcher in matchers if event.is_quantile else ():
        if not isinstance(matcher, FixedPlaces) or matcher.reference.is_forecast:
            raise StrandlineError(
                f"{matcher.reference.dataset} has no record at fixed places, which a quantile in "
                "--event needs. Give a value, or choose another reference with --against."
            )
        if matcher.is_forecast:
            found = _record_quantiles(matcher, event.level)
            thresholds |= {level.layer: found for level in matcher.layers}
    statistic = MeansOfTerms(partial(_terms, event, thresholds), OF_EVENTS, counts=OUTCOMES)
    statistic.details = {"event": str(event)}
    statistic.stamp = digest(*(values.tobytes() for values in thresholds.values()))
    if event.is_quantile and not thresholds:
        statistic.needs = "series"
    return [statistic]


def _record_quantiles(matcher: FixedPlaces, share: float) -> Floats:
    """From a forecast's first start to its last day, so that every lead day has one threshold."""
    from strandline.evaluator.execution.tiles import whole_series

    found = np.full(matcher.places.space.size, np.nan)
    for points, (values,) in whole_series(matcher.ground, matcher.resources, sides=1):
        found[points] = _quantiles(values, share)
    return found


def _quantiles(values: Values, share: float) -> Floats:
    return quantile(np.sort(values.T), np.count_nonzero(~np.isnan(values), axis=0), share)


def _terms(event: Event, thresholds: dict[str | None, Floats], pairs: Pairs) -> Terms:
    if thresholds:
        threshold = thresholds[pairs.level.layer][pairs.cells]
    elif event.is_quantile:
        threshold = _quantiles(pairs.reference, event.level)
    else:  # a file's 0.1 in single precision is a little more than 0.1, yet equals the threshold
        margin = abs(event.level) * (_SINGLE_ROUNDING if event.is_above else -_SINGLE_ROUNDING)
        threshold = np.full(1, event.level + margin)
    beyond = np.greater if event.is_above else np.less
    said, seen = beyond(pairs.model, threshold), beyond(pairs.reference, threshold)
    yield from zip(OUTCOMES, (said & seen, ~said & seen, said & ~seen, ~said & ~seen), strict=True)
    chance = said if pairs.members is None else beyond(pairs.members, threshold).mean(axis=0)
    yield "brier", (chance - 1.0 * seen) ** 2

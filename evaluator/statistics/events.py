"""Hits, misses and false alarms of an event, such as a flood or a heat wave.

A plain quantile is taken on the common step: over a simulation's pairs, or from a forecast's first
start to its last day. A headline comes from the summed counts, never from a mean of scores.
"""

from collections.abc import Callable, Sequence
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
from strandline.evaluator.statistics.distributions import quantiles_in_time
from strandline.evaluator.statistics.seasonal_events import SeasonalThresholds, in_spells
from strandline.evaluator.statistics.statistic import Statistic
from strandline.evaluator.statistics.terms import MeansOfTerms, Terms
from strandline.metrics.of_ensembles import OF_EVENTS, OUTCOMES, SHARES

_SINGLE_ROUNDING = 2.0**-24

Thresholds = dict[str | None, Callable[[Pairs], Floats]]  # by layer, where known beforehand


def wanted(matchers: Sequence[Matcher], options: Options) -> list[Statistic]:
    if not (rule := options.events.get(matchers[0].reference.variable.id)):
        return []
    event, thresholds, stamps = Event.parse(rule), Thresholds(), []
    details = {"event": str(event)}
    for matcher in matchers if event.is_quantile else ():
        if not isinstance(matcher, FixedPlaces) or matcher.reference.is_forecast:
            raise StrandlineError(
                f"{matcher.reference.dataset} has no record at fixed places, which a quantile in "
                "--event needs. Give a value, or choose another reference with --against."
            )
        if matcher.changes_reference and (event.season or matcher.is_forecast):
            raise StrandlineError(
                f"The event {event} takes its threshold from the reference's record, but what is "
                "scored is made from that record, as an anomaly, a residual, a formula or a mean "
                "of selected steps. Give the threshold as a value."
            )
        if event.season:
            seasonal = SeasonalThresholds(matcher, event)
            thresholds |= {one.layer: seasonal for one in matcher.layers}
            details["event_baseline"] = seasonal.baseline
            stamps.append(seasonal.stamp)
        elif matcher.is_forecast:
            found = _record_quantiles(matcher, event.level)
            thresholds |= {one.layer: partial(_at_cells, found) for one in matcher.layers}
            stamps.append(digest(found.tobytes()))
    statistic = MeansOfTerms(partial(_terms, event, thresholds), OF_EVENTS, counts=OUTCOMES)
    statistic.details, statistic.stamp = details, stamps
    if event.season == "spell" or (event.is_quantile and not thresholds):
        statistic.needs = "series"
    return [statistic]


def _record_quantiles(matcher: FixedPlaces, share: float) -> Floats:
    """From a forecast's first start to its last day, so that every lead day has one threshold."""
    from strandline.evaluator.execution.tiles import whole_series

    found = np.full(matcher.places.space.size, np.nan)
    for points, (values,) in whole_series(matcher.ground, matcher.resources, sides=1):
        found[points] = quantiles_in_time(values, share)
    return found


def _at_cells(values: Floats, pairs: Pairs) -> Floats:
    return values[pairs.cells]


def past_rounding(level: float, is_above: bool = True) -> float:
    """A file's 0.1 in single precision is a little more than 0.1, yet equals that threshold."""
    return level + abs(level) * (_SINGLE_ROUNDING if is_above else -_SINGLE_ROUNDING)


def _terms(event: Event, thresholds: Thresholds, pairs: Pairs) -> Terms:
    if thresholds:
        threshold = thresholds[pairs.layer_day.layer](pairs)
    elif event.is_quantile:
        threshold = quantiles_in_time(pairs.reference, event.level)
    else:
        threshold = np.full(1, past_rounding(event.level, event.is_above))

    def occurs(values: Values) -> Values:
        is_beyond = values > threshold if event.is_above else values < threshold
        if event.season == "spell":
            return in_spells(is_beyond & ~np.isnan(pairs.model))
        return is_beyond

    said, seen = occurs(pairs.model), occurs(pairs.reference)
    outcomes = said & seen, ~said & seen, said & ~seen, ~(said | seen | np.isnan(threshold))
    yield from zip(OUTCOMES, outcomes, strict=True)
    yield from zip(SHARES, outcomes, strict=False)
    chance = said if pairs.members is None else occurs(pairs.members).mean(axis=0)
    yield "brier", (chance - 1.0 * seen) ** 2

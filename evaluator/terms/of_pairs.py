"""The terms themselves, and their totals over time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.space import Floats
from strandline.config.events import Event
from strandline.metrics.of_ensembles import OUTCOMES

Values = NDArray[Any]
Terms = Iterator[tuple[str, Values]]

WEIGHT = "weight"
RANK = "rank@"
_SINGLE_ROUNDING = 2.0**-24


@dataclass(frozen=True, eq=False)
class Sample:
    """Values [step, point], with gaps as NaN. What is None or empty is not scored."""

    model: Values  # of an ensemble, its mean, which has a gap where any member has one
    reference: Values
    members: Values | None = None  # [member, step, point]; sorted in place
    event: Event | None = None
    threshold: Floats | None = None  # [point], where the event is a quantile
    bounds: Sequence[Values] = ()  # of the reference, in either order
    climatology: Values | None = None


def is_count(name: str) -> bool:
    """Counts take no weight. Every other term is kept as a weighted mean."""
    return name in OUTCOMES or name.startswith(RANK)


def totals_by_point(sample: Sample, step_weight: Floats) -> Iterator[tuple[str, Floats]]:
    """Each term's total over the pairs of each point, one term at a time to spare memory."""
    paired = np.isfinite(sample.model) & np.isfinite(sample.reference)
    yield WEIGHT, np.einsum("t,tp->p", step_weight, paired)
    for name, values in _terms(sample):
        weight = np.ones(step_weight.size) if is_count(name) else step_weight
        yield name, np.einsum("t,tp->p", weight, np.where(paired, values, 0.0))


def stored(totals: Mapping[str, Any]) -> dict[str, Any]:
    """What the column `extra` holds for these totals."""
    if not totals:
        return {}
    weight = np.where(totals[WEIGHT] > 0, totals[WEIGHT], np.nan)
    return {
        name: total if is_count(name) else total / weight
        for name, total in totals.items()
        if name != WEIGHT
    }


def added(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    return {name: first.get(name, 0) + second.get(name, 0) for name in {**first, **second}}


def quantiles(values: Values, share: float) -> Floats:
    """Of each point's finite values [step, point], linear between neighbours; NaN with none."""
    ordered = np.sort(np.where(np.isfinite(values), values, np.nan), axis=0)
    position = share * np.maximum(np.isfinite(ordered).sum(axis=0) - 1, 0)
    below, above = (
        np.take_along_axis(ordered, nearest(position).astype(np.int64)[None], 0)[0].astype(float)
        for nearest in (np.floor, np.ceil)
    )
    return below + position % 1 * (above - below)


def _terms(sample: Sample) -> Terms:
    model, reference = (np.asarray(side, np.float64) for side in (sample.model, sample.reference))
    if sample.members is not None:
        yield from _of_members(sample.members, model, reference)
    if sample.event:
        yield from _of_event(sample, sample.event)
    if sample.bounds:
        low, high = np.minimum(*sample.bounds), np.maximum(*sample.bounds)
        bounded = np.isfinite(low) & np.isfinite(high)
        excess = np.maximum(np.maximum(low - model, model - high), 0)
        yield "bounded", bounded
        yield "inside", bounded & (excess == 0)
        yield "squared_excess", np.where(bounded, excess**2, 0)
    if sample.climatology is not None:
        known = np.isfinite(sample.climatology)
        s, o = (np.where(known, side - sample.climatology, 0) for side in (model, reference))
        yield "anomaly_product", s * o
        yield "model_anomaly_square", s * s
        yield "reference_anomaly_square", o * o


def _of_members(members: Values, mean: Floats, reference: Floats) -> Terms:
    count = len(members)
    members.sort(axis=0)
    error, gaps, squares, below, ties = np.zeros((5, *reference.shape))
    for rank, member in enumerate(members):
        difference = member - reference
        error += np.abs(difference)
        gaps += (2 * rank + 1 - count) * difference  # in order, this adds up to ½ΣΣ|x−x′|
        squares += (member - mean) ** 2
        below += difference < 0
        ties += difference == 0
    yield "crps", error / count - gaps / count**2
    if count > 1:
        yield "crps_fair", error / count - gaps / (count * (count - 1))
        yield "member_variance", squares / (count - 1)
        yield "members", np.full(1, count)
        # A reference that equals some members is shared among the ranks that it could take.
        share, highest = 1 / (ties + 1), below + ties
        for rank in range(count + 1):
            yield f"{RANK}{rank + 1}", share * ((below <= rank) & (rank <= highest))


def _of_event(sample: Sample, event: Event) -> Terms:
    # A file's 0.1 in single precision is a little more than 0.1, yet it equals the threshold.
    margin = abs(event.level) * (_SINGLE_ROUNDING if event.is_above else -_SINGLE_ROUNDING)
    threshold = np.full(1, event.level + margin) if sample.threshold is None else sample.threshold
    beyond = np.greater if event.is_above else np.less
    said, seen = beyond(sample.model, threshold), beyond(sample.reference, threshold)
    yield from zip(OUTCOMES, (said & seen, ~said & seen, said & ~seen, ~said & ~seen), strict=True)
    members = sample.model[None] if sample.members is None else sample.members
    yield "brier", (beyond(members, threshold).mean(axis=0) - seen) ** 2

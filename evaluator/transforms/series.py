"""Adjustments that need each place's whole series. Each takes `Pairs` and gives `Pairs`."""

from dataclasses import replace

import numpy as np

from strandline.catalog.calendars import DAY, Ints, labels_of, month_start
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.moments import ROUNDING

DAYS_IN_YEAR = 365


def without_short_records(pairs: Pairs, min_years: float, step_length: int, year: int) -> Pairs:
    """Blank the places whose pairs span fewer years, of `year` days each."""
    valid, start = ~np.isnan(pairs.model), pairs.times.start
    first, last = start[valid.argmax(axis=0)], start[::-1][valid[::-1].argmax(axis=0)]
    is_short = last + step_length - first < min_years * year * DAY
    return replace(pairs, given_reference=np.where(is_short, np.nan, pairs.given_reference))


def as_anomalies(pairs: Pairs) -> Pairs:
    """Each side and member less its own mean over the pairs. Bounds move with the reference."""
    mean = time_means(pairs.reference, pairs.weight)
    members = pairs.members
    return replace(
        pairs,
        given_model=_centred(pairs.given_model, pairs),
        given_reference=_centred(pairs.given_reference, pairs),
        members=None if members is None else np.stack([_centred(one, pairs) for one in members]),
        auxiliary={name: values - mean for name, values in pairs.auxiliary.items()},
    )


def _centred(values: Floats, pairs: Pairs) -> Floats:
    paired = np.where(np.isnan(pairs.model), np.nan, values)
    low, high = np.fmin.reduce(paired), np.fmax.reduce(paired)
    # Around 0, a constant's rounding would pass for variation.
    varies = high - low > ROUNDING * np.maximum(-low, high)
    return (values - time_means(paired, pairs.weight)) * varies


def with_mass_weights(pairs: Pairs) -> Pairs:
    """Each place's weight times the size of the reference's mean there."""
    weight = pairs.places.weight * np.abs(time_means(pairs.reference, pairs.weight))
    return replace(pairs, places=pairs.places._replace(given_weight=weight))


def time_means(values: Floats, weight: Floats) -> Floats:
    """Of [step, place], over the steps that have a value; 0 where none has."""
    valid = ~np.isnan(values)
    total = np.einsum("t,tp->p", weight, valid)
    return np.einsum("t,tp->p", weight, np.where(valid, values, 0)) / np.where(total > 0, total, 1)


def days_of_year(start: Ints) -> Ints:
    """Of each step's start, from 0. A date has one number in all years: 29 February, the 28th's."""
    months, seconds = labels_of("standard", start)
    first, following = (month_start("noleap", months % 12 + more) // DAY for more in (0, 1))
    return np.minimum(first + seconds // DAY, following - 1)


@kernel
def group_means(values: Floats, weight: Floats, group: Ints, groups: int) -> Floats:
    """From [step, place] to [group, place], over the steps that have a value; NaN with none."""
    sums, total = np.zeros((groups, values.shape[1])), np.zeros((groups, values.shape[1]))
    for step in range(group.size):
        for place in range(values.shape[1]):
            if values[step, place] == values[step, place]:
                sums[group[step], place] += weight[step] * values[step, place]
                total[group[step], place] += weight[step]
    return sums / total

"""Quantiles and histograms of many series at once. Each is a row, with NaN in its gaps.

Equal values differ in their last digit once they are averaged over months of unequal length.
So values within rounding of each other, or of an edge, count as equal to it.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.statistics.moments import ROUNDING


def quantile(ascending: Floats, counts: Ints, share: float) -> Floats:
    """The linearly interpolated quantile of sorted rows, which hold `counts` values each."""
    last, row = np.maximum(counts - 1, 0), np.arange(counts.size)
    place = share * last
    below = place.astype(np.int64)
    low, high = ascending[row, below], ascending[row, np.minimum(below + 1, last)]
    return low + (high - low) * (place - below)


def quantiles_in_time(values: Floats, share: float) -> Floats:
    """Of each place of [step, place], over the steps that have a value."""
    return quantile(np.sort(values.T), np.count_nonzero(~np.isnan(values), axis=0), share)


@kernel
def bin_counts(ascending: Floats, counts: Ints, lowest: Floats, highest: Floats, bins: int) -> Ints:
    """How many values of each sorted row lie in each of its equal bins, as [row, bin].

    A bin holds its lower edge, and the last one its upper edge too. With no range to divide,
    the last bin holds all.
    """
    found = np.zeros((len(ascending), bins), np.int64)
    for i in range(len(ascending)):
        span, k = highest[i] - lowest[i], 0
        noise = ROUNDING * max(abs(lowest[i]), abs(highest[i]))
        if span > noise:
            for b in range(bins - 1):
                edge, first = lowest[i] + (b + 1) * (span / bins) - noise, k
                while k < counts[i] and ascending[i, k] < edge:
                    k += 1
                found[i, b] = k - first
        found[i, bins - 1] = counts[i] - k
    return found


@kernel
def level_ties(values: Floats, ascending: Floats) -> None:
    """Make values that tie exactly equal, in rows with no gaps and in their sorted copies."""
    for i in range(len(values)):
        rising, before = ascending[i], ascending[i].copy()
        for k in range(1, rising.size):
            if rising[k] - rising[k - 1] <= ROUNDING * abs(rising[k]):
                rising[k] = rising[k - 1]
        if (rising != before).any():
            for t in range(rising.size):
                values[i, t] = rising[np.searchsorted(before, values[i, t])]


def complete_series(sides: Sequence[Floats], fewest: int) -> Iterator[tuple[Ints, list[Floats]]]:
    """Rows that have equally many values, with their gaps closed up. All sides share the gaps."""
    valid = ~np.isnan(sides[0])
    counts = valid.sum(axis=1)
    for count in np.unique(counts[counts >= fewest]):
        chosen = np.flatnonzero(counts == count)
        if count == valid.shape[1]:
            yield chosen, [side[chosen] for side in sides]
        else:
            yield chosen, [side[chosen][valid[chosen]].reshape(-1, count) for side in sides]

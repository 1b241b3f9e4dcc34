"""The slopes between all pairs of a series' steps: how many fall, and their median."""

import numpy as np

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel

# Past this many values, listing a series' slopes is slower than searching for their median.
LONGEST_LISTED = 300
_SLOPES_AT_ONCE = 2**16
_MOST_GUESSES = 130  # every second one halves the bracket, which then has run out of digits


@kernel
def count_falls(values: Floats) -> int:
    """The pairs whose later value is lower, by a merge sort that overwrites `values`."""
    n, spare, falls, width = values.size, np.empty(values.size), 0, 1
    while width < n:
        for first in range(0, n, 2 * width):
            middle, end = min(first + width, n), min(first + 2 * width, n)
            left, right, k = first, middle, first
            while left < middle and right < end:
                earlier, later = values[np.uint64(left)], values[np.uint64(right)]
                fell = int(later < earlier)  # a number, as a branch would be mispredicted
                spare[np.uint64(k)] = min(earlier, later)
                falls += fell * (middle - left)
                left, right, k = left + 1 - fell, right + fell, k + 1
            for rest in range(end - k):
                spare[k + rest] = values[(left if left < middle else right) + rest]
        values, spare, width = spare, values, 2 * width
    return falls


def median_slope(x: Floats, t: Floats, falling: Floats, tied: Floats) -> Floats:
    """Of each row of values x at times t, given how many of its pairs fall and tie."""
    if x.shape[1] <= LONGEST_LISTED:
        return _listed_median(x, t)
    first, second = np.random.default_rng(0).integers(x.shape[1], size=(2, x.shape[1]))
    first, second = first[first != second], second[first != second]
    some = (x[:, second] - x[:, first]) / (t[:, second] - t[:, first])
    steepest = 2 * np.ptp(x, axis=1, keepdims=True)
    return _searched_median(x, t, np.sort(np.hstack([-steepest, some, steepest])), falling, tied)


def _listed_median(x: Floats, t: Floats) -> Floats:
    pairs = x.shape[1] * (x.shape[1] - 1) // 2
    middle, batch = pairs // 2, max(_SLOPES_AT_ONCE // pairs, 1)
    median, room = np.empty(len(x)), np.empty((batch, pairs))
    for first in range(0, len(x), batch):
        rows = slice(first, first + batch)
        slopes = room[: len(x[rows])]
        _list_slopes(x[rows], t[rows], slopes)
        slopes.partition(middle, axis=1)  # numpy vectorises this for one rank only
        below = slopes[:, middle] if pairs % 2 else slopes[:, :middle].max(axis=1)
        median[rows] = (below + slopes[:, middle]) / 2
    return median


@kernel
def _list_slopes(x: Floats, t: Floats, out: Floats) -> None:
    for i in range(len(x)):
        filled = 0
        for lag in range(1, x.shape[1]):
            x0, x1, t0, t1, slopes = x[i], x[i, lag:], t[i], t[i, lag:], out[i, filled:]
            for k in range(x1.size):
                slopes[k] = (x1[k] - x0[k]) / (t1[k] - t0[k])
            filled += x1.size


@kernel
def _searched_median(x: Floats, t: Floats, some: Floats, falling: Floats, tied: Floats) -> Floats:
    pairs = x.shape[1] * (x.shape[1] - 1) // 2
    median = np.zeros(len(x))
    for i in range(len(x)):
        under, slopes = 0, np.empty(0)
        for rank in ((pairs - 1) // 2, pairs // 2):
            if not falling[i] <= rank < falling[i] + tied[i]:
                if not under <= rank < under + slopes.size:
                    under, slopes = _slopes_around(x[i] - x[i, 0], t[i], some[i], rank)
                median[i] += slopes[rank - under] / 2
    return median


@kernel
def _slopes_around(x: Floats, t: Floats, some: Floats, rank: int) -> tuple[int, Floats]:
    """A run of the ascending slopes that holds this rank, and how many lie before it.

    The slopes under m are the pairs that fall in the series x − m·t. That count grows about evenly
    along `some`, an ascending sample of slopes, so a few guesses close in on the rank.
    """
    places, margin = np.arange(float(some.size)), x.size // 4
    first, last, low, high = 0.0, places[-1], some[0], some[-1]
    under, through = 0, x.size * (x.size - 1) // 2
    for guess in range(_MOST_GUESSES):
        if through - under <= 2 * x.size:
            return under, _slopes_between(x, t, low, high, through - under)
        aim = rank - margin if rank - under > through - rank else rank + margin
        share = 0.5 if guess > 4 and guess % 2 else (aim - under) / (through - under)
        place = first + share * (last - first)
        slope = np.interp(place, places, some)
        count = count_falls(x - slope * t)
        if count > rank:
            last, high, through = place, slope, count
        else:
            first, low, under = place, slope, count
    return rank, np.full(1, low)  # many slopes are equal


@kernel
def _slopes_between(x: Floats, t: Floats, low: float, high: float, count: int) -> Floats:
    """Those of the pairs that change places between the orders of x − low·t and x − high·t."""
    order, key = np.argsort(x - low * t, kind="mergesort"), x - high * t
    slopes, found = np.full(count, low), 0
    for place in range(1, order.size):
        later, k = order[place], place
        while k and key[later] < key[order[k - 1]] and found < count:
            order[k] = earlier = order[k - 1]
            slopes[found] = (x[later] - x[earlier]) / (t[later] - t[earlier])
            k, found = k - 1, found + 1
        order[k] = later
    return np.sort(slopes)

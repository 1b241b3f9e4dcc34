"""The slopes between all pairs of a series' steps: how many fall, and their median.

A long series has too many slopes to list. But those under m are the pairs that fall in x − m·t,
and one sort counts them. So a few guesses of m bracket the median, and only the slopes within the
bracket are listed. All series take each guess together, since NumPy sorts far faster than numba.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.io import buffers
from strandline.catalog.space import Floats
from strandline.common.compiled import inlined, kernel

# Past this many values, listing a series' slopes is slower than searching for their median.
LONGEST_LISTED = 300
_SLOPES_AT_ONCE = 2**16
_MOST_GUESSES = 130  # every second one halves the bracket, which then has run out of digits
_SAMPLED = 512  # slopes of each series, whose quantiles guide the guesses
_QUANTILES = 16
_ALL_BUT_SIGN = 2**63 - 1
_LISTED = 2  # a bracket is narrow enough when it holds this many slopes for each value


class Series(NamedTuple):
    """Rows of values x at ascending times t. After its `n` values, a row has x = inf and t = 0."""

    x: Floats
    t: Floats
    n: Ints

    @property
    def pairs(self) -> Ints:
        return self.n * (self.n - 1) // 2

    def at(self, rows: Ints) -> "Series":
        return self if rows.size == self.n.size else Series._make(own[rows] for own in self)


def count_falls(series: Series) -> Ints:
    """Each row's pairs whose later value is lower."""
    rows, order = np.arange(series.n.size), buffers.empty(series.x.shape, np.int64)
    return _sort_and_count(series, rows, np.zeros(rows.size), order)


def median_slope(series: Series, falling: Ints, tied: Floats) -> Floats:
    """Of each row, given how many of its pairs fall and tie."""
    median = np.empty(series.n.size)
    for n in np.unique(series.n[series.n <= LONGEST_LISTED]):
        rows = np.flatnonzero(series.n == n)
        median[rows] = _listed_median(series.x[rows, :n], series.t[rows, :n])
    if (rows := np.flatnonzero(series.n > LONGEST_LISTED)).size:
        median[rows] = _searched_median(series.at(rows), falling[rows], tied[rows])
    return median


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


def _searched_median(series: Series, falling: Ints, tied: Floats) -> Floats:
    series = series._replace(x=series.x - series.x[:, :1])
    ranks = np.stack([(series.pairs - 1) // 2, series.pairs // 2])
    middle = np.where((falling <= ranks) & (ranks < falling + tied), 0.0, np.nan)
    for which in (0, 1):
        if (rows := np.flatnonzero(np.isnan(middle[which]))).size:
            found = _slope_and_next(series.at(rows), ranks[which, rows])
            middle[which, rows] = found[0]
            if which == 0:  # the other middle slope is most often in the same bracket
                other = np.where(ranks[0, rows] == ranks[1, rows], *found)
                middle[1, rows] = np.where(middle[1, rows] == 0, 0, other)
    return middle[0] / 2 + middle[1] / 2


def _slope_and_next(series: Series, rank: Ints) -> Floats:
    """[2, row]: the slope of this rank, and the next one, or NaN if that is beyond the bracket."""
    x, t, n = series
    guide, every = _guide(series), np.arange(n.size)
    # Each end of a bracket has a place along the guide, a slope, and how many slopes are under it.
    low = np.stack([np.zeros(n.size), guide[:, 0], np.zeros(n.size)])
    high = np.stack([np.full(n.size, _QUANTILES), guide[:, -1], series.pairs])
    order, order_at_low = buffers.empty((2, *x.shape), np.int64)
    order_at_low[:] = np.arange(x.shape[1])
    for guess in range(_MOST_GUESSES):
        is_wide = (high[2] - low[2] > _LISTED * n) & (np.nextafter(low[1], np.inf) < high[1])
        if not (rows := np.flatnonzero(is_wide)).size:
            break
        (first, _, under), (last, _, through) = low[:, rows], high[:, rows]
        wanted = rank[rows]
        aim = wanted + np.where(wanted - under > through - wanted, -0.25, 0.25) * n[rows]
        share = 0.5 if guess > 4 and guess % 2 else (aim - under) / (through - under)
        place = first + share * (last - first)
        before = np.minimum(place.astype(int), _QUANTILES - 1)
        start, end = guide[rows, before], guide[rows, before + 1]
        slope = start + (place - before) * (end - start)
        count = _sort_and_count(series, rows, slope, order[: rows.size])
        guessed, is_high = np.stack([place, slope, count]), count > wanted
        high[:, rows[is_high]], low[:, rows[~is_high]] = guessed[:, is_high], guessed[:, ~is_high]
        order_at_low[rows[~is_high]] = order[np.flatnonzero(~is_high)]
    inside = (high[2] - low[2]).astype(np.int64)
    is_listed = inside <= _LISTED * n  # or else so many slopes are equal that `low` is their value
    inside[~is_listed] = 0
    slopes = np.full((n.size, inside.max() + 2), np.inf)
    _list_between(x, t, n, order_at_low, low[1], high[1], inside, slopes)
    slopes.sort(axis=1)
    at = np.where(is_listed, rank - low[2].astype(np.int64), 0)
    following = np.where(at + 1 < inside, slopes[every, at + 1], np.nan)
    return np.stack([np.where(is_listed, slopes[every, at], low[1]), following])


def _guide(series: Series) -> Floats:
    """[row, quantile] of a sample of slopes, from one below all slopes to one above them all."""
    guide = _sampled(*series, np.random.default_rng(0).random((_SAMPLED + 1, 2)))
    steepest = 4 * np.abs(series.x).max(axis=1, where=series.x < np.inf, initial=0)
    guide.sort(axis=1)
    guide[:, 0], guide[:, -1] = -steepest, steepest
    return guide[:, :: _SAMPLED // _QUANTILES]


@kernel
def _sampled(x: Floats, t: Floats, n: Ints, chances: Floats) -> Floats:
    """The slopes of the pairs of different steps that these numbers in [0, 1) stand for."""
    slopes = np.empty((n.size, len(chances)))
    for i in range(n.size):
        for k in range(len(chances)):
            one, other = int(chances[k, 0] * n[i]), int(chances[k, 1] * (n[i] - 1))
            other += other >= one
            slopes[i, k] = (x[i, other] - x[i, one]) / (t[i, other] - t[i, one])
    return slopes


def _sort_and_count(series: Series, rows: Ints, slope: Floats, order: Ints) -> Ints:
    """How many slopes of each of these rows are under `slope`.

    `order` gets each one's steps from the lowest x − slope·t up, with ties in order of time. It is
    found by sorting values whose last bits are replaced by their step, which is several times
    faster than a stable `argsort`. That is left for the rare row where those bits matter.
    """
    last_bits = (1 << order.shape[1].bit_length()) - 1
    _keys(series.x, series.t, rows, slope, last_bits, order)
    order.sort(axis=1)
    order &= last_bits
    for i in np.flatnonzero(_is_out_of_order(*series, rows, slope, order)):
        order[i] = np.argsort(series.x[rows[i]] - slope[i] * series.t[rows[i]], kind="stable")
    return _count_inversions(order, series.n[rows])


@kernel
def _keys(x: Floats, t: Floats, rows: Ints, slope: Floats, last_bits: int, out: Ints) -> None:
    """Integers that sort as x − slope·t does, but for `last_bits`, which hold the step."""
    for i, row in enumerate(rows):
        own_x, own_t, own_slope, keys = x[row], t[row], slope[i], out[i]
        for k in range(keys.size):
            bits = np.float64(own_x[k] - own_slope * own_t[k] + 0.0).view(np.int64)  # no −0.0
            keys[k] = (bits ^ ((bits >> 63) & _ALL_BUT_SIGN)) & ~last_bits | k


@kernel
def _is_out_of_order(
    x: Floats, t: Floats, n: Ints, rows: Ints, slope: Floats, order: Ints
) -> NDArray[np.bool_]:
    found = np.empty(rows.size, np.bool_)
    for i, row in enumerate(rows):
        own_x, own_t, own_slope, before, falls = x[row], t[row], slope[i], -np.inf, False
        for step in order[i, : n[row]]:
            value = own_x[np.uint64(step)] - own_slope * own_t[np.uint64(step)]
            before, falls = value, falls | (value < before)
        found[i] = falls
    return found


@kernel
def _count_inversions(order: Ints, n: Ints) -> Ints:
    """For each step, the later steps that come before it in `order`, summed.

    A bit marks each step that has been met, 64 to a word, and a binary tree counts them by word.
    """
    one, depth = np.uint64(1), 0
    while 64 << depth < order.shape[1]:
        depth += 1
    words, tree = np.empty(1 << depth, np.uint64), np.empty(2 << depth, np.uint64)
    found = np.empty(n.size, np.int64)
    for i in range(n.size):
        words[:], tree[:], total = 0, 0, np.uint64(0)
        for step in order[i, : n[i]]:
            word, bit = np.uint64(step >> 6), np.uint64(step & 63)
            total += _bits_set(words[word] >> bit)
            words[word] |= one << bit
            node = word + np.uint64(words.size)
            for _ in range(depth):
                total += tree[node | one] * (~node & one)  # its sibling, if that is the later
                tree[node] += one
                node >>= one
        found[i] = total
    return found


@inlined
def _bits_set(word: np.uint64) -> np.uint64:
    """The compiler knows this loop, and makes one instruction of it."""
    count = np.uint64(0)
    while word:
        word &= word - np.uint64(1)
        count += np.uint64(1)
    return count


@kernel
def _list_between(
    x: Floats, t: Floats, n: Ints, order: Ints, low: Floats, high: Floats, count: Ints, out: Floats
) -> None:
    """The slopes of the `count` pairs that change places from `order` to that of x − high·t."""
    for i in range(n.size):
        own_x, own_t, steps, slopes, found = x[i], t[i], order[i], out[i], 0
        key = own_x - high[i] * own_t
        slopes[: count[i]] = low[i]  # for a pair that rounding hides
        for place in range(1, n[i]):
            later, k = np.uint64(steps[place]), place
            while k and key[later] < key[np.uint64(steps[k - 1])] and found < count[i]:
                steps[k] = earlier = np.uint64(steps[k - 1])
                slopes[found] = (own_x[later] - own_x[earlier]) / (own_t[later] - own_t[earlier])
                k, found = k - 1, found + 1
            steps[k] = later

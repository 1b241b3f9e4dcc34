"""Statistics of weighted pairs that add up: centred moments, counts and extremes.

An array of them is [statistic, item] in float64. Any two merge, so slabs, months, cells and
forecast starts combine in any order.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.io import buffers
from strandline.catalog.space import Floats
from strandline.common.compiled import compiler, inlined, kernel
from strandline.evaluator.pairs import ALL_COUNTED

(
    N, WEIGHT, MODEL_MEAN, REFERENCE_MEAN,
    MODEL_M2, REFERENCE_M2, CO_MOMENT, ERROR_M2, ABS_ERROR, REFERENCE_NEGATIVE,
    MODEL_MIN, REFERENCE_MIN, FIRST_MONTH,
    MODEL_MAX, REFERENCE_MAX, LAST_MONTH,
) = range(16)  # fmt: skip
SIZE = 16

# A spread or a mean below this share of a series' size is rounding, and counts as 0.
ROUNDING = 1e-12

EXTREMES = ("model_min", "model_max", "reference_min", "reference_max")
DERIVED = (
    "model_mean", "reference_mean", "model_sd", "reference_sd", "bias", "ubrmse", "mae", "r",
    "reference_negative_mean", *EXTREMES,
)  # fmt: skip

_BLOCK = 224  # points whose series stay in the fastest caches between the two passes
_ROW_BLOCK = 1024
_ALL_BUT_SIGN = 2**63 - 1


def empty(*shape: int) -> Floats:
    """The statistics of no pairs: [..., statistic, item] for a shape (..., item)."""
    moments = np.zeros((*shape[:-1], SIZE, shape[-1]))
    moments[..., MODEL_MIN:MODEL_MAX, :] = np.inf
    moments[..., MODEL_MAX:, :] = -np.inf
    return moments


def by_row(
    model: NDArray[Any], reference: NDArray[Any], weight: Floats,
    counted: NDArray[np.bool_] = ALL_COUNTED,
) -> Floats:  # fmt: skip
    """Reduce [row, item] along counted items, where both sides are finite and have a weight."""
    moments = empty(len(model))
    dtype = np.result_type(model, reference, np.float32)
    model, reference = np.ascontiguousarray(model, dtype), np.ascontiguousarray(reference, dtype)
    _by_row(model, reference, np.ascontiguousarray(weight, np.float64), counted, moments)
    return moments


def by_month(model: Floats, reference: Floats, weight: Floats, months: Ints) -> dict[int, Floats]:
    """Reduce [step, point] along steps, for each calendar month among them (0 is January).

    Both sides are NaN where either is. `months` count from January 1970.
    """
    order = np.argsort(months % 12, kind="stable")
    met, starts = np.unique(months[order] % 12, return_index=True)
    moments = buffers.empty((met.size, SIZE, model.shape[1]), np.float64)
    _by_month(model, reference, weight, order, np.append(starts, order.size), months, moments)
    return dict(zip(met.tolist(), moments, strict=True))


def by_point(model: Floats, reference: Floats, weight: Floats) -> Floats:
    """Reduce [step, point] along steps. Both sides are NaN where either is."""
    return by_block(model, reference, weight, np.zeros(1, np.int64))[0]


def by_block(model: Floats, reference: Floats, weight: Floats, firsts: Ints) -> Floats:
    """As `by_point`, into [block, statistic, point], for the blocks that begin at these steps."""
    moments, steps = np.empty((firsts.size, SIZE, model.shape[1])), np.arange(len(model))
    _by_month(model, reference, weight, steps, np.append(firsts, steps.size), steps, moments)
    return moments


def merge(first: Floats, *others: Floats) -> Floats:
    """The statistics of all the samples together."""
    total = buffers.empty(first.shape, np.float64)
    total[:] = first
    for other in others:
        _merge_into(total, np.ascontiguousarray(other))
    return total


def base_columns(
    *moments: Floats, dtype: type = np.float64, extremes: bool = True
) -> dict[str, NDArray[Any]]:
    """The stored form of items, end to end: `n` and the columns `DERIVED`, NaN where undefined."""
    names, first = DERIVED if extremes else DERIVED[: -len(EXTREMES)], 0
    columns = buffers.empty((len(names), sum(own.shape[1] for own in moments)), dtype)
    for own in moments:
        _derive(np.ascontiguousarray(own), columns, first)
        first += own.shape[1]
    n = np.concatenate([own[N] for own in moments]).astype(np.int64)
    return {"n": n, **dict(zip(names, columns, strict=True))}


def from_columns(columns: Mapping[str, NDArray[Any]], weight: Floats) -> Floats:
    """The inverse of `base_columns`, for rows with pairs and their total weights."""
    moments = empty(weight.size)
    moments[N], moments[WEIGHT] = columns["n"], weight
    for side, name in enumerate(("model", "reference")):
        moments[MODEL_MEAN + side] = columns[f"{name}_mean"]
        moments[MODEL_M2 + side] = weight * columns[f"{name}_sd"] ** 2
        moments[MODEL_MIN + side] = columns[f"{name}_min"]
        moments[MODEL_MAX + side] = columns[f"{name}_max"]
    deviations = columns["model_sd"] * columns["reference_sd"]
    moments[CO_MOMENT] = weight * np.nan_to_num(columns["r"]) * deviations
    moments[ERROR_M2] = weight * columns["ubrmse"] ** 2
    moments[ABS_ERROR] = weight * columns["mae"]
    moments[REFERENCE_NEGATIVE] = weight * columns["reference_negative_mean"]
    return moments


@kernel
def _ordered(bits: int) -> int:
    """Between a float's bits and an integer that sorts as the float does, either way."""
    return bits ^ ((bits >> 63) & _ALL_BUT_SIGN)


@kernel
def _extremes(values: Floats, w: Floats) -> tuple[float, float]:
    """Compared as integers, because the compiler vectorises no search among floats."""
    bits, low, high = values.view(np.int64), _ALL_BUT_SIGN, -_ALL_BUT_SIGN
    for i in range(w.size):
        key = _ordered(bits[i])
        low = min(low, key if w[i] > 0 else _ALL_BUT_SIGN)
        high = max(high, key if w[i] > 0 else -_ALL_BUT_SIGN)
    return np.int64(_ordered(low)).view(np.float64), np.int64(_ordered(high)).view(np.float64)


@compiler(fastmath=True)
def _block_moments(s: Floats, o: Floats, w: Floats, out: Floats) -> None:
    """Of finite values, where a weight of 0 is no pair. Fast math lets the sums vectorise."""
    count = total = sum_s = sum_o = 0.0
    for i in range(w.size):
        count += 1.0 if w[i] > 0 else 0.0
        total += w[i]
        sum_s += w[i] * s[i]
        sum_o += w[i] * o[i]
    out[N, 0] = count
    if count == 0:
        return
    mean_s, mean_o = sum_s / total, sum_o / total
    out[WEIGHT, 0], out[MODEL_MEAN, 0], out[REFERENCE_MEAN, 0] = total, mean_s, mean_o
    out[MODEL_MIN, 0], out[MODEL_MAX, 0] = _extremes(s, w)
    out[REFERENCE_MIN, 0], out[REFERENCE_MAX, 0] = _extremes(o, w)
    m2_s = m2_o = co = m2_e = absolute = negative = 0.0
    bias = mean_s - mean_o
    for i in range(w.size):
        error = s[i] - o[i]
        ds, do, de = s[i] - mean_s, o[i] - mean_o, error - bias
        m2_s += w[i] * ds * ds
        m2_o += w[i] * do * do
        co += w[i] * ds * do
        m2_e += w[i] * de * de
        absolute += w[i] * abs(error)
        negative -= w[i] * min(o[i], 0.0)
    out[MODEL_M2, 0], out[REFERENCE_M2, 0], out[CO_MOMENT, 0] = m2_s, m2_o, co
    out[ERROR_M2, 0], out[ABS_ERROR, 0], out[REFERENCE_NEGATIVE, 0] = m2_e, absolute, negative


@kernel
def _by_row(
    model: NDArray[Any], reference: NDArray[Any], weight: Floats, counted: Any, out: Floats
) -> None:
    s, o, w = np.empty(_ROW_BLOCK), np.empty(_ROW_BLOCK), np.empty(_ROW_BLOCK)
    every = np.ones(_ROW_BLOCK, np.bool_)
    for row in range(model.shape[0]):
        total, block = out[:, row : row + 1].copy(), out[:, row : row + 1].copy()
        for low in range(0, weight.size, _ROW_BLOCK):
            items = slice(low, low + _ROW_BLOCK)
            raw_s, raw_o, raw_w = model[row, items], reference[row, items], weight[items]
            size, counts = raw_w.size, counted[items] if counted.size else every
            for i in range(size):
                a, b, c = raw_s[i], raw_o[i], raw_w[i]
                paired = (abs(a) < np.inf) & (abs(b) < np.inf) & (c > 0) & counts[i]
                s[i] = a if paired else 0.0
                o[i] = b if paired else 0.0
                w[i] = c if paired else 0.0
            _block_moments(s[:size], o[:size], w[:size], block)
            if block[N, 0]:
                _merge_into(total, block)
        for statistic in range(SIZE):
            out[statistic, row] = total[statistic, 0]


@inlined
def _at(statistic: int, i: int) -> Any:
    """In one flat block, the compiler sees that the statistics cannot overlap, and vectorises."""
    return np.uint64(statistic * _BLOCK + i)


@inlined
def _widen(sums: Floats, side: int, i: int, value: float) -> None:
    sums[_at(MODEL_MIN + side, i)] = np.fmin(sums[_at(MODEL_MIN + side, i)], value)
    sums[_at(MODEL_MAX + side, i)] = np.fmax(sums[_at(MODEL_MAX + side, i)], value)


@inlined
def _add_first_moments(s: float, o: float, w: float, month: float, sums: Floats, i: int) -> None:
    paired = s == s
    sums[_at(N, i)] += 1.0 if paired else 0.0
    sums[_at(WEIGHT, i)] += w if paired else 0.0
    sums[_at(MODEL_MEAN, i)] += w * s if paired else 0.0
    sums[_at(REFERENCE_MEAN, i)] += w * o if paired else 0.0
    _widen(sums, 0, i, s)
    _widen(sums, 1, i, o)
    _widen(sums, 2, i, month if paired else np.nan)


@inlined
def _add_second_moments(s: float, o: float, w: float, sums: Floats, i: int) -> None:
    paired = s == s
    ds, do = s - sums[_at(MODEL_MEAN, i)], o - sums[_at(REFERENCE_MEAN, i)]
    ds, do = (ds if paired else 0.0), (do if paired else 0.0)
    sums[_at(MODEL_M2, i)] += w * ds * ds
    sums[_at(REFERENCE_M2, i)] += w * do * do
    sums[_at(CO_MOMENT, i)] += w * ds * do
    sums[_at(ERROR_M2, i)] += w * (ds - do) * (ds - do)
    sums[_at(ABS_ERROR, i)] += w * abs(s - o) if paired else 0.0
    sums[_at(REFERENCE_NEGATIVE, i)] -= w * o if o < 0 else 0.0


@kernel
def _by_month(
    model: Floats, reference: Floats, weight: Floats, order: Ints, starts: Ints, months: Ints,
    out: Floats,
) -> None:  # fmt: skip
    sums = np.empty(SIZE * _BLOCK)
    for month in range(len(out)):
        steps = order[starts[month] : starts[month + 1]]
        for low in range(0, model.shape[1], _BLOCK):
            size = min(_BLOCK, model.shape[1] - low)
            sums[: MODEL_MIN * _BLOCK] = 0
            sums[MODEL_MIN * _BLOCK : MODEL_MAX * _BLOCK] = np.inf
            sums[MODEL_MAX * _BLOCK :] = -np.inf
            for t in steps:
                s, o, w = model[t, low:], reference[t, low:], weight[t]
                for i in range(size):
                    _add_first_moments(s[i], o[i], w, float(months[t]), sums, i)
            for i in range(size):
                total = sums[_at(WEIGHT, i)] if sums[_at(WEIGHT, i)] > 0 else 1.0
                sums[_at(MODEL_MEAN, i)] /= total
                sums[_at(REFERENCE_MEAN, i)] /= total
            for t in steps:
                s, o, w = model[t, low:], reference[t, low:], weight[t]
                for i in range(size):
                    _add_second_moments(s[i], o[i], w, sums, i)
            for statistic in range(SIZE):
                target = out[month, statistic, low:]
                for i in range(size):
                    target[i] = sums[_at(statistic, i)]


@kernel
def _merge_into(a: Floats, b: Floats) -> None:
    """The pairwise update of Chan, Golub and LeVeque."""
    for i in range(a.shape[1]):
        total = a[WEIGHT, i] + b[WEIGHT, i]
        share = b[WEIGHT, i] / total if total > 0 else 0.0
        between = a[WEIGHT, i] * share
        ds = b[MODEL_MEAN, i] - a[MODEL_MEAN, i]
        do = b[REFERENCE_MEAN, i] - a[REFERENCE_MEAN, i]
        a[WEIGHT, i] = total
        a[MODEL_MEAN, i] += share * ds
        a[REFERENCE_MEAN, i] += share * do
        a[MODEL_M2, i] += b[MODEL_M2, i] + between * ds * ds
        a[REFERENCE_M2, i] += b[REFERENCE_M2, i] + between * do * do
        a[CO_MOMENT, i] += b[CO_MOMENT, i] + between * ds * do
        a[ERROR_M2, i] += b[ERROR_M2, i] + between * (ds - do) * (ds - do)
    for statistic in (N, ABS_ERROR, REFERENCE_NEGATIVE):
        for i in range(a.shape[1]):
            a[statistic, i] += b[statistic, i]
    for low in range(MODEL_MIN, MODEL_MAX):
        high = low + MODEL_MAX - MODEL_MIN
        for i in range(a.shape[1]):
            a[low, i] = min(a[low, i], b[low, i])
            a[high, i] = max(a[high, i], b[high, i])


@kernel
def _mean_and_deviation(m: Floats, side: int, i: int) -> tuple[float, float]:
    low, high, mean = m[MODEL_MIN + side, i], m[MODEL_MAX + side, i], m[MODEL_MEAN + side, i]
    noise = ROUNDING * max(abs(low), abs(high))
    deviation = np.sqrt(m[MODEL_M2 + side, i] / m[WEIGHT, i])
    return mean if abs(mean) > noise else 0.0, deviation if high - low > noise else 0.0


@kernel
def _derive(m: Floats, out: NDArray[Any], first: int) -> None:
    for i in range(m.shape[1]):
        w = m[WEIGHT, i]
        mean_s, sd_s = _mean_and_deviation(m, 0, i)
        mean_o, sd_o = _mean_and_deviation(m, 1, i)
        r = m[CO_MOMENT, i] / (w * sd_s * sd_o)
        columns = (
            mean_s, mean_o, sd_s, sd_o,
            m[MODEL_MEAN, i] - m[REFERENCE_MEAN, i],
            np.sqrt(m[ERROR_M2, i] / w),
            m[ABS_ERROR, i] / w,
            max(-1.0, min(1.0, r)) if sd_s > 0 and sd_o > 0 else np.nan,
            m[REFERENCE_NEGATIVE, i] / w,
            m[MODEL_MIN, i], m[MODEL_MAX, i], m[REFERENCE_MIN, i], m[REFERENCE_MAX, i],
        )  # fmt: skip
        for column in range(len(out)):
            out[column, first + i] = columns[column] if w > 0 else np.nan

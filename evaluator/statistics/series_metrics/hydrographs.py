"""Signatures of a river's flow: its duration curve, the timing of its peaks, and its baseflow.

A peak is an observed one that stands a standard deviation above its surroundings, and is the
highest within 100 steps. The model's is its highest flow near that. The baseflow filter makes three
passes over daily values, and nine over finer ones.
"""

import numpy as np

from strandline.catalog.calendars import DAY, Ints
from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs, once_per_block
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.ordering import HIGH_FLOW, LOW_FLOW, ordered
from strandline.evaluator.statistics.series_metrics.tile import ratio, rows, step_length, summary

MIDDLE_EXCEEDED = 0.2, 0.7  # the shares of the time between which the curve's slope is taken
PEAKS_APART = 100  # steps
FILTER_PARAMETER = 0.925
REFLECTED_STEPS = 30  # at each end of a record, so that the filter forgets its start


def _count(pairs: Pairs, share: float) -> Ints:
    """That share of each place's pairs."""
    return np.rint(share * summary(pairs)["n"]).astype(np.int64)


def _log(flows: Floats) -> Floats:
    return np.log(np.where(flows > 0, flows, np.nan))


def fhv(pairs: Pairs) -> Floats:
    first = summary(pairs)["n"] - _count(pairs, round(1 - HIGH_FLOW, 9))
    is_high = np.arange(pairs.weight.size) >= first[:, None]
    model, reference = (np.nansum(side, axis=1, where=is_high) for side in ordered(pairs).ascending)
    return 100 * ratio(model - reference, reference)


def flv(pairs: Pairs) -> Floats:
    count = _count(pairs, LOW_FLOW)
    logs = _log(ordered(pairs).ascending[..., : max(count.max(), 1)])
    is_low = np.arange(logs.shape[-1]) < count[:, None]
    model, reference = np.sum(logs - logs[..., :1], axis=-1, where=is_low)
    return 100 * ratio(reference - model, reference, where=reference > ROUNDING * count)


def fms(pairs: Pairs) -> Floats:
    n = summary(pairs)["n"]
    high, low = (
        _log(ordered(pairs).ascending[:, np.arange(n.size), (n - 1 - _count(pairs, share)).clip(0)])
        for share in MIDDLE_EXCEEDED
    )
    model, reference = high - low
    return 100 * ratio(model - reference, reference, where=reference > ROUNDING)


def peak_lag(pairs: Pairs) -> Floats:
    return _mean_lags(pairs)[0]


def peak_timing(pairs: Pairs) -> Floats:
    return _mean_lags(pairs)[1]


@once_per_block
def _mean_lags(pairs: Pairs) -> Floats:
    """[with or without sign, place], in days."""
    found, step = np.full((2, pairs.model.shape[1]), np.nan), step_length(pairs)
    if step <= DAY:
        for place in np.flatnonzero(summary(pairs)["reference_sd"] > 0):
            model, reference = (side[place] for side in rows(pairs))
            lags = _lags(model, reference, reach=max(DAY // 2 // step, 3)) * step / DAY
            if lags.size:
                found[:, place] = lags.mean(), np.abs(lags).mean()
    return found


def _lags(model: Floats, reference: Floats, reach: int) -> Ints:
    """How many steps after each of the reference's peaks the model has its own, within reach."""
    from scipy.signal import find_peaks

    steps = np.flatnonzero(~np.isnan(reference))
    size = np.abs(reference[steps]).max()
    model, reference = (np.round(side[steps] / size, 10) for side in (model, reference))  # ties
    peaks = find_peaks(reference, distance=PEAKS_APART, prominence=reference.std())[0]
    peaks = peaks[(peaks >= reach) & (peaks + reach < steps.size)]
    peaks = peaks[steps[peaks + reach] - steps[peaks - reach] == 2 * reach]  # with no gap near
    near = model[peaks[:, None] + np.arange(-reach, reach + 1)]
    is_top = near[:, reach] == near.max(axis=1)  # perhaps not alone, where the top is flat
    is_on_time = is_top & (near[:, reach] > near.min(axis=1))
    return np.where(is_on_time, 0, near.argmax(axis=1) - reach)


def baseflow_index_error(pairs: Pairs) -> Floats:
    if (step := step_length(pairs)) > DAY:
        return np.full(pairs.model.shape[1], np.nan)
    model, reference = (_baseflow_index(side, 3 if step == DAY else 9) for side in rows(pairs))
    # Anomalies add up to nearly 0, and so have no shares.
    is_flow = ~((pairs.model < 0) | (pairs.reference < 0)).any(axis=0)
    return np.where(is_flow, model - reference, np.nan)


@kernel
def _baseflow_index(flows: Floats, passes: int) -> Floats:
    """Of each row. Each stretch between gaps is filtered alone, if it is long enough to reflect."""
    base, total = np.zeros(len(flows)), np.zeros(len(flows))
    for place in range(len(flows)):
        flow, first = flows[place], 0
        for stop in range(flow.size + 1):
            if stop == flow.size or flow[stop] != flow[stop]:
                if stop - first > REFLECTED_STEPS:
                    base[place] += _baseflow(flow[first:stop], passes)
                    total[place] += flow[first:stop].sum()
                first = stop + 1
    return base / np.where(total > 0, total, np.nan)


@kernel
def _baseflow(flow: Floats, passes: int) -> float:
    """Its sum, by the filter of Lyne and Hollick, which runs forward and backward in turn."""
    last, values = flow.size - 1, np.empty(flow.size + 2 * REFLECTED_STEPS)
    for i in range(values.size):
        values[i] = flow[last - abs(last - abs(i - REFLECTED_STEPS))]
    for turn in range(passes):
        quick = before = values[-1] if turn % 2 else values[0]
        for k in range(values.size):
            i = values.size - 1 - k if turn % 2 else k
            if k:
                quick = FILTER_PARAMETER * quick + (1 + FILTER_PARAMETER) / 2 * (values[i] - before)
            before = values[i]
            values[i] -= max(quick, 0.0)
    return values[REFLECTED_STEPS:-REFLECTED_STEPS].sum()

"""The model fidelity metric and its three parts."""

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.space import Floats
from strandline.common.compiled import kernel
from strandline.evaluator.pairs import Pairs
from strandline.evaluator.statistics.distributions import bin_counts, complete_series
from strandline.evaluator.statistics.moments import ROUNDING
from strandline.evaluator.statistics.series_metrics.ordering import ordered
from strandline.evaluator.statistics.series_metrics.tile import once_per_block, ratio, rows, summary

Waves = NDArray[np.complex128]

BINS = 10
FEWEST_PAIRS = 3
FIRST_HARMONIC = 2
_STRONGER = 1 + 1e-9  # of equal harmonics, as those of one spike are, the first wins


def _shares(pairs: Pairs, side: int, lowest: Floats, highest: Floats) -> Floats:
    n = summary(pairs)["n"]
    counts = bin_counts(ordered(pairs).ascending[side], n, lowest, highest, BINS)
    return ratio(counts, n[:, None], where=n[:, None] >= FEWEST_PAIRS)


@once_per_block
def shared_shares(pairs: Pairs) -> tuple[Floats, Floats]:
    """Each side's histogram [point, bin] over the range of both."""
    whole = summary(pairs)
    lowest = np.minimum(whole["model_min"], whole["reference_min"])
    highest = np.maximum(whole["model_max"], whole["reference_max"])
    return _shares(pairs, 0, lowest, highest), _shares(pairs, 1, lowest, highest)


def _entropy(shares: Floats) -> Floats:
    return -(shares * np.log(np.where(shares > 0, shares, 1))).sum(axis=1)


@kernel
def _at_strongest_harmonic(model: Floats, spectrum: Waves, turn: Waves) -> Waves:
    """The Fourier coefficients of the model and the reference, given the latter's spectrum."""
    found = np.zeros((2, len(model)), np.complex128)
    for i in range(len(model)):
        strongest, most = FIRST_HARMONIC, 0.0
        for k in range(FIRST_HARMONIC, spectrum.shape[1]):
            power = spectrum[i, k].real ** 2 + spectrum[i, k].imag ** 2
            if power > most * _STRONGER:
                strongest, most = k, power
        coefficient, place = 0j, 0
        for value in model[i]:
            coefficient += value * turn[place]
            place += strongest - (turn.size if place + strongest >= turn.size else 0)
        found[0, i], found[1, i] = coefficient, spectrum[i, strongest]
    return found


def _phase_difference(pairs: Pairs) -> Floats:
    """At the reference's strongest harmonic. A series that lacks this wave has no phase."""
    whole, difference = summary(pairs), np.zeros(pairs.model.shape[1])
    extremes = [[whole[f"{side}_min"], whole[f"{side}_max"]] for side in ("model", "reference")]
    noise = ROUNDING * whole["n"] * np.abs(extremes).max(axis=1)
    for points, (model, reference) in complete_series(rows(pairs), fewest=2 * FIRST_HARMONIC):
        spectrum = np.fft.rfft(reference)
        turn = np.exp(-2j * np.pi * np.arange(model.shape[1]) / model.shape[1])
        waves = _at_strongest_harmonic(model, spectrum, turn)
        present = (np.abs(waves) > noise[:, points]).all(axis=0)
        difference[points] = np.where(present, np.angle(waves[0] * waves[1].conj()), np.nan)
    return difference


@once_per_block
def mfm_omega(pairs: Pairs) -> Floats:
    whole = summary(pairs)
    error = ratio(whole["mae"], np.abs(whole["reference_mean"]), where=whole["n"] >= FEWEST_PAIRS)
    return np.cos(_phase_difference(pairs) / 4) * np.exp(-error)


@once_per_block
def mfm_varphi(pairs: Pairs) -> Floats:
    whole = summary(pairs)
    own = (
        _shares(pairs, 0, whole["model_min"], whole["model_max"]),
        _shares(pairs, 1, whole["reference_min"], whole["reference_max"]),
    )
    gaps = [np.abs(_entropy(s) - _entropy(o)) for s, o in (shared_shares(pairs), own)]
    return np.exp(-np.maximum(*gaps))


def mfm_eta(pairs: Pairs) -> Floats:
    return np.minimum(np.minimum(*shared_shares(pairs)).sum(axis=1), 1)


def mfm(pairs: Pairs) -> Floats:
    parts = np.array([mfm_omega(pairs), mfm_varphi(pairs), mfm_eta(pairs)])
    return 1 - np.sqrt(((1 - parts) ** 2).mean(axis=0))

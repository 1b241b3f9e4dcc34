import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import fft, stats

from strandline.common.false_discovery import q_values
from strandline.warehouse.comparison import inference
from strandline.warehouse.comparison.inference import Estimate
from strandline.warehouse.comparison.reweighting import headline_moves

calibration = runpy.run_path(Path(__file__).parents[3] / "benchmarks" / "calibration.py")
Setup = calibration["Setup"]
DEFAULT = [m for m in calibration["METRICS"] if m.id in calibration["DEFAULT_METRICS"]]
# A block of one pair has no r.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_the_cosine_test_matches_its_definition():
    series = np.random.default_rng(0).normal(0.2, 1, 120)
    noise = inference.cosines_for(np.ones(120)).noise((series - series.mean()) / 120)
    fading = abs(1 - 0.7 * np.exp(1j * np.pi * np.arange(1, 7) / 120)) ** 2 / 0.3**2
    variance = np.mean(fft.dct(series, norm="ortho")[1:7] ** 2 * fading) / 120
    assert noise @ noise == pytest.approx(variance)
    found, zero = Estimate(series.mean(), "", noise), Estimate(0, "", 0 * noise)
    assert found.interval() == pytest.approx(stats.t.interval(0.95, 6, found.value, variance**0.5))
    p = 2 * stats.t.sf(series.mean() / variance**0.5, 6)
    assert inference.p_values([found, zero], *np.triu_indices(2, 1)) == pytest.approx([p])
    shift = found.detectable(0.05) / variance**0.5
    assert stats.nct.sf(stats.t.ppf(0.975, 6), 6, shift) == pytest.approx(0.8)


def test_q_values_match_scipy_and_skip_what_is_not_tested():
    p = np.random.default_rng(0).random(30) ** 3
    (q,) = q_values(np.insert(p, 4, np.nan)[None])
    assert np.delete(q, 4) == pytest.approx(stats.false_discovery_control(p))
    assert np.isnan(q[4])


def test_reweighted_blocks_give_the_statistics_of_reweighted_pairs():
    reference, (model, _) = calibration["draw_pair"](np.random.default_rng(0), Setup(48, 3), 1)
    found = calibration["by_place"](model, reference, np.arange(48))
    weight = 1 + 0.9 * np.cos(2 * np.pi * (np.arange(48) + 0.5) / 48)
    s, o = model[:, 1], reference[:, 1]
    covariance = np.cov(s, o, aweights=weight, ddof=0)
    cycle = np.average(s.reshape(4, 12), axis=0, weights=weight.reshape(4, 12))
    expected = {
        "r": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
        "ubrmse": np.sqrt(np.cov(s - o, aweights=weight, ddof=0)),
        "model_amplitude": np.ptp(cycle),
        "model_iav": np.sqrt(np.average((s - np.tile(cycle, 4)) ** 2, weights=weight)),
    }
    assert {name: found.columns[name][2, 1] for name in expected} == pytest.approx(expected)
    of_steps = (model - reference).mean(axis=1)
    noise = inference.cosines_for(np.ones(48)).noise((of_steps - of_steps.mean()) / 48)
    moves = headline_moves(found.columns["bias"], found.weight, "mean")
    assert moves * found.scale == pytest.approx(noise)


@pytest.mark.parametrize(
    "setup", [Setup(60, 5, "heavy tails", shared=0.75), Setup(52, 5, "skewed", is_forecast=True)]
)
def test_equally_good_models_are_seldom_called_different(setup):
    assert calibration["false_calls"](setup, 200, DEFAULT)["card"] <= 0.07


def test_larger_errors_are_found():
    assert min(calibration["power"](Setup(120, 20), 30, 1.4)) > 0.9

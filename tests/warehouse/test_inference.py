import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import fft, stats

from strandline.common.false_discovery import q_values
from strandline.metrics import all_metrics
from strandline.warehouse.comparison import inference
from strandline.warehouse.comparison.estimates import as_compared, over_stations
from strandline.warehouse.comparison.inference import Estimate

trials = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "calibration.py")["trials"]


def test_the_cosine_test_matches_its_definition():
    series = np.random.default_rng(0).normal(0.2, 1, 120)
    noise = inference.cosine_noise(series)
    variance = np.mean(fft.dct(series, norm="ortho")[1:8] ** 2) / 120
    assert noise @ noise == pytest.approx(variance)
    found, zero = Estimate(series.mean(), "", noise, 7), Estimate(0, "", 0 * noise, 7)
    assert found.interval() == pytest.approx(
        stats.t.interval(0.95, 7, series.mean(), variance**0.5)
    )
    p = 2 * stats.t.sf(series.mean() / variance**0.5, 7)
    assert inference.p_values([found, zero])[0, 1] == pytest.approx(p)


def test_q_values_match_scipy():
    p = np.random.default_rng(0).random(30) ** 3
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))


@pytest.mark.parametrize("by_start", [False, True])
def test_equally_good_models_are_seldom_called_different(by_start):
    equal = trials(52 if by_start else 120, places=1, by_start=by_start, count=400)
    assert equal["called_different"] <= 0.07
    assert equal["covered_rmse"] >= 0.92
    worse = trials(120, places=20, by_start=by_start, ratio=1.2, count=50)
    assert worse["called_worse"] > 0.9


def test_uneven_errors_at_stations_are_not_taken_for_a_blow_up():
    random, rmse, ones, called = np.random.default_rng(0), all_metrics()["rmse"], np.ones(5), []
    for errors in random.lognormal(0, 1, (400, 2, 5)):
        pair = [{"key": np.arange(5), "weight": ones, "rmse": e, "mse": e**2} for e in errors]
        found = [as_compared(estimate, rmse) for estimate in over_stations(pair, rmse)]
        called.append(inference.p_values(found)[0, 1] < 0.05)
    assert np.mean(called) < 0.09

import numpy as np
import pytest

from support.samples import edges, no_pairs, rows_of, score, scores_of, tower

NAN = np.nan


def test_only_pairs_count(workspace):
    model, reference = tower([1, 2, NAN, 4, 5]), tower([2, NAN, 9, 3, 7])
    scores = score(workspace, model, reference, time_weights="equal")
    found = [scores[name] for name in ("n", "bias", "rmse", "r")]
    assert found == pytest.approx([3, -0.666667, 1.414214, 0.817057], abs=1e-6)


def test_a_run_with_no_pairs_fails_each_time_and_leaves_every_metric_undefined(workspace):
    with no_pairs():
        score(workspace, tower([1, NAN]), tower([NAN, 2]))
    with no_pairs():
        workspace.evaluate("model")
    scores = scores_of(workspace, rows_of(workspace, "FROM runs")[0]["run_id"], "value")
    assert [scores.pop(name) for name in ("n", "missing", "missing_fraction")] == [0, 1, 1]
    assert set(scores.values()) == {None}


def test_single_precision_values_are_summed_in_double(workspace):
    values = np.tile(np.float32([300, 300.5]), 50_000)
    series = tower(values, edges("2001-01-01", values.size, "h"))
    score(workspace, series, series)
    (row,) = rows_of(workspace, "SELECT model_mean, model_sd FROM station_metrics")
    assert (row["model_mean"], row["model_sd"]) == pytest.approx((300.25, 0.25), abs=1e-9)


@pytest.mark.parametrize("column", ["pooled", "mean"])
def test_a_constant_reference_has_no_correlation(workspace, column):
    model, reference = tower([0, 0.1, 0.2]), tower([0.1] * 3)
    scores = score(workspace, model, reference, column, time_weights="equal")
    assert scores["bias"] == pytest.approx(0, abs=1e-12)
    assert scores["rmse"] == pytest.approx(0.081650, abs=1e-6)
    assert [scores[name] for name in ("r", "nse", "kge", "overall_score")] == [None] * 4


def test_metrics_without_golden_values_match_hand_arithmetic(workspace):
    # Model 2, 4, 9 and reference 1, 2, 3: means 5 and 2, variances 26/3 and 2/3, covariance 7/3.
    scores = score(workspace, tower([2, 4, 9]), tower([1, 2, 3]), time_weights="equal")
    alpha, r = 13**0.5, 7 / 52**0.5
    assert scores["cv_ratio"] == pytest.approx(alpha / 2.5)
    assert scores["ubkge"] == pytest.approx(1 - np.hypot(r - 1, alpha - 1))
    assert scores["smpi"] == pytest.approx(9)


def test_one_year_has_no_interannual_score(workspace):
    days = edges("2001-01-01", 365, "D")
    cycle = 50 - 40 * np.cos(np.arange(365) * 2 * np.pi / 365 - 0.2)
    scores = score(workspace, tower(np.roll(cycle, 92), days), tower(cycle, days), "mean")
    assert scores["iav_score"] is None
    assert scores["phase_score"] == pytest.approx(0.5)

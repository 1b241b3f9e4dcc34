"""A river's signatures. The numbers of other libraries are for the flows of `river`."""

import numpy as np
import pytest

from strandline import StrandlineError
from strandline.evaluator.pairs import Pairs, ScoredPlaces, Times
from strandline.metrics import all_metrics
from strandline.metrics.of_series import OF_DAILY_SERIES
from support.samples import edges, rows_of, score, tower

DAYS = np.arange(1500)


def river(recession=0.8, lag=0, base=2):
    rain = ((DAYS * DAYS * 37 + 11 * DAYS) % 101 / 101) ** 6 * (DAYS * 7 % 13 > 9)
    flow = np.convolve(np.roll(rain, lag), recession ** np.arange(60))[: DAYS.size]
    return np.where((DAYS >= 700) & (DAYS < 705), np.nan, 50 * flow + base + np.sin(DAYS / 58))


def measure(metric, model, reference):
    """Beside a place with no pairs."""
    start = 86400 * DAYS
    months = start.astype("datetime64[s]").astype("datetime64[M]").astype(int)
    sides = (np.column_stack([side, side * np.nan]) for side in (model, reference))
    times, places = (
        Times(start, start, np.ones(DAYS.size), months),
        ScoredPlaces(*np.ones((2, 2), "u4")),
    )
    value, empty = all_metrics()[metric].function()(Pairs(*sides, times, places))
    assert np.isnan(empty)
    return value


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("fhv", 12.957304754),  # these five are neuralhydrology's
        ("flv", -60.015607335),
        ("fms", -0.970249206),
        ("peak_timing", 1),
        ("baseflow_index_error", 0.025610768),
        ("lnse_offset", 0.51775776),  # hydroeval's, with transform="log"
    ],
)
def test_agrees_with_other_libraries(metric, expected):
    assert measure(metric, river(0.87, 1, 1.5), river()) == pytest.approx(expected, rel=2e-6)


@pytest.mark.parametrize("metric", OF_DAILY_SERIES)
def test_a_perfect_model_is_best(metric):
    flat_topped = river().clip(max=30)
    assert measure(metric, flat_topped, flat_topped) == all_metrics()[metric].best


def test_an_early_peak_has_a_negative_lag():
    assert measure("peak_lag", river(lag=-2), river()) == -2


def test_a_shower_before_each_flood_does_not_hide_the_lag():
    """Two days late, the model has the shower's peak on the day of the flood."""
    gauge = np.resize(np.pad([3.0, 2, 20, 9, 4], (50, 95), constant_values=1), DAYS.size)
    assert [measure(m, np.roll(gauge, 2), gauge) for m in ("peak_lag", "peak_timing")] == [2, 2]


def test_a_dry_day_leaves_only_the_offset_logarithm_defined():
    dry = np.where(DAYS == 9, 0, river())
    assert measure("lnse_offset", dry, dry) == 1
    assert np.isnan([measure(metric, dry, dry) for metric in ("lnse", "flv")]).all()


def test_the_phase_by_day_sees_a_shift_within_the_month():
    date = DAYS.astype("datetime64[D]")
    month, day = (
        date.astype("datetime64[M]").astype(int) % 12,
        date - date.astype("datetime64[M]"),
    )
    model, reference = ((month == 6) * (day.astype(int) == peak) * 1.0 for peak in (25, 5))
    expected = (1 + np.cos(2 * np.pi * 20 / 365)) / 2
    assert measure("daily_phase_score", model, reference) == pytest.approx(expected)


def series_of(workspace):
    query = "SELECT time::DATE::VARCHAR AS t, model_value FROM station_series ORDER BY 1"
    return rows_of(workspace, query)


@pytest.mark.parametrize(
    ("options", "first", "mean", "count"),
    [
        ({"step": "year", "year_start": "Oct"}, "2001-10-01", 273 + 182, 2),
        ({"step": "season"}, "2001-03-01", 59 + 45.5, 11),
        ({"step": "week", "period": "2002"}, "2002-01-07", 371 + 3, 51),
    ],
)
def test_water_years_seasons_and_weeks(workspace, options, first, mean, count):
    time, day = edges("2001-01-01", 1095, "D"), np.arange(1095) / 10
    assert score(workspace, tower(day, time), tower(day + 1, time), **options)["n"] == count
    assert series_of(workspace)[0] == {"t": first, "model_value": pytest.approx(mean / 10)}


def test_annual_peaks_are_those_of_water_years(workspace):
    observed, model = np.ones((2, 24))
    observed[[2, 14]] = model[[3, 15]] = 9  # in December, and a month late
    time = edges("2001-10-01", 24)
    options = {"column": "median", "metrics": ["apfb", "crmse"]}
    found = score(workspace, tower(model, time), tower(observed, time), year_start=10, **options)
    assert found["apfb"] == 0
    assert found["kge_beta"] == pytest.approx(1)
    with pytest.raises(StrandlineError, match="--year-start cannot apply: it needs --step year"):
        workspace.evaluate("model", year_start=9)
    with pytest.raises(StrandlineError, match="it needs steps of a day or less"):
        workspace.evaluate("model", metrics="peak_lag")


def test_anomalies_have_no_baseflow_index():
    model, gauge = river(0.87, 1, 1.5), river()
    model, gauge = (flow - np.nanmean(flow) + 1e-9 for flow in (model, gauge))
    assert np.isnan(measure("baseflow_index_error", model, gauge))

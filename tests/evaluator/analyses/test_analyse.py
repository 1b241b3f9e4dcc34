"""`strandline analyse`, from files to the views."""

import json

import numpy as np
import pytest

from strandline import Workspace
from strandline.common.errors import StrandlineError
from strandline.config.analyses import METHODS
from support.samples import grid, rows_of, stations

RATES = np.array([[0.5, -1], [2, np.nan]])
MONTHS = np.arange(24.0)[:, None, None]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("analyses") / "work [1]")
    noise = np.random.default_rng(0).normal(size=(2, 24, 2, 2))
    lat, lon = [10.0, 20], [30.0, 40]
    workspace.ingest("trend", grid(50 + RATES * MONTHS, lat, lon), role="model")
    workspace.ingest("noisy", grid(50 + noise[0], lat, lon), role="model")
    both = grid(50 + noise[1], lat, lon)
    both["tas"] = (
        both.flux.dims,
        280 + noise[1],
        {"standard_name": "air_temperature", "units": "K"},
    )
    workspace.ingest("both", both, role="reference")
    workspace.ingest("towers", stations({"007": 90 - np.arange(12)}, [11], [31]), role="reference")
    return workspace


def results(workspace, summary, statistic):
    query = f"""FROM analysis_results WHERE analysis_id = '{summary.analysis_id[0]}'
        AND statistic = '{statistic}' ORDER BY lat, lon, time"""
    return rows_of(workspace, query)


def test_a_trend_is_stored_for_each_cell_with_data(filled):
    rows = results(filled, filled.analyse("mann-kendall", "trend"), "sen_slope")
    found = {(row["lat"], row["lon"], row["height"]): row["value"] for row in rows}
    assert found == {(10, 30, 10): 0.5, (10, 40, 10): -1, (20, 30, 10): 2}


def test_the_summary_weighs_cells_by_their_area(filled):
    summary = filled.analyse("basic", "trend").set_index("statistic")
    areas = np.diff(np.sin(np.radians([5, 15, 25])))[[0, 0, 1]]
    assert summary["mean"]["max"] == pytest.approx(np.average([61.5, 50, 96], weights=areas))


def test_months_are_set_against_other_years_unless_they_are_called_independent(filled):
    def first(statistic, **options):
        return results(filled, filled.analyse("mann_kendall", "trend", **options), statistic)[0]

    assert [first(name)["value"] for name in ("s", "seasonal_slope", "p")] == [12, 6, None]
    assert first("s", independent_steps=True)["value"] == 24 * 23 / 2


def test_a_grid_and_stations_meet_over_their_shared_months(filled):
    (row,) = results(filled, filled.analyse("covariance", "trend", "towers"), "covariance")
    assert (row["station"], row["value"]) == ("007", pytest.approx(-0.5 * 13))


def test_different_variables_can_be_related(filled):
    summary = filled.analyse("correlation", "both:latent_heat", "both:air_temperature")
    assert (summary.n[0], summary["min"][0]) == (4, pytest.approx(1))


def test_resampling_weighs_months_by_their_length(filled):
    rows = results(filled, filled.analyse("resample", "trend", region="25,5,35,15"), "resampled")
    middle = np.average(range(12), weights=[31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
    expected = {2001: 50 + middle / 2, 2002: 56 + middle / 2}
    assert {row["time"].year: row["value"] for row in rows} == pytest.approx(expected)


def test_a_repeated_analysis_supersedes_only_its_like(filled):
    for window in (2, 2, 5):
        filled.analyse("rolling", "noisy", window=window)
    query = "FROM analyses WHERE datasets = 'noisy:latent_heat' AND is_latest ORDER BY created_at"
    assert [json.loads(row["parameters"]) for row in rows_of(filled, query)] == [
        {"window": 2},
        {"window": 5},
    ]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_runs_on_a_workspace(filled, method):
    datasets = ["trend", "noisy", "both"][: METHODS[method].most]
    summary = filled.analyse(method, *datasets, variable="latent_heat")
    assert summary.n.sum() > 0


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["mann_kendal", "trend"], {}, "Did you mean mann_kendall"),
        (["correlation", "trend"], {}, "takes 2 datasets, not 1"),
        (["basic", "both"], {}, "--variable"),
        (["correlation", "trend", "trend"], {}, "named twice"),
        (["hellinger_distance", "trend", "both:air_temperature"], {}, "W m-2 and K"),
        (["basic", "trend"], {"window": 3}, "no option of basic called 'window'"),
        (["rolling", "trend"], {"window": 25}, "longer than the 24 steps"),
        (["rolling", "trend"], {"window": 2.5}, "whole number"),
        (["mann_kendall", "trend"], {"alpha": "5%"}, "between 0 and 1"),
        (["mann_kendall", "trend"], {"alpha": 5}, "between 0 and 1"),
        (["basic", "trend"], {"region": "35,15,45,25"}, "No place has values"),
    ],
)
def test_a_refused_analysis_stores_nothing(filled, arguments, options, message):
    before = set((filled.path / "analyses").iterdir())
    with pytest.raises(StrandlineError, match=message):
        filled.analyse(*arguments, **options)
    assert set((filled.path / "analyses").iterdir()) == before


def test_a_suite_gives_the_datasets_variables_and_period(filled, tmp_path):
    suite = tmp_path / "suite.yaml"
    suite.write_text("models: [trend]\nvariables: [latent_heat]\nperiod: 2002\nweights: none\n")
    rows = results(filled, filled.analyse("basic", suite=suite), "min")
    assert [row["value"] for row in rows] == [56, 27, 74]


def test_anomalies_are_compared_without_their_baselines(workspace):
    for name, series in (("total", [1010, 1030, 1020, 9000]), ("anomaly", [-10, 10, 0])):
        dataset = stations({"A": series}, attrs={"units": "mm"})
        workspace.ingest(name, dataset, role="model", variables={"water_storage_anomaly": "flux"})
    assert workspace.analyse("hellinger_distance", "total", "anomaly")["max"][0] == 0


def test_the_command_prints_a_summary(workspace, cli):
    workspace.ingest("towers", stations({"A": [1, 2, 6]}), role="reference")
    (row,) = json.loads(cli("analyse", "variance", "towers", "--format", "json").stdout)
    assert (row["statistic"], row["n"], row["mean"]) == ("variance", 1, pytest.approx(7))


def test_averaging_a_constant_into_years_gives_it_no_trend(workspace):
    levels = np.random.default_rng(0).uniform(1, 100, (2, 2))
    workspace.ingest(
        "flat", grid(levels * np.ones((240, 1, 1)), [10.0, 20], [30.0, 40]), role="model"
    )
    summary = workspace.analyse("mann_kendall", "flat", step="year").set_index("statistic")
    assert summary.n["p"] == 0
    assert summary["min"]["s"] == summary["max"]["s"] == 0

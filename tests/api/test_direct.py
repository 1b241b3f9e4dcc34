"""`score`, `Objective`, and data that stays in memory."""

import gc
import pickle

import HydroErr
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import optimize, signal

import strandline
from strandline import StrandlineError, Workspace

DAYS = pd.date_range("2001-01-01", periods=400)
RAIN = np.random.default_rng(0).gamma(0.5, 8, (400, 3))


def runoff(share, recession):
    return signal.lfilter([share * (1 - recession)], [1, -recession], RAIN, axis=0) + 0.1


def frame(values):
    table = pd.DataFrame(values, DAYS, ["west", "east", "north"])
    table.attrs["units"] = "m3 s-1"
    return table


def array(values):
    coords = {"time": DAYS, "station": ["west", "east", "north"]}
    return xr.DataArray(values, coords, name="q", attrs={"units": "m3 s-1"})


def median_of(function, model, reference):
    return np.median([function(*both) for both in zip(model.T, reference.T, strict=True)])


@pytest.mark.parametrize("form", [frame, array])
def test_score_takes_unrecognised_data_as_the_variable(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model, reference = runoff(0.5, 0.6), runoff(0.6, 0.8)
    result = strandline.score(form(model), form(reference), variable="streamflow")
    kge = result.scores.set_index("metric").value["kge"]
    assert kge == pytest.approx(median_of(HydroErr.kge_2009, model, reference))
    assert result.maps().nse.sel(station="east") == pytest.approx(
        HydroErr.nse(model[:, 1], reference[:, 1])
    )
    assert "rmse" in repr(result) and "<table" in result._repr_html_()
    pairs = result.pairs()
    del result
    gc.collect()
    np.testing.assert_allclose(pairs.model.sel(station="west"), model[:, 0])
    assert not list(tmp_path.iterdir())


def test_score_takes_series_and_paths(tmp_path):
    model, reference = frame(runoff(0.5, 0.6)).west, frame(runoff(0.6, 0.8)).west
    reference.rename("streamflow [m3/s]").to_csv(tmp_path / "gauge.csv", index_label="date")
    for source in (reference, tmp_path / "gauge.csv"):
        found = strandline.score(model, source, variable="streamflow").scores.set_index("metric")
        assert found.value["bias"] == pytest.approx((model - reference).mean())


@pytest.mark.parametrize("form", [frame, array])
@pytest.mark.parametrize(
    ("metric", "peer"), [("kge", HydroErr.kge_2009), ("spearman", HydroErr.spearman_r)]
)
def test_objective_scores_each_new_array(form, metric, peer):
    first, reference = form(runoff(0.3, 0.3)), runoff(0.6, 0.8)
    objective = strandline.Objective(first, form(reference), metric, variable="streamflow")
    for model in (runoff(0.5, 0.6), runoff(0.9, 0.1)):
        expected = pytest.approx(median_of(peer, model, reference))
        assert objective(model) == expected and objective(form(model)) == expected
    np.testing.assert_array_equal(first, runoff(0.3, 0.3))


@pytest.mark.parametrize(
    "gauges", [["London", "Latrobe", "east"], ["Longview"], ["01013500"], [42], ["Fulda-2"]]
)
def test_a_gauge_may_have_any_name(gauges):
    def named(values):
        return frame(values).iloc[:, : len(gauges)].set_axis(gauges, axis=1)

    result = strandline.score(named(RAIN + 2), named(RAIN), variable="streamflow")
    assert result.scores.set_index("metric").value["bias"] == pytest.approx(2)
    bias = strandline.Objective(named(RAIN), named(RAIN), "bias", variable="streamflow")
    assert bias(RAIN[:, : len(gauges)].squeeze() + 3) == pytest.approx(3)


def test_objective_in_an_optimiser():
    kge = strandline.Objective(
        array(runoff(0.3, 0.3)), array(runoff(0.6, 0.8)), variable="streamflow"
    )
    found = optimize.minimize(lambda p: -kge(runoff(*p)), [0.3, 0.3], method="Nelder-Mead")
    assert found.x == pytest.approx([0.6, 0.8], abs=1e-3)
    assert pickle.loads(pickle.dumps(kge))(runoff(0.6, 0.8)) == pytest.approx(1)
    assert np.isnan(kge(runoff(0.6, 0.8) * np.inf)) and np.isnan(kge(RAIN * np.nan))
    with pytest.raises(StrandlineError, match="shape"):
        kge(RAIN.T)
    with pytest.raises(StrandlineError, match="labels differ"):
        kge(array(RAIN).isel(station=[2, 1, 0]))


@pytest.mark.parametrize("keep", [True, False])
def test_ingest_takes_a_data_frame(workspace, keep):
    reading = {"variables": {"streamflow": "value"}, "settings": {"layout": "wide"}}
    workspace.ingest("m", frame(RAIN + 2), role="model", keep=keep, **reading)
    workspace.ingest("r", frame(RAIN), role="reference", **reading)
    assert workspace.evaluate("m").bias[0] == pytest.approx(2)
    assert (workspace.path / "data" / "m").exists() == keep
    result = strandline.score(frame(RAIN + 3), "r", workspace=workspace, variable="streamflow")
    assert result.scores.set_index("metric").value["bias"] == pytest.approx(3)


def test_data_with_no_copy_follows_changes_and_leaves_its_runs(workspace):
    model, own = array(RAIN + 2), Workspace(workspace.path)
    own.ingest("m", model, role="model", keep=False, variables={"streamflow": "q"})
    own.ingest("r", array(RAIN), role="reference", variables={"streamflow": "q"})
    assert own.evaluate("m").bias[0] == pytest.approx(2)
    model += 1
    assert own.evaluate("m").bias[0] == pytest.approx(3)
    del own
    gc.collect()
    assert len(workspace.leaderboard()) > 0
    with pytest.raises(StrandlineError, match="no longer in memory"):
        workspace.evaluate("m", period="2001/2001")

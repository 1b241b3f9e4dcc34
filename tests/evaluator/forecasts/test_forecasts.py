import logging

import numpy as np
import pytest
import xarray as xr

from strandline import Workspace
from strandline.api.common_samples import evaluate_common
from strandline.common.errors import StrandlineError
from support.ocean import (
    ATTRS,
    daily,
    dates,
    details,
    forecast,
    gridded,
    observed,
    per_step,
    scores,
    stepped,
)
from support.samples import edges as time_edges
from support.samples import stations


def test_each_lead_day_uses_all_its_pairs_or_the_common_dates(score):
    model, truth = forecast([0, 1], 2, hfls=0), daily([0, 1, 2], hfls=per_step([4, 1, 1]))
    workspace = score(model, truth)
    assert scores(workspace, "mae") == {1: 2.5, 2: 1}
    assert details(workspace)["valid_times"] == "all"
    workspace.evaluate("model", conventions={"valid_times": "common"})
    common = "run_id in (select run_id from runs where details['valid_times'] = 'common')"
    assert scores(workspace, "mae", where=common) == {1: 1, 2: 1}
    assert scores(workspace, "n", where=common) == {1: 4, 2: 4}


def test_two_models_are_scored_again_on_the_pairs_that_both_have(score):
    truth = daily([0, 1], hfls=0)
    workspace = score(forecast([0, 1], 1, hfls=per_step([[9], [0]]) + np.array([1, 3])), truth)
    workspace.ingest("other", forecast([1], 1, hfls=[2, np.nan]), role="model")
    workspace.evaluate("other")
    common = evaluate_common(workspace._stores, workspace.sql("from runs").run_id.tolist())
    rows = workspace.sql(
        "select model, value, n, sample_id from common_scores "
        "where metric = 'bias' and list_contains(?, run_id) order by model",
        [common],
    )
    assert rows[["value", "n"]].values.tolist() == [[1, 2], [2, 2]]
    assert rows.sample_id.nunique() == 1


def test_rmse_is_the_mean_of_the_starts_roots(score):
    workspace = score(forecast([0, 1], 1, hfls=per_step([[1], [3]])), daily([0, 1], hfls=0))
    assert scores(workspace, "rmse") == {1: 2}


def test_finer_reference_is_regridded_and_only_the_model_s_domain_counts(score):
    fine = {"lat": np.arange(9.75, 11.5, 0.5), "lon": np.arange(29.75, 33.5, 0.5)}
    truth = daily([0], hfls=[1, 3, 5, 7, 0, 0, 0, 0], **fine)
    workspace = score(forecast([0], 1, hfls=[3, np.nan]), truth)
    assert scores(workspace, "bias")[1] == pytest.approx(1)
    assert scores(workspace, "missing_fraction")[1] == pytest.approx(0.5)


def test_larger_reference_on_the_same_lattice_pairs_exactly(score):
    truth = daily([0], lon=np.arange(28, 34) + 5e-5, hfls=np.arange(6))
    workspace = score(forecast([0], 1, hfls=[2, 3]), truth)
    assert (scores(workspace, "rmse"), scores(workspace, "missing")) == ({1: 0}, {1: 0})


def test_depths_are_interpolated_to_the_reference_s(score):
    model = forecast([0], 1, depth=[5, 15], thetao=per_step([20, 10]))
    workspace = score(model, daily([0], depth=[10, 20], thetao=14), depths=["10m", "20m"])
    assert scores(workspace, "bias", "layer") == {"10m": 1}
    assert workspace.sql("from exclusions").layer.tolist() == ["20m"]


def test_snapshots_are_averaged_to_the_reference_s_days(score):
    hours = np.arange(0, 61, 6)
    workspace = score(stepped([0], hours, per_step(hours), "point"), daily([0, 1, 2], hfls=0))
    assert scores(workspace, "bias") == pytest.approx({1: 12, 2: 36})


def test_snapshots_of_one_lead_day_are_pooled(score):
    hours = np.arange(0, 48, 12)
    truth = gridded({"time": dates(hours / 24)}, hfls=0)
    truth.hfls.attrs["cell_methods"] = "time: point"
    workspace = score(stepped([0], hours, per_step([1, 3, 5, 9]), "point"), truth)
    assert (scores(workspace, "bias"), scores(workspace, "n")) == ({1: 2, 2: 7}, {1: 8, 2: 8})


def test_months_of_lead_line_up_whatever_their_length(score):
    days = np.arange(-2, 120)
    model = forecast([-2, 29], 60, hfls=1)
    workspace = score(model, daily(days, hfls=0), step="month")
    assert scores(workspace, "n") == {1: 8, 31: 8}


def test_forecast_at_towers_with_records_of_their_own(workspace, tmp_path):
    for name, lon, hours in (("A", 30, 48), ("B", 31, 24), ("far", 99, 48)):
        times = np.arange(hours)
        tower = daily(times, hfls=per_step(times % 24)).isel(latitude=0, longitude=0)
        tower = tower.assign_coords(time=dates(times / 24), longitude=((), lon, ATTRS["longitude"]))
        tower["time_bnds"] = ("time", "nv"), dates(np.add.outer(times, [0, 1]) / 24)
        tower.time.attrs["bounds"], tower.time.encoding["units"] = (
            "time_bnds",
            "hours since 2024-01-01",
        )
        tower["station"] = (), name, {"cf_role": "timeseries_id"}
        tower.to_netcdf(tmp_path / f"{name}.nc")
    workspace.ingest("towers", tmp_path / "*.nc", role="reference")
    workspace.ingest("model", forecast([0], 2, hfls=[12.5, 14.5]), role="model")
    workspace.evaluate("model")
    assert scores(workspace, "bias") == pytest.approx({1: 2, 2: 1})
    rows = workspace.sql("select station, lead_day, bias from station_metrics order by all")
    assert rows.values.tolist() == [["A", 1, 1], ["A", 2, 1], ["B", 1, 3]]
    assert workspace.sql("from exclusions").station.tolist() == ["far"]


def test_a_forecast_at_stations_gains_nothing_by_knowing_which_is_the_larger(workspace, tmp_path):
    """It is judged at each station, along its starts. The last start comes late."""
    weather, noise = np.random.default_rng(0).normal(size=(2, 30, 4))
    truth, lat, lon = weather + np.array([10, 100, 200, 300]), [10, 10, 11, 11], [30, 31, 30, 31]
    time = time_edges("2024-01-03", 30, "D")
    towers = stations(dict(zip("ABCD", truth.T, strict=True)), lat, lon, time=time)
    workspace.ingest("towers", towers, role="reference")
    models = {"good": truth + noise / 4, "blind": truth - weather + noise}

    def write(name, starts):
        values = models[name][starts].reshape(-1, 1, 2, 2)
        forecast(starts, 1, hfls=values).to_netcdf(tmp_path / f"{name}-{starts[0]}.nc")

    for name in models:
        write(name, range(29))
        workspace.ingest(name, tmp_path / f"{name}-*.nc", role="model")
    workspace.evaluate("good")
    for name in models:
        write(name, [29])
    workspace.evaluate(*models)
    for name, values in models.items():
        r = np.corrcoef(values.T, truth.T).diagonal(4)
        nse = 1 - ((values - truth) ** 2).mean(axis=0) / truth.var(axis=0)
        expected = {"r": r.mean(), "nse": np.median(nse), "bias": (values - truth).mean()}
        for metric, value in expected.items():
            assert scores(workspace, metric, "model")[name] == pytest.approx(value)
    card = workspace.compare("good", "blind", metrics=["r", "nse", "rmse"])
    assert card.verdict.tolist() == ["better"] * 3
    counts = workspace.sql("SELECT count(*) AS n FROM stored_blocks GROUP BY run_id ORDER BY n")
    assert counts.n.tolist() == [29 * 4, 30 * 4, 30 * 4]


def test_forecasts_are_compared_by_a_metric_of_whole_series(workspace):
    truth = per_step([1, 2, 3, 4])
    workspace.ingest("truth", daily(range(4), hfls=truth), role="reference")
    for name, values in (("right", truth), ("reversed", truth[::-1])):
        workspace.ingest(name, forecast(range(4), 1, hfls=values[:, None]), role="model")
    workspace.evaluate("right", "reversed", metrics="spearman")
    card = workspace.compare("right", "reversed", metrics="spearman")
    assert [*card.a, *card.b] == pytest.approx([1, -1])


def test_ensemble_is_scored_by_its_mean(score):
    members = [forecast([0], 1, hfls=value) for value in (1, 2, 6)]
    model = xr.concat(members, "member").assign_coords(member=[0, 1, 2])
    assert scores(score(model, daily([0], hfls=1)), "rmse") == {1: 2}


def test_hindcast_of_an_index_equals_plain_xarray(shared, workspace):
    folder = shared / "data" / "climpred"
    (hindcast,), (record,) = folder.glob("*GEOS*.nc"), folder.glob("*observed*.nc")
    workspace.ingest(
        "geos", hindcast, role="model", variables={"rmm1": "RMM1"}, units={"rmm1": "1"}
    )
    workspace.ingest(
        "bom", record, role="reference", variables={"rmm1": "rmm1"}, units={"rmm1": "1"}
    )
    workspace.evaluate("geos", period="1999")
    model = xr.open_dataset(hindcast, decode_timedelta=False).RMM1.isel(L=9).mean("M")
    truth = xr.open_dataset(record).rmm1.to_series().dropna()
    valid = model.S.to_index() + np.timedelta64(9, "D")
    errors = (model.values - truth[truth.index.notna()].reindex(valid).values)[valid.year == 1999]
    assert scores(workspace, "bias")[10] == pytest.approx(np.nanmean(errors), abs=1e-6)


def test_no_shared_date_names_both_records(score):
    with pytest.raises(StrandlineError, match="No time is shared"):
        score(forecast([0], 2, hfls=1), daily([30, 31], hfls=1))


def test_fine_errors_are_mapped_in_cells_of_a_degree(score):
    fine = {"lat": [10.25, 10.75], "lon": [30.25, 30.75, 31.25, 31.75]}
    model = forecast([0, 1], 1, hfls=per_step([[0], [2]]) + np.array([1, 3, 5, np.nan]), **fine)
    workspace = score(model, daily([0, 1], hfls=0, **fine))
    rows = workspace.sql("select lat, lon, n, bias from cell_metrics order by lon")
    assert rows.values.tolist() == [[10.5, 30.5, 8, 3], [10.5, 31.5, 4, 6]]


class TestNewStart:
    grid = (("lat", np.arange(10.25, 12, 0.5)), ("lon", np.arange(30.25, 33, 0.5)))

    def write(self, folder, start, seed):
        values = np.random.default_rng(seed).normal(50, 9, (1, 3, 4, 6))
        folder.mkdir(exist_ok=True)
        forecast([start], 3, hfls=values, **dict(self.grid)).to_netcdf(folder / f"{start}.nc")

    def results(self, workspace, folder):
        values = np.random.default_rng(0).normal(50, 9, (9, 4, 6))
        if not (folder.parent / "truth.nc").exists():
            daily(np.arange(9), hfls=values, **dict(self.grid)).to_netcdf(
                folder.parent / "truth.nc"
            )
        if not (workspace.path / "catalog" / "model.yaml").exists():
            workspace.ingest("model", folder, role="model")
            workspace.ingest("truth", folder.parent / "truth.nc", role="reference")
        workspace.evaluate("model")
        maps = workspace.sql(
            "select n, bias, rmse, r from cell_metrics order by lead_day, lat, lon"
        )
        leads = workspace.sql("select n, bias, rmse from lead_metrics order by lead_day")
        return [*maps.values.ravel(), *leads.values.ravel()]

    @pytest.mark.parametrize(("start", "total"), [(4, 3), (2, 2)], ids=["added", "rewritten"])
    def test_it_alone_is_computed_and_the_result_is_that_of_a_full_run(
        self, workspace, tmp_path, caplog, monkeypatch, start, total
    ):
        folder = tmp_path / "starts"
        for earlier in (0, 2):
            self.write(folder, earlier, seed=earlier + 1)
        self.results(workspace, folder)
        self.write(folder, start, seed=9)
        monkeypatch.setattr(logging.getLogger("strandline"), "propagate", True)
        with caplog.at_level(logging.INFO, "strandline"):
            again = self.results(workspace, folder)
        assert f"1 of {total} starts are new" in caplog.text
        assert again == pytest.approx(self.results(Workspace(tmp_path / "fresh"), folder), rel=1e-5)

    def test_appending_to_one_store_reads_no_earlier_chunk(self, workspace, tmp_path, monkeypatch):
        from strandline.catalog.io.remote import Folder

        store, chunks = tmp_path / "all.zarr", {"hfls": {"chunks": (1, 2, 2, 2)}}
        forecast([0, 1], 2, hfls=1).to_zarr(store, encoding=chunks, zarr_format=2)
        workspace.ingest("model", store, role="model")
        workspace.ingest("truth", daily(np.arange(5), hfls=0), role="reference")
        workspace.evaluate("model")
        forecast([2], 2, hfls=4).to_zarr(store, append_dim="first_day_datetime")
        workspace._open("model")
        keys, get = [], Folder.get
        monkeypatch.setattr(Folder, "get", lambda self, key: keys.append(key) or get(self, key))
        workspace.evaluate("model")
        assert [key for key in keys if key.startswith("hfls/") and "z" not in key] == [
            "hfls/2.0.0.0"
        ]
        assert scores(workspace, "bias") == {1: 2, 2: 2}


def test_levels_corrected_in_a_store_are_scored_again(score, tmp_path):
    import zarr

    forecast([0], 1, depth=[5.0, 15], thetao=per_step([20, 10])).to_zarr(
        tmp_path / "m.zarr", zarr_format=2
    )
    observed([0.5], depth=10.0, thetao=15.0).to_netcdf(tmp_path / "o.nc")
    workspace = score(tmp_path / "m.zarr", tmp_path / "o.nc")
    zarr.open(tmp_path / "m.zarr")["depth"][:] = [5, 25]
    workspace.evaluate("model")
    assert scores(workspace, "bias") == {1: 2.5}


def test_references_with_equal_centres_keep_their_own_cell_areas(workspace):
    for name, edges in (("even", [9.5, 10.5, 11.5]), ("uneven", [9.9, 10.1, 11.9])):
        truth = daily([0], hfls=[[0], [1]])
        truth["lat_bnds"] = ("latitude", "nv"), [edges[:2], edges[1:]]
        truth.latitude.attrs["bounds"] = "lat_bnds"
        workspace.ingest(name, truth, role="reference")
    workspace.ingest("model", forecast([0], 1, hfls=0), role="model")
    workspace.evaluate("model", grid="reference")
    expected = {"even": -0.5, "uneven": -0.9}
    assert scores(workspace, "bias", "reference") == pytest.approx(expected, abs=0.002)


def test_maps_that_outgrow_the_memory_are_refused(score, monkeypatch):
    monkeypatch.setattr("strandline.evaluator.execution.time_order._FEW_MAPS", 0)
    grid = {"lat": np.arange(-89.5, 90), "lon": np.arange(360)}
    model, truth = forecast([0], 40, hfls=1, **grid), daily(np.arange(40), hfls=0, **grid)
    with pytest.raises(StrandlineError, match="error maps take 663 MB"):  # 64,800 x 40 x 256 bytes
        score(model, truth, maps="all", memory="500MB")


def test_diagnostics_of_a_plain_simulation(score):
    depths = [1, 20, 50, 100]
    model = daily([0, 1], depth=depths, so=35, thetao=per_step([20, 20, 20, 10]), zos=[0, 0.1])
    truth = daily([0, 1], depth=depths, so=35, thetao=per_step([20, 20, 10, 10]), zos=0)
    workspace = score(
        model, truth, variables=["mixed_layer_depth", "geostrophic_northward_velocity"]
    )
    lat = np.radians([10, 11])
    current = 9.81 / (2 * 7.2921e-5 * np.sin(lat)) * 0.1 / (111_194.93 * np.cos(lat))
    assert scores(workspace, "bias", "variable") == pytest.approx(
        {
            "mixed_layer_depth": 50,
            "geostrophic_northward_velocity": np.average(current, weights=np.cos(lat)),
        }
    )

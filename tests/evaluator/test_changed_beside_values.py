"""Nothing kept from an earlier run may outlive a change in what its values were read with."""

import json

import numpy as np
import pandas as pd
import pytest

from strandline.evaluator.execution import checkpoints
from support.land import cells
from support.ocean import daily, forecast
from support.samples import edges, stations

DAYS = pd.date_range("2001-12-22", periods=15)


def test_a_gauges_corrected_area_reaches_a_forecasts_old_starts(workspace, tmp_path):
    def gauge(unit, values):
        return stations({"G": values}, [10], [30], edges("2024-01-03", 2, "D"), {"units": unit})

    model = forecast([0], 2, hfls=30.0).rename(hfls="flux")
    model.flux.attrs = {"units": "m3 s-1"}
    named, listed = {"variables": {"streamflow": "flux"}}, tmp_path / "gauges.csv"
    gauge("mm day-1", [1, 1]).to_netcdf(path := tmp_path / "gauge.nc")
    listed.write_text("id,lat,lon,area\nG,10,30,864\n")  # 1 mm a day is then 10 m3 s-1
    workspace.ingest("model", model, role="model", **named)
    workspace.ingest("gauge", path, role="reference", stations=listed, **named)
    assert workspace.evaluate("model", gauges="cell").bias[0] == pytest.approx(20)
    listed.write_text("id,lat,lon,area\nG,10,30,1728\n")
    assert workspace.evaluate("model", gauges="cell").bias[0] == pytest.approx(10)


def test_new_land_fractions_reach_the_old_starts_of_a_derived_variable(workspace, tmp_path):
    truth, folder = daily([0, 1], hfls=10.0), tmp_path / "truth"
    folder.mkdir()
    truth.to_netcdf(folder / "values.nc")

    def write_land(north):
        land = truth.hfls.isel(time=0, drop=True).copy(data=[[1, 1], [north, north]])
        land.attrs = {"standard_name": "land_area_fraction", "units": "1"}
        land.rename("sftlf").to_netcdf(folder / "sftlf.nc")

    write_land(1.0)
    workspace.ingest("model", forecast([0], 2, hfls=np.array([[11.0], [15.0]])), role="model")
    workspace.ingest("truth", folder, role="reference")
    asked = {"derives": "twice=2*latent_heat"}
    assert workspace.evaluate("model", **asked).bias[0] == pytest.approx(6, abs=0.05)
    write_land(0.0)
    assert workspace.evaluate("model", **asked).bias[0] == pytest.approx(2)


def test_a_flag_that_changes_its_meaning_drops_a_checkpoint(workspace, tmp_path, monkeypatch):
    for name in ("FEWEST_VALUES", "_TO_PAY", "_TO_PAY_IF_GROWING"):
        monkeypatch.setattr(checkpoints, name, 0)
    is_odd = (np.arange(15) == 0)[:, None, None]
    truth = cells(DAYS, [0, 1], [0, 1], latent_heat=50 + 30 * is_odd)
    truth["latent_heat_qc"] = truth.latent_heat.dims, is_odd * np.ones((2, 2), np.int8)
    truth.latent_heat_qc.attrs = {"flag_values": [0, 1, 2], "flag_meanings": "good good bad"}
    truth.to_zarr(store := tmp_path / "truth.zarr", zarr_format=2, consolidated=False)
    workspace.ingest("model", cells(DAYS, [0, 1], [0, 1], latent_heat=50), role="model")
    workspace.ingest("truth", store, role="reference")
    assert workspace.evaluate("model").bias[0] == pytest.approx(-30 / 15)
    path = store / "latent_heat_qc" / ".zattrs"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"flag_meanings": "good bad bad"}))
    assert workspace.evaluate("model").bias[0] == pytest.approx(0)


def test_a_stored_ratio_and_its_term_do_not_share_an_aligned_copy(workspace):
    fine, coarse = ([0.25, 0.75, 1.25, 1.75],) * 2, ([0.5, 1.5],) * 2
    fluxes = {"latent_heat": 100, "sensible_heat": 50}

    def ingest(name, role, grid, **variables):
        data = cells(DAYS, *grid, **variables)
        if "bowen_ratio" in data:
            data.bowen_ratio.attrs["units"] = "1"
        workspace.ingest(name, data, role=role, variables={name: name for name in variables})

    ingest("truth", "reference", fine, bowen_ratio=0.5, **fluxes)
    ingest("stored", "model", coarse, bowen_ratio=0.5)
    ingest("terms", "model", coarse, **fluxes)
    for model in ("stored", "terms"):
        assert workspace.evaluate(model, variables="bowen_ratio").bias[0] == pytest.approx(0)

"""Tide gauges: the datum, the residual and the constituents."""

import numpy as np
import pandas as pd
import pytest
import utide
import xarray as xr

from strandline import StrandlineError
from support import native
from support.ocean import ATTRS, daily, dates, gridded, per_step

HEIGHT = "sea_surface_height"
HOURS = np.arange(24 * 40)
TIMES = dates(HOURS / 24)
SURGE = 0.1 * np.random.default_rng(0).normal(size=HOURS.size)


def wave(name, amplitude, lag):
    return amplitude * np.cos(2 * np.pi * HOURS * utide.cycles_per_hour[name] - np.radians(lag))


def gauge(level, times=TIMES, lat=10.1, lon=30.1, name="zos"):
    place = {"latitude": ((), lat, ATTRS["latitude"]), "longitude": ((), lon, ATTRS["longitude"])}
    attrs = ATTRS[name] | {"cell_methods": "time: point"}
    return xr.Dataset({name: ("time", level, attrs)}, {"time": times, **place})


def snapshots(level):
    model = gridded({"time": TIMES}, zos=per_step(level))
    model.zos.attrs["cell_methods"] = "time: point"
    return model


def by_utide(level, times=TIMES, lat=10.1):
    """Its constituents by name, and its residual."""
    plain = {"method": "ols", "trend": False, "conf_int": "none", "verbose": False}
    fit = utide.solve(times, level, lat=lat, **plain)
    residual = level - utide.reconstruct(times, fit, min_SNR=0, verbose=False).h
    return pd.Series(fit.A * np.exp(1j * np.radians(fit.g)), fit.name), residual


def constituents(workspace, side):
    rows = workspace.sql("FROM constituents").set_index("constituent")
    return rows[f"{side}_amplitude"] * np.exp(1j * np.radians(rows[f"{side}_phase"]))


def test_a_late_tide_and_a_weak_surge_on_another_datum(scored, workspace, cli):
    truth = 3 + wave("M2", 1, 0) + wave("K1", 0.3, 40) + SURGE
    truth[100:130] = np.nan
    model = wave("M2", 1, 20) + wave("K1", 0.3, 40) + SURGE / 2
    workspace.ingest("model", snapshots(model), role="model")
    workspace.ingest("reference", gauge(truth, name="sla"), role="reference")
    cli("evaluate", "model", "--detide")
    assert workspace.sql("FROM runs").command[0].endswith(" --detide")
    found = scored(None, None, "sea_level_anomaly", detide=True)
    waves, residual = by_utide(truth)
    assert (constituents(workspace, "reference") - waves).abs().max(skipna=False) < 1e-4
    assert found["bias"] == pytest.approx(0, abs=1e-9)
    assert found["rmse"] == pytest.approx(np.nanstd(residual) / 2, 1e-3)
    (m2,) = workspace.sql("FROM constituents WHERE constituent = 'M2'").itertuples()
    assert m2.phase_error == pytest.approx(20, abs=0.3)
    # The amplitudes are those of a mean year of the nodal cycle, from which this one differs by 4%.
    assert m2.vector_error == pytest.approx(2 * np.sin(np.radians(10)), 0.05)
    assert found["tide_rmse"] == pytest.approx(m2.vector_error / np.sqrt(2), 0.01)


def test_daily_means_lose_only_their_datum(scored):
    model, truth = daily(range(3), zos=per_step([0.1, 0.2, 0.6])), np.repeat([5.0, 5.1, 5.2], 24)
    truth = gauge(truth, TIMES[:72] + np.timedelta64(30, "m"), name="sla")
    with pytest.raises(StrandlineError, match="use --convention datum=mean"):
        scored(model, truth, "sea_level_anomaly", detide=True)
    found = scored(None, None, "sea_level_anomaly", conventions={"datum": "mean"})
    assert found["bias"] == pytest.approx(0, abs=1e-12)


def test_two_short_stays_a_year_apart_are_not_overfitted():
    from strandline.evaluator.transforms.tides import _fit

    hours = np.append(HOURS[:200], HOURS[:200] + 9000)
    level = np.cos(2 * np.pi * hours * utide.cycles_per_hour["M2"]) + SURGE[:400]
    tide, _ = _fit(3600 * hours, 50, np.array([level, level]))
    assert np.sort(np.abs(tide.model))[-2:] == pytest.approx([0, 1], abs=0.1)


def test_each_lead_day_has_its_own_tide(scored, workspace):
    level = wave("M2", 1, 0) + SURGE
    values = [np.append(level[day:][:24], 0.5 * level[day:][24:48]) for day in HOURS[:480:24]]
    steps = {"time": TIMES[:480:24], "step": HOURS[:48] * np.timedelta64(3600, "s")}
    model = gridded(steps, zos=per_step(values))
    model.time.attrs["standard_name"] = "forecast_reference_time"
    model.zos.attrs["cell_methods"] = "time: point"
    found = scored(model, gauge(level), HEIGHT, by="metric, lead_day", detide=True)
    assert found["tide_rmse"].tolist() == pytest.approx([0, 0.5 / np.sqrt(2)], abs=0.02)


def test_a_gauge_on_a_native_grid(scored, workspace):
    level = wave("M2", 0.8, 10)[:100] + SURGE[:100]
    run = native.roms().drop_vars(["temp", "u", "v"]).isel(ocean_time=[0] * 100)
    run = run.assign(ocean_time=TIMES[:100])
    run.zeta[:] = per_step(level) * run.mask_rho.values
    lat, lon, _ = native.place(4.0, 6.0)
    found = scored(run, gauge(level + 2, TIMES[:100], lat, lon), HEIGHT, detide=True)
    assert found[["n", "rmse", "tide_rmse"]].tolist() == pytest.approx([100, 0, 0], abs=1e-9)


def test_a_real_gauge_agrees_with_utide(scored, workspace, shared):
    data = xr.load_dataset(shared / "data" / "raw" / "tide_gauge" / "smhi_2095_klagshamn.nc")
    level, times = data["Water Level"].values[:4500].astype(float), data.time.values[:4500]
    truth = gauge(level, times, 55.52, 12.89)
    found = scored(gauge(0 * level + 1, times, 55.52, 12.89), truth, HEIGHT, detide=True)
    waves, residual = by_utide(level, times, 55.52)
    assert (constituents(workspace, "reference") - waves).abs().max(skipna=False) < 2e-5
    assert found["rmse"] == pytest.approx(np.nanstd(residual), 1e-5)

"""Random forecasts, stored in many ways, against plain xarray, scipy and gsw."""

import gsw
import numpy as np
import pytest
import xarray as xr
from scipy.interpolate import RegularGridInterpolator

from support.ocean import daily, dates, gridded, observed, scores

LAT, LEVELS, HOURS = np.arange(15.0, 60, 10), [2.0, 30, 90], np.arange(0, 49, 12)
LONGITUDES = {"global": np.arange(-165.0, 180, 30), "date line": np.arange(160.0, 210, 10)}
STARTS = [0, 1, 3]
PLANE = ["latitude", "longitude"]


def fields(rng, *leading, lon):
    shape = (*leading, len(LEVELS), LAT.size, lon.size)
    thetao = rng.normal(15, 0.3, shape) - np.array([0, 0.1, 0.4])[:, None, None]
    zos = rng.normal(0, 0.2, shape)[..., 0, :, :]
    thetao[..., 0, 0] = zos[..., 0, 0] = np.nan
    values = {"thetao": thetao, "so": rng.normal(35, 0.02, shape), "zos": zos}
    return {"lat": LAT, "lon": lon, "depth": LEVELS} | {k: v.round(3) for k, v in values.items()}


def scrambled(data, rng):
    """The same values, with the axes in other orders and the longitudes in another range."""
    west = rng.choice([-180, 0])
    data = data.assign_coords(
        longitude=data.longitude.copy(data=(data.longitude - west) % 360 + west)
    )
    data = data.sortby("longitude")
    data = data.isel(
        {axis: slice(None, None, rng.choice([1, -1])) for axis in ("latitude", "depth")}
    )
    if rng.random() < 0.5:
        data = data.transpose(..., "longitude", "latitude")
    for name in ("thetao", "so", "zos") if rng.random() < 0.5 else ():
        offset = 0.0 if name == "zos" else 25.0
        packing = {"scale_factor": 0.001, "add_offset": offset, "_FillValue": -32767}
        data[name].encoding = {"dtype": "int16", **packing}
    return data


def with_diagnostics(data, *, wraps):
    pressure = gsw.p_from_z(-data.depth, data.latitude)
    absolute = gsw.SA_from_SP(data.so, pressure, data.longitude, data.latitude)
    density = gsw.sigma0(absolute, gsw.CT_from_pt(absolute, data.thetao))
    passed = density - density.isel(depth=0) >= 0.03
    layer = data.depth.where(passed, LEVELS[-1]).min("depth").where(data.zos.notnull())
    lat, step = np.radians(data.latitude), np.radians(float(data.longitude.diff("longitude")[0]))
    slope = data.zos.differentiate("longitude") / np.radians(1)
    if wraps:
        slope = (data.zos.roll(longitude=-1) - data.zos.roll(longitude=1)) / (2 * step)
    current = 9.81 / (2 * 7.2921e-5 * np.sin(lat)) * slope / (6_371_000 * np.cos(lat))
    return xr.Dataset({
        "temperature": data.thetao.interp(depth=50).drop_vars("depth"),
        "mixed_layer_depth": layer,
        "geostrophic_northward_velocity": current,
    })  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_an_ensemble_of_snapshots_in_a_file_for_each_start(workspace, tmp_path, seed):
    rng, lon = np.random.default_rng(seed), list(LONGITUDES.values())[seed % 2]
    axes = {"time": dates(STARTS), "step": HOURS * np.timedelta64(3600, "s"), "member": [0, 1, 2]}
    model = gridded(axes, **fields(rng, 3, HOURS.size, 3, lon=lon))
    model.time.attrs["standard_name"] = "forecast_reference_time"
    truth = daily(np.arange(4), **fields(rng, 4, lon=lon))  # the last start outruns it
    (tmp_path / "model").mkdir()
    stored = scrambled(model, rng)
    for start in range(3):
        stored.isel(time=[start]).to_netcdf(tmp_path / "model" / f"{start}.nc")
    scrambled(truth, rng).to_netcdf(tmp_path / "truth.nc")
    low, high = [0, LEVELS[0], LAT[0], lon[0]], [2, LEVELS[-1], LAT[-1], lon[-1]]
    day, depth, lat, east = rng.uniform(low, high, (50, 4)).T
    day = np.rint(day * 1440) / 1440
    workspace.ingest("model", tmp_path / "model", role="model")
    workspace.ingest("grid", tmp_path / "truth.nc", role="reference")
    workspace.ingest(
        "floats", observed(day, lat=lat, lon=east, depth=depth, thetao=15.0), role="reference"
    )
    ours, theirs = (with_diagnostics(data, wraps=lon[0] < 0) for data in (model, truth))
    workspace.evaluate("model", against="grid", variables=list(ours), depths="50m")
    workspace.evaluate("model", against="floats")

    for lead, starts in ((1, STARTS), (2, STARTS[:2])):
        snapshots = ours.sel(time=dates(starts)).isel(step=slice(2 * lead - 2, 2 * lead + 1))
        members = (snapshots * xr.DataArray([1, 2, 1], dims="step") / 4).sum("step", skipna=False)
        errors = members - theirs.sel(time=dates(starts) + np.timedelta64(lead - 1, "D")).drop_vars(
            "time"
        )
        gaps = abs(members - members.rename(member="other")).mean(["member", "other"]) / 2
        weight = np.cos(np.radians(ours.latitude))
        expected = {
            "rmse": np.sqrt((errors.mean("member") ** 2).weighted(weight).mean(PLANE)),
            "crps": (abs(errors).mean("member") - gaps).weighted(weight).mean(PLANE),
        }
        for metric, values in expected.items():
            found = scores(
                workspace, metric, "variable", f"reference = 'grid' AND lead_day = {lead}"
            )
            assert found == pytest.approx({k: float(v.mean()) for k, v in values.items()}, rel=1e-4)

        sampled = []
        for number, start in enumerate(STARTS):
            values = model.thetao.isel(time=number).mean("member").values
            between = RegularGridInterpolator((HOURS / 24, LEVELS, LAT, lon), values)
            rows = np.column_stack([day - start, depth, lat, east])
            sampled += between(rows[np.floor(day - start) == lead - 1]).tolist()
        found = scores(workspace, "bias", where="reference = 'floats'")[lead]
        assert found == pytest.approx(np.nanmean(sampled) - 15, abs=1e-6)

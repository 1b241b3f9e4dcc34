"""Small datasets of noise, and a run of every kind on them."""

import numpy as np
import xarray as xr

from support import native
from support.files import save
from support.ocean import daily, dates, forecast, gridded, observed
from support.raw_files import characters, write_netcdf
from support.samples import edges, grid, stations

T, HEAT, SPEED, HEIGHT = "temperature", "latent_heat", "current_speed", "sea_surface_height"
OF_SUITE = HEIGHT, "geostrophic_eastward_velocity", "trajectory"
FINE = {"lat": 10.25 + np.arange(34) / 2, "lon": 30.25 + np.arange(34) / 2, "depth": [1.0, 30.0]}
COARSE = FINE | {"lat": 10.5 + np.arange(17), "lon": 30.5 + np.arange(17)}
DAYS = np.concatenate([np.arange(-368, -358), np.arange(-2, 12)])  # two Januaries
TYPICAL = {"thetao": 15, "so": 35, "uo": 0, "vo": 0, "zos": 0}
SECTION = {"line": "32,12,40,14"}
LAST_YEARS = {"period": "2002/2005", "step": "year", "year_start": 10, "min_coverage": 0.5}
REGRIDDED = {"grid": "20", "min_area": 0.9, "region": "-100,-40,60,60", "units": {HEAT: "kW m-2"}}
BETWEEN_CELLS = {"grid": "model", "regrid": "bilinear", "time_weights": "equal", "label": "fine"}
WET = {"mask": "wet", "particles": 50}

# Each is a model, a reference, the variables and the other options.
RUNS = {
    "whole series": ("land", "product", HEAT, {"metrics": ["all", "acc", "trend_error"]}),
    "where": ("land", "product", HEAT, {"where": f"reference.{HEAT} > 35", **LAST_YEARS}),
    "derive": ("land", "product", (), {"derives": {"ratio": f"{HEAT} / product.{HEAT}"}}),
    "anomaly": ("land", "product", HEAT, {"anomaly": "month", **BETWEEN_CELLS}),
    "climatology": ("land", "product", HEAT, {"climatology": "month", "weights": "mass"}),
    "bounds": ("land", "product", HEAT, {"uncertainty": {HEAT: "doubt"}, **REGRIDDED}),
    "seasonal event": ("land", "product", HEAT, {"events": {HEAT: "above:q0.8:month"}}),
    "total": ("land", "product", HEAT, {"total_over": "global"}),
    "average": ("land", "product", HEAT, {"average_over": "latitude"}),
    "relationship": ("land", "product", HEAT, {"relates": f"{HEAT}={HEAT}"}),
    "baselines": ("land", "product", HEAT, {"baselines": "climatology"}),
    "regression": ("land", "towers", HEAT, {"baselines": "1lin", "nearest": 900, "min_years": 1}),
    "floor": ("land", ("product", "towers"), HEAT, {"reference_floor": True}),
    "rescale": ("land", "towers", HEAT, {"rescale": "cdf", "events": {HEAT: "above:q0.8"}}),
    "rivers": ("rivers", "gauges", "streamflow", {"gauges": "cell"}),
    "ice edge": ("ice", "chart", "sea_ice_fraction", {"metrics": "missed_score"}),
    "tides": ("hours", "harbour", HEIGHT, {"detide": True}),
    "moorings": ("sea", "moorings", T, {"step": "8day", "metrics": "spearman"}),
    "diagnostics": ("sea", "analysis", ("mixed_layer_depth", SPEED), {}),
    "spectra": ("sea", ("analysis", "track"), HEIGHT, {"metrics": "effective_resolution_km"}),
    "transport": ("sea", "analysis", "volume_transport", {"sections": SECTION, "depths": "0-44m"}),
    "floats": ("sea", "floats", (T, SPEED), {"where": "doy < 10"}),
    "class 4": ("class4", (), T, {}),
    "forecast": ("starts", ("analysis", "moorings", "floats"), (T, SPEED), {"maps": "all"}),
    "forecast series": ("starts", "analysis", T, {"metrics": ["spearman", "acc"]}),
    "forecast rescale": ("starts", "moorings", T, {"rescale": "cdf", "where": "doy < 12"}),
    "forecast average": ("starts", "analysis", T, {"average_over": "global"}),
    "persistence": ("starts", ("analysis", "floats"), T, {"baselines": "persistence=analysis"}),
    "suite": ("starts", "analysis", OF_SUITE, {"suite": "oceanbench", "conventions": WET}),
    "ensemble": ("members", ("analysis", "moorings", "floats"), T, {"events": {T: "above:15"}}),
    "ensemble forecast": ("plumes", ("analysis", "floats"), T, {"metrics": "crps"}),
    "roms": ("roms", ("nemo", "casts"), (T, "eastward_velocity"), {"depths": "15m"}),
    "nemo": ("nemo", "casts", (T, SPEED), {}),
}


def ocean(rng):
    def sea(make, *times, steps, axes, names=TYPICAL):
        flat = (*steps, axes["lat"].size, axes["lon"].size)
        shapes = dict.fromkeys(names, (*steps, 2, *flat[-2:])) | {"zos": flat}
        values = {name: rng.normal(TYPICAL[name], 0.3, shapes[name]) for name in names}
        for own in values.values():
            own[..., -1, -1] = np.nan
        return make(*times, **values, **axes)

    def ensemble(*arguments, steps):
        members = [sea(*arguments, steps=steps, axes=COARSE, names=["thetao"]) for _ in range(3)]
        return xr.concat(members, "member", data_vars=["thetao"]).assign_coords(member=range(3))

    analysis = sea(daily, DAYS, steps=DAYS.shape, axes=COARSE)
    at = xr.DataArray([1, 5, 15], dims="station")
    moorings = analysis.isel(latitude=at, longitude=at).assign_attrs(featureType="timeSeries")
    names = "station", list("ABC"), {"cf_role": "timeseries_id"}
    floats = observed(
        rng.uniform(0, 12, 200), lat=rng.uniform(11, 26, 200), lon=rng.uniform(31, 46, 200),
        depth=rng.uniform(1, 30, 200),
        **{name: rng.normal(TYPICAL[name], 0.3, 200) for name in ("thetao", "uo", "vo")},
    )  # fmt: skip
    wet = gridded(ocean_mask=COARSE["lat"][:, None] > 13, **COARSE | {"depth": None})
    yield "sea", "model", sea(daily, DAYS, steps=DAYS.shape, axes=FINE)
    yield "starts", "model", sea(forecast, [0, 3, 6], 3, steps=(3, 3), axes=FINE)
    yield "members", "model", ensemble(daily, DAYS, steps=DAYS.shape)
    yield "plumes", "model", ensemble(forecast, [0, 3], 3, steps=(2, 3))
    yield "analysis", "reference", analysis
    yield "moorings", "reference", moorings.assign_coords(name=names)
    yield "floats", "reference", floats
    yield "wet", "static", wet
    along = np.arange(300)
    heights = rng.normal(0, 0.3, along.size)
    yield "track", "reference", observed(along / 86400, lat=11 + along / 20, lon=35.0, zos=heights)


def tides(rng):
    hours = np.arange(24 * 40)
    level = np.cos(hours / 2)[:, None, None] + rng.normal(0, 0.1, (hours.size, 2, 2))
    model = gridded({"time": dates(hours / 24)}, zos=level)
    model.zos.attrs["cell_methods"] = "time: point"
    yield "hours", "model", model
    yield "harbour", "reference", model.roll(time=1).isel(latitude=0, longitude=0)


def land(rng):
    def flux(*places):
        values = rng.normal(50, 10, (60, *places))
        return np.where(values > 65, np.nan, values)

    def sites(**keywords):
        series = dict(zip("ABC", flux(3).T, strict=True))
        return stations(series, time=edges("2001-01-01", 60), **keywords)

    fine = np.arange(-87.5, 90, 5), np.arange(2.5, 360, 5)
    coarse = np.arange(-85, 90, 10), np.arange(5, 360, 10)
    product, watts = grid(flux(18, 36), *coarse), {"units": "W m-2"}
    yield "land", "model", grid(flux(36, 72), *fine)
    yield "product", "reference", product.assign(doubt=(product.flux.dims, flux(18, 36) / 9, watts))
    yield "towers", "reference", sites().assign(rsds=sites(attrs=watts).flux)
    flow = {"standard_name": "water_volume_transport_in_river_channel", "units": "m3 s-1"}
    yield "rivers", "model", grid(flux(18, 36), *coarse, attrs=flow)
    yield "gauges", "reference", sites(attrs=flow)
    ice = {"standard_name": "sea_ice_area_fraction", "units": "1"}
    yield "ice", "model", grid(rng.random((3, 36, 72)) / 3, *fine, attrs=ice)
    yield "chart", "reference", grid(rng.random((3, 18, 36)) / 3, *coarse, attrs=ice)


def class4(rng, path):
    """Five casts of two levels, each with a forecast for two lead days."""
    cast, forecasts = ("numobs", "numvars", "numdeps"), ("numobs", "numvars", "numfcsts", "numdeps")
    arrays = {
        "varname": (("numvars", "string8"), characters(["votemper"], 8), {}),
        "juld": (("numobs",), np.arange(5.0), {"units": "hours since 2024-01-03"}),
        "latitude": (("numobs",), rng.uniform(0, 9, 5), {}),
        "longitude": (("numobs",), rng.uniform(0, 9, 5), {}),
        "depth": (("numobs", "numdeps"), [[5.0, 50]] * 5, {}),
        "observation": (cast, rng.normal(15, 1, (5, 1, 2)), {}),
        "qc": (cast, np.zeros((5, 1, 2), int), {}),
        "leadtime": (("numfcsts",), [0, 1], {}),
        "forecast": (forecasts, rng.normal(15, 1, (5, 1, 2, 2)), {}),
    }
    return write_netcdf(path, arrays)


def native_grids(rng, folder):
    for name, data in native.nemo()[0].items():
        save(data, folder / "nemo" / name)
    lat, lon, _ = native.place(rng.uniform(1, 7, 50), rng.uniform(5, 12, 50))
    casts = observed(np.zeros(50), lat=lat, lon=lon, depth=15.0, thetao=12.0, uo=0.3, vo=0.1)
    yield "roms", "model", save(native.roms(), folder / "his.nc")
    yield "nemo", "model", folder / "nemo"
    yield "casts", "reference", casts.assign(time=("obs", np.repeat(native.TIMES[:1], 50)))


def ingest_all(workspace, folder):
    rng = np.random.default_rng(0)
    for name, role, data in (*ocean(rng), *tides(rng), *land(rng), *native_grids(rng, folder)):
        workspace.ingest(name, data, role=role)
    workspace.ingest("class4", class4(rng, folder / "class4.nc"), role="model")

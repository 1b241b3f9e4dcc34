"""Small forecasts, references and observations."""

import numpy as np
import pandas as pd
import xarray as xr

DAY_ONE = np.datetime64("2024-01-03", "ns")
LAT, LON = np.array([10.0, 11.0]), np.array([30.0, 31.0])
ATTRS = {
    "zos": {"standard_name": "sea_surface_height_above_geoid", "units": "m"},
    "sla": {"standard_name": "sea_surface_height_above_sea_level", "units": "m"},
    "mlotst": {"standard_name": "ocean_mixed_layer_thickness", "units": "m"},
    "mdt": {"units": "m"},
    "thetao": {"standard_name": "sea_water_potential_temperature", "units": "degC"},
    "so": {"standard_name": "sea_water_salinity", "units": "1e-3"},
    "uo": {"standard_name": "eastward_sea_water_velocity", "units": "m s-1"},
    "vo": {"standard_name": "northward_sea_water_velocity", "units": "m s-1"},
    "hfls": {"standard_name": "surface_upward_latent_heat_flux", "units": "W m-2"},
    "ocean_mask": {"standard_name": "sea_binary_mask", "units": "1"},
    "latitude": {"units": "degrees_north"},
    "longitude": {"units": "degrees_east"},
    "depth": {"units": "m", "positive": "down"},
}


def dates(days):
    return DAY_ONE + np.rint(np.asarray(days) * 86400).astype("timedelta64[s]")


def per_step(values):
    """The same value in every cell."""
    return 1.0 * np.asarray(values)[..., None, None]


def gridded(leading=None, *, lat=LAT, lon=LON, depth=None, **variables):
    """Each variable is broadcast to the leading axes, depth (but for heights) and the grid."""
    axes = {**(leading or {}), "depth": depth, "latitude": lat, "longitude": lon}
    axes = {name: np.asarray(values) for name, values in axes.items() if values is not None}
    data = xr.Dataset(coords={k: (k, v, ATTRS.get(k)) for k, v in axes.items()})
    for name, values in variables.items():
        dims = [dim for dim in axes if dim != "depth" or name not in ("zos", "sla", "mlotst")]
        shape = [axes[dim].size for dim in dims]
        data[name] = dims, np.broadcast_to(values, shape).astype(float), ATTRS[name]
    return data


def forecast(starts, leads, **keywords):
    return gridded(
        {"first_day_datetime": dates(starts), "lead_day_index": np.arange(leads)}, **keywords
    )


def stepped(starts, hours, values, method):
    steps = np.asarray(hours) * np.timedelta64(3600, "s")
    data = gridded({"time": dates(starts), "step": steps}, hfls=values)
    data.time.attrs["standard_name"] = "forecast_reference_time"
    data.hfls.attrs["cell_methods"] = f"time: {method}"
    return data


def daily(days, **keywords):
    data = gridded({"time": dates(days)}, **keywords)
    data["time_bnds"] = ("time", "nv"), dates(np.add.outer(days, [0, 1]))
    data["time"].attrs["bounds"] = "time_bnds"
    data["time"].encoding["units"] = "days since 2024-01-01"
    return data


def observed(days, *, lat=10.5, lon=30.5, depth=0.0, **variables):
    columns = {"time": dates(days), "latitude": lat, "longitude": lon, "depth": depth, **variables}
    rows = pd.DataFrame(columns)
    data = {name: ("obs", rows[name].to_numpy(), ATTRS.get(name)) for name in rows}
    return xr.Dataset(data, attrs={"featureType": "point"})


def scores(workspace, metric, by="lead_day", where="true"):
    query = f"select {by} as key, value from scores where metric = '{metric}' and {where}"
    return {row["key"]: row["value"] for row in workspace.sql_arrow(query).to_pylist()}


def details(workspace, where="true"):
    (row,) = workspace.sql_arrow(
        f"select details from runs where is_latest and {where}"
    ).to_pylist()
    return dict(row["details"])

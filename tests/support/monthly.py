"""Monthly maps on a few cells, for tests that work their scores out by hand."""

import numpy as np
import xarray as xr

LAT, LON = np.array([-15.0, 15.0, 45.0]), np.array([15.0, 45.0])
# Of each cell, in m2: the rows are bounded at -30, 0, 30 and 60 degrees.
AREA = np.diff(np.sin(np.radians([-30, 0, 30, 60])))[:, None] * np.full(2, np.pi / 6) * 6371e3**2
DAYS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


def maps(lat=LAT, lon=LON, edges=None, **variables):
    """Each variable is (unit, values). Steps are months from 2001, or lie between `edges`."""
    coords = {
        "lat": ("lat", lat, {"units": "degrees_north"}),
        "lon": ("lon", lon, {"units": "degrees_east"}),
    }
    dims = {2: ("lat", "lon"), 3: ("time", "lat", "lon"), 4: ("time", "depth", "lat", "lon")}
    data = xr.Dataset(
        {name: (dims[np.ndim(v)], v, {"units": unit}) for name, (unit, v) in variables.items()},
        coords,
    )
    if "time" not in data.dims:
        return data
    if edges is None:
        edges = np.append(0, np.resize(DAYS, data.sizes["time"]).cumsum())
    bounds = np.column_stack([edges[:-1], edges[1:]]).astype(float)
    attrs = {"units": "days since 2001-01-01", "calendar": "noleap", "bounds": "time_bnds"}
    data["time_bnds"] = ("time", "bnds"), bounds
    return data.assign_coords(time=("time", bounds.mean(axis=1), attrs))


def add(workspace, name, data, role="reference", **options):
    path = workspace.path.parent / f"{name}.nc"
    data.to_netcdf(path)
    workspace.ingest(name, path, role=role, **options)


def rows(workspace, query):
    return workspace._warehouse.rows(query)


def headlines(workspace):
    return {row["metric"]: row["value"] for row in rows(workspace, "FROM scores")}

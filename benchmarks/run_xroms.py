"""Score ROMS's daily means against casts with xarray and xroms: run_xroms.py FOLDER CASTS.parquet

It stays lazy until the casts' cells are chosen, and computes all variables together.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
import xroms
from scipy.spatial import KDTree

MEASURED = {
    "temperature": "thetao (degC)",
    "salinity": "so (1e-3)",
    "eastward_velocity": "uo (m s-1)",
    "northward_velocity": "vo (m s-1)",
}


def on_sphere(lat, lon):
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def main(folder: Path, path: Path) -> None:
    data = xr.open_mfdataset(
        sorted(folder.glob("*.nc")), combine="nested", concat_dim="ocean_time",
        data_vars="minimal", coords="minimal", compat="override",
    )  # fmt: skip
    data, grid = xroms.roms_dataset(data, include_Z0=False)
    u, v = (xroms.to_rho(data[name], grid) for name in "uv")
    east, north = xroms.rotate_vectors(u, v, data.angle, reference="xaxis", xgrid=grid)
    fields = dict(zip(MEASURED, (data.temp, data.salt, east, north), strict=True))
    fields["depth"] = data.zeta - data.z_rho

    samples = pd.read_parquet(path)
    cast = samples.groupby(["time", "lat", "lon"], sort=False).ngroup().values
    casts = samples.groupby(cast).first()
    days = pd.DatetimeIndex(data.ocean_time).floor("D").get_indexer(casts.time.dt.floor("D"))
    centres = KDTree(on_sphere(data.lat_rho.values, data.lon_rho.values).reshape(-1, 3))
    cells = centres.query(on_sphere(casts.lat.values, casts.lon.values))[1]
    at = (days, *np.unravel_index(cells, data.h.shape))
    at = dict(zip(("ocean_time", "eta_rho", "xi_rho"), at, strict=True))
    lazy = xr.Dataset({name: field.variable for name, field in fields.items()})
    columns = lazy.isel({dim: xr.Variable("cast", index) for dim, index in at.items()}).compute()
    columns = columns.transpose("cast", "s_rho").isel(s_rho=slice(None, None, -1))

    depths, wanted = columns.depth.values, samples.depth.values
    below = (depths[cast] < wanted[:, None]).sum(axis=1).clip(1, depths.shape[1] - 1)
    share = (wanted - depths[cast, below - 1]) / (depths[cast, below] - depths[cast, below - 1])
    scores = {}
    for name, measured in MEASURED.items():
        upper, lower = (columns[name].values[cast, level] for level in (below - 1, below))
        errors = upper + share * (lower - upper) - samples[measured].values
        rmse = np.sqrt((errors**2).mean())
        scores[name] = {"bias": errors.mean(), "rmse": rmse, "n": errors.size}
    print(json.dumps(scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

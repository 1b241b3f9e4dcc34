"""What the examples share: small CF files of made-up data, and a way to run from the shell."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

NORTH, EAST = {"units": "degrees_north"}, {"units": "degrees_east"}


def steps(count, frequency, start="2001-01-01"):
    """The edges of consecutive intervals: "D" for days, "MS" for months, "YS" for years."""
    return pd.date_range(start, periods=count + 1, freq=frequency)


def write(path, dataset, edges):
    """Save a dataset whose `time` dimension runs over the intervals between `edges`."""
    days = ((edges - edges[0]) / pd.Timedelta("1D")).to_numpy()
    time = {"units": f"days since {edges[0]:%Y-%m-%d}", "bounds": "time_bounds"}
    dataset = dataset.assign_coords(time=("time", (days[:-1] + days[1:]) / 2, time))
    dataset["time_bounds"] = (("time", "end"), np.column_stack([days[:-1], days[1:]]))
    dataset.to_netcdf(path)
    return path


def write_grid(path, lat, lon, edges, attrs=None, **variables):
    """Each variable is (values, unit), with values [time, lat, lon] or [lat, lon]."""
    arrays = {
        name: (("time", "lat", "lon")[-values.ndim :], values, {"units": unit})
        for name, (values, unit) in variables.items()
    }
    coords = {"lat": ("lat", lat, NORTH), "lon": ("lon", lon, EAST)}
    return write(path, xr.Dataset(arrays, coords, attrs), edges)


def write_stations(path, ids, lat, lon, edges, **variables):
    """Each variable is (values, unit), with values [time, station] or [station]."""
    arrays = {
        name: (("time", "station")[-np.ndim(values) :], values, {"units": unit} if unit else {})
        for name, (values, unit) in variables.items()
    }
    coords = {
        "id": ("station", ids, {"cf_role": "timeseries_id"}),
        "lat": ("station", lat, NORTH),
        "lon": ("station", lon, EAST),
    }
    return write(path, xr.Dataset(arrays, coords, {"featureType": "timeSeries"}), edges)


def seasons(months, *shape):
    """An annual wave from 0.5 to 1.5, as [month, *shape]."""
    wave = 1 - 0.5 * np.cos(np.arange(months) * np.pi / 6)
    return wave.reshape(-1, *(1 for _ in shape)) * np.ones(shape)


def main(study):
    """Run a study in the folder that the command line names, else in a new temporary one."""
    folder = Path(sys.argv[1] if sys.argv[1:] else tempfile.mkdtemp(prefix="strandline-"))
    folder.mkdir(parents=True, exist_ok=True)
    print(study(folder).to_string(index=False))
    print(f"\nSee more with: strandline --workspace {folder / 'workspace'} report")

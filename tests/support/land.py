"""Towers and fields with several variables, from pandas."""

import numpy as np
import pandas as pd
import xarray as xr

from support.samples import LAT, LON

UNITS = {
    "precipitation": "mm day-1",
    "runoff": "mm day-1",
    "evapotranspiration": "mm day-1",
    "gpp": "g C m-2 day-1",
    "air_temperature": "K",
    "surface_soil_moisture": "m3 m-3",
    "albedo": "1",
}


def timed(data, index):
    """Each step lasts from its date to the next."""
    edges = np.append(index, index[-1] + index.freq).astype("datetime64[s]")
    seconds = (edges - edges[0]).astype(float)
    attrs = {"units": f"seconds since {edges[0]}", "bounds": "bounds"}
    data = data.assign_coords(time=("time", seconds[:-1], attrs))
    return data.assign(bounds=(("time", "nv"), np.column_stack([seconds[:-1], seconds[1:]])))


def sites(index, lat=(45.0,), lon=(-90.0,), ids=None, **variables):
    """Each variable is [time], or [time, station]."""
    values = {
        name: (
            ("time", "station"),
            np.asarray(own, float).reshape(len(index), -1) * np.ones(len(lat)),
            {"units": UNITS.get(name, "W m-2")},
        )
        for name, own in variables.items()
    }
    ids = list(ids or "ABCDEFGH"[: len(lat)])
    coords = {
        "name": ("station", ids, {"cf_role": "timeseries_id"}),
        "lat": ("station", np.array(lat, float), LAT),
        "lon": ("station", np.array(lon, float), LON),
    }
    return timed(xr.Dataset(values, coords, {"featureType": "timeSeries"}), index)


def cells(index, lat, lon, **variables):
    """Each variable broadcasts to [time, lat, lon]."""
    shape = len(index), len(lat), len(lon)
    values = {
        name: (("time", "lat", "lon"), own * np.ones(shape), {"units": UNITS.get(name, "W m-2")})
        for name, own in variables.items()
    }
    coords = {"lat": ("lat", np.array(lat, float), LAT), "lon": ("lon", np.array(lon, float), LON)}
    return timed(xr.Dataset(values, coords), index)


def noise(index, mean, sd, seed, gaps=0.0):
    rng = np.random.default_rng(seed)
    series = pd.Series(rng.normal(mean, sd, len(index)), index)
    return series.mask(rng.random(len(index)) < gaps)


def pooled(result):
    return dict(zip(result.scores.metric, result.scores.pooled, strict=True))


def paired(result):
    """The first place's pairs."""
    pairs = result.pairs().load()
    first = pairs.isel({dim: 0 for dim in pairs.model.dims if dim != "time"})
    return first[["model", "reference"]].to_dataframe()[["model", "reference"]]

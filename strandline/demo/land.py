"""The demo's land: two models, one in two versions, against two grids and a set of towers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from strandline.demo import INVENTED
from strandline.demo.climate import (
    LAT,
    LON,
    MONTH_EDGES,
    MONTHS,
    Departures,
    Floats,
    fields,
    weather_at,
)
from strandline.demo.earth import land_fraction
from strandline.workspace import Workspace

STANDARD_NAMES_AND_UNITS = {
    "hfls": ("surface_upward_latent_heat_flux", "W m-2"),
    "hfss": ("surface_upward_sensible_heat_flux", "W m-2"),
    "gpp": ("gross_primary_productivity_of_biomass_expressed_as_carbon", "kg m-2 s-1"),
    "lai": ("leaf_area_index", "1"),
    "rsds": ("surface_downwelling_shortwave_flux_in_air", "W m-2"),
    "tas": ("air_temperature", "K"),
    "hurs": ("relative_humidity", "%"),
}
# Version 2 of alder mends most of version 1's wet tropics and late spring.
MODELS = {
    "alder@1": Departures(seed=1, noise=0.13, pattern=0.12, tropics=0.28, lag=0.6),
    "alder@2": Departures(seed=1, noise=0.12, pattern=0.11, tropics=0.06, lag=0.2),
    "birch": Departures(seed=2, noise=0.16, pattern=0.15, tropics=-0.12, lag=-0.3),
}
TOWERS = 40
LAT_ATTRS = {"standard_name": "latitude", "units": "degrees_north"}
LON_ATTRS = {"standard_name": "longitude", "units": "degrees_east"}


def ingest_land(workspace: Workspace, folder: Path) -> tuple[list[str], list[str]]:
    """Write the sample files into `folder`, and ingest them. Gives the models and references."""
    land = land_fraction(LAT, LON) >= 0.4
    upscaled = _grid(Departures(seed=4, noise=0.08, pattern=0.09, tropics=0.08), land)
    references = {
        "satellite": _grid(Departures(seed=3, noise=0.05, pattern=0.04), land),
        "upscaled": upscaled.drop_vars(["gpp", "lai"]).coarsen(lat=2, lon=2).mean(),
        "towers": _towers(land),
    }
    models = {name: _grid(errors, land) for name, errors in MODELS.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for role, datasets in (("reference", references), ("model", models)):
        for name, dataset in datasets.items():
            path = folder / f"{name.replace('@', '_v')}.nc"
            dataset.to_netcdf(path)
            workspace.ingest(name, path, role=role, replace=True, tags=INVENTED)
    return list(models), list(references)


def _dataset(
    values: Mapping[str, Floats], dims: tuple[str, ...], coords: Mapping[str, Any]
) -> xr.Dataset:
    days = (MONTH_EDGES.astype("datetime64[D]") - np.datetime64("2011-01-01")).astype(float)
    bounds = np.column_stack([days[:-1], days[1:]])
    clock = {"units": "days since 2011-01-01", "calendar": "standard", "bounds": "time_bounds"}
    dataset = xr.Dataset(
        {"time_bounds": (("time", "ends"), bounds)},
        coords={"time": ("time", bounds.mean(axis=1), clock), **coords},
        attrs={"Conventions": "CF-1.11", "title": "Invented data for the Strandline demo"},
    )
    for name, array in values.items():
        standard_name, units = STANDARD_NAMES_AND_UNITS[name]
        attrs = {"standard_name": standard_name, "units": units, "cell_methods": "time: mean"}
        dataset[name] = (("time", *dims), array.astype(np.float32), attrs)
    return dataset


def _grid(errors: Departures, land: np.ndarray) -> xr.Dataset:
    values = {name: np.where(land, array, np.nan) for name, array in fields(errors).items()}
    coords = {"lat": ("lat", LAT, LAT_ATTRS), "lon": ("lon", LON, LON_ATTRS)}
    return _dataset(values, ("lat", "lon"), coords)


def _towers(land: np.ndarray) -> xr.Dataset:
    """Towers run for some of the years and have gaps. The last is on an islet that no model has."""
    rng = np.random.default_rng(5)
    inland = land & (land_fraction(LAT, LON) == 1) & (LAT < 66)[:, None]
    rows, columns = rng.permutation(np.argwhere(inland))[:TOWERS].T
    lat, lon = (axis + rng.uniform(-1, 1, TOWERS) for axis in (LAT[rows], LON[columns]))
    lat[-1], lon[-1] = -7.94, -14.36
    month = np.arange(MONTHS)[:, None]
    running = (month >= rng.integers(0, 30, TOWERS)) & (month < rng.integers(90, 140, TOWERS))
    running &= rng.random(running.shape) > 0.04
    measured = fields(Departures(seed=6, noise=0.1, pattern=0.12))
    values = {
        name: np.where(running, measured[name][:, rows, columns], np.nan)
        for name in ("hfls", "hfss", "gpp")
    } | weather_at(rows, columns)
    ids = [f"Tower-{number + 1:02}" for number in range(TOWERS)]
    coords = {
        "station": ("station", ids, {"cf_role": "timeseries_id"}),
        "lat": ("station", lat.round(2), LAT_ATTRS),
        "lon": ("station", lon.round(2), LON_ATTRS),
    }
    return _dataset(values, ("station",), coords).assign_attrs(featureType="timeSeries")

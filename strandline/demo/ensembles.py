"""The demo's sea surface: an ensemble that is too sure of itself, and a blurred forecast."""

from pathlib import Path

import numpy as np
import xarray as xr
from scipy.ndimage import gaussian_filter

from strandline.demo import INVENTED
from strandline.demo.earth import land_fraction
from strandline.demo.sea import Floats
from strandline.workspace import Workspace

LAT, LON = np.arange(28.25, 48, 0.5), np.arange(-67.75, -44, 0.5)
DAYS = np.arange("2022-01-01", "2024-03-05", dtype="datetime64[D]")
STARTS, LEAD_DAYS, MEMBERS = np.arange(730, DAYS.size - 10, 4), 10, 8
VARIABLE = "sea_surface_temperature"
ATTRS = {"standard_name": VARIABLE, "units": "degC"}


def add_ensembles(workspace: Workspace, folder: Path) -> None:
    """Write the sample files into `folder`, then ingest and evaluate them."""
    rng = np.random.default_rng(11)
    season = 3 * np.cos(2 * np.pi * (np.arange(DAYS.size) - 230) / 365)[:, None, None]
    usual = np.where(land_fraction(LAT, LON) < 0.3, 36 - 0.45 * LAT[:, None] + season, np.nan)
    anomaly = np.sqrt(1 - 0.9**2) * _eddies(rng, DAYS.size)
    for day in range(1, DAYS.size):
        anomaly[day] += 0.9 * anomaly[day - 1]
    valid = np.add.outer(STARTS, np.arange(LEAD_DAYS))
    lost = np.linspace(0.45, 0.9, LEAD_DAYS)[:, None, None]
    guess = np.sqrt(1 - lost**2) * anomaly[valid] + lost * _eddies(rng, *valid.shape)
    forecasts = {
        "swift": guess + 0.5 * lost * _eddies(rng, MEMBERS, *valid.shape),
        "auk": gaussian_filter(guess, (0, 0, 0.8, 0.8))[None],
    }
    starts = {"first_day_datetime": DAYS[STARTS], "lead_day_index": np.arange(LEAD_DAYS)}
    analysis = _dataset(usual + anomaly, time=DAYS)
    analysis.sst.attrs["ancillary_variables"] = "sst_error"
    error = ATTRS | {"standard_name": f"{VARIABLE} standard_error"}
    analysis["sst_error"] = analysis.sst.dims, 0 * analysis.sst.values + 0.4, error
    datasets = {"sst-analysis": analysis} | {
        name: _dataset(usual[valid] + members, member=np.arange(len(members)), **starts)
        for name, members in forecasts.items()
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, dataset in datasets.items():
        dataset.to_netcdf(folder / f"{name}.nc")
        role = "model" if name in forecasts else "reference"
        workspace.ingest(name, folder / f"{name}.nc", role=role, replace=True, tags=INVENTED)
    workspace.evaluate(
        *forecasts,
        against="sst-analysis",
        baselines="climatology",
        metrics=["crps", "acc", "effective_resolution_km"],
        events={VARIABLE: "above:q0.9"},
        uncertainty={VARIABLE: "stated"},
    )


def _eddies(rng: np.random.Generator, *leading: int) -> Floats:
    """Fields of unit variance, with less power at smaller scales."""
    shape = LAT.size, LON.size
    number = np.hypot(np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1]))
    waves = np.fft.rfft2(rng.standard_normal((*leading, *shape))) / (1 + (number / 0.14) ** 2)
    fields = np.fft.irfft2(waves, shape)
    return fields / fields.std()


def _dataset(values: Floats, **leading: np.ndarray) -> xr.Dataset:
    axes = {
        "lat": ("lat", LAT, {"units": "degrees_north"}),
        "lon": ("lon", LON, {"units": "degrees_east"}),
    }
    return xr.Dataset({"sst": ((*leading, *axes), values, ATTRS)}, leading | axes)

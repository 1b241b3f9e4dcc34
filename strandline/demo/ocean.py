"""The demo's ocean: two forecasting systems, against a reanalysis and observations."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy.interpolate import interpn

from strandline.demo import INVENTED
from strandline.demo.sea import DATUM, DEPTHS, LAT, LON, OCEAN, TOPOGRAPHY, Floats, state, waves
from strandline.workspace import Workspace

FIRST_DAY = np.datetime64("2024-01-03", "s")
STARTS, LEAD_DAYS = 2 * np.arange(26), 10
DAYS = np.arange(STARTS[-1] + LEAD_DAYS)
# The standard name, the unit, the step that values are packed to, and an instrument's noise.
VARIABLES = {
    "zos": ("sea_surface_height_above_geoid", "m", 1e-4, 0.03),
    "thetao": ("sea_water_potential_temperature", "degC", 2e-3, 0.2),
    "so": ("sea_water_salinity", "1e-3", 2e-3, 0.04),
    "uo": ("eastward_sea_water_velocity", "m s-1", 5e-4, 0.05),
    "vo": ("northward_sea_water_velocity", "m s-1", 5e-4, 0.05),
}
AXES = {
    "depth": ("depth", DEPTHS, {"units": "m", "positive": "down"}),
    "latitude": ("latitude", LAT, {"units": "degrees_north"}),
    "longitude": ("longitude", LON, {"units": "degrees_east"}),
}


class System(NamedTuple):
    seed: int
    first_error: float
    growth: float  # of the error, each day
    warming: float  # °C each day


# Petrel starts closer to the truth, but tern overtakes it within the week.
SYSTEMS = {"tern": System(100, 0.30, 0.055, 0.0), "petrel": System(200, 0.18, 0.10, 0.025)}
# Two faults to find: tern's last start has poor currents, and one float's salinity reads high.
BAD_START, BIASED_FLOAT, SALINITY_BIAS = ("tern", STARTS[-1]), "float 006", 0.5


def add_ocean(workspace: Workspace, folder: Path) -> None:
    """Write the sample files into `folder`, then ingest and evaluate them."""
    folder.mkdir(parents=True, exist_ok=True)
    plane = ("latitude", "longitude")
    mask = {"standard_name": "sea_binary_mask", "units": "1"}
    datasets = {
        "ocean_mask": ("static", _dataset({"ocean_mask": (plane, OCEAN.astype("i1"), mask)})),
        "mdt": ("static", _dataset({"mdt": (plane, TOPOGRAPHY, {"units": "m"})})),
        "ocean-reanalysis": ("reference", _reanalysis()),
        **{name: ("model", _forecasts(name, system)) for name, system in SYSTEMS.items()},
    }
    for name, (role, dataset) in datasets.items():
        dataset.to_netcdf(folder / f"{name}.nc")
        workspace.ingest(name, folder / f"{name}.nc", role=role, replace=True, tags=INVENTED)
    table = folder / "ocean-observations.nc"
    _observations().to_netcdf(table, encoding={"platform_id": {"dtype": "S1"}})
    workspace.ingest(table.stem, table, role="reference", replace=True, tags=INVENTED)
    workspace.evaluate(*SYSTEMS, against=["ocean-reanalysis", table.stem], suite="oceanbench")
    workspace.evaluate(
        *SYSTEMS, against="ocean-reanalysis", variables="sea_surface_height", suite="oceanbench",
        baselines="persistence",
    )  # fmt: skip


def _dataset(variables: dict[str, Any], **leading: Any) -> xr.Dataset:
    used = {dim for dims, *_ in variables.values() for dim in dims}
    return xr.Dataset(variables, {**leading, **{k: v for k, v in AXES.items() if k in used}})


def _stacked(states: list[dict[str, Floats]], **leading: Any) -> xr.Dataset:
    shape, variables = [len(values) for _, values, *_ in leading.values()], {}
    for name, (standard_name, units, step, _) in VARIABLES.items():
        values = np.array([day[name] for day in states], np.float32)
        dims = (*leading, *list(AXES)[4 - values.ndim :])
        attrs = {"standard_name": standard_name, "units": units}
        packing = {"dtype": "i2", "scale_factor": np.float32(step), "_FillValue": -32768}
        variables[name] = dims, values.reshape(*shape, *values.shape[1:]), attrs, packing
    return _dataset(variables, **leading)


def _dates(days: Any) -> Any:
    return FIRST_DAY + np.rint(days * 86400).astype("timedelta64[s]")


def _reanalysis() -> xr.Dataset:
    days = np.append(-1, DAYS)  # persistence needs the day before the first start
    states = [state(day, 0.25 * waves(1000 + day, day)) for day in days]
    return _stacked(states, time=("time", _dates(days)))


def _forecasts(name: str, system: System) -> xr.Dataset:
    states = []
    for start in STARTS.tolist():
        for lead in range(LEAD_DAYS):
            size = system.first_error + system.growth * lead
            error = size * waves(system.seed + start, start + lead)
            states.append(state(start + lead, error, system.warming * lead))
            if (name, start) == BAD_START:
                poor = state(start + lead, 2.5 * error)
                states[-1] |= {current: poor[current] for current in ("uo", "vo")}
    return _stacked(
        states,
        first_day_datetime=("first_day_datetime", _dates(STARTS)),
        lead_day_index=("lead_day_index", np.arange(LEAD_DAYS)),
    )


def _observations() -> xr.Dataset:
    """Altimetry, profiles and drifters, as one table."""
    rng, pieces = np.random.default_rng(7), []
    corners = [LAT[0], LON[0]], [LAT[-1], LON[-1]]
    launches, drifts = rng.uniform(*corners, (380, 2)), rng.normal(0, 0.04, (380, 2))
    launches[6] = 33, -45
    profile = [0.5, 3, 15, 40, 80, 130, 200, 280, 380, 500]
    for day in DAYS:
        truth = state(day)
        truth["zos"] = np.broadcast_to(truth["zos"] - TOPOGRAPHY - DATUM, truth["so"].shape)
        afloat = (launches + day * drifts).clip(*corners)
        floats, drifters = np.arange(day % 10, 300, 10), np.arange(300, 380)  # every tenth day
        for ids, where, depths, names in (
            (["altimeter"] * 400, rng.uniform(*corners, (400, 2)), [0.0], ["zos"]),
            ([f"float {n:03}" for n in floats], afloat[floats], profile, ["thetao", "so"]),
            ([f"drifter {n}" for n in drifters], afloat[drifters], [15.0], ["uo", "vo"]),
        ):
            places = np.column_stack([rng.uniform(day, day + 0.99, len(ids)), where])
            time, lat, lon = np.repeat(places, len(depths), axis=0).T
            depth = np.tile(depths, len(ids))
            piece = {"time": _dates(time), "latitude": lat, "longitude": lon, "depth": depth}
            piece["platform_id"] = np.repeat(ids, len(depths))
            for name in names:
                exact = interpn((DEPTHS, LAT, LON), truth[name], (depth.clip(DEPTHS[0]), lat, lon))
                piece[name] = exact + rng.normal(0, VARIABLES[name][3], lat.size)
            pieces.append(pd.DataFrame(piece).dropna())
    rows = pd.concat(pieces, ignore_index=True).sort_values("time")
    rows.loc[rows.platform_id == BIASED_FLOAT, "so"] += SALINITY_BIAS
    attrs: dict[str, Any] = {name: axis[2] for name, axis in AXES.items()}
    attrs |= {name: {"standard_name": v[0], "units": v[1]} for name, v in VARIABLES.items()}
    attrs["zos"]["standard_name"] = "sea_surface_height_above_sea_level"
    columns = {name: ("obs", rows[name].to_numpy(), attrs.get(name)) for name in rows}
    return xr.Dataset(columns, attrs={"featureType": "point"}).rename(zos="sla")

"""Write an imitation of ILAMB's and IOMB's collections, and models to score on it.

    python benchmarks/make_ilamb.py OUT [--scale tiny|short|full] [--only TITLE]...

OUT/references has every file that the suites `ilamb` and `iomb` pin, under its own name. The values
are made up. Layouts, units and periods follow ILAMB's conversion scripts where one is public. For
the older files, whose scripts are not, they are those of ILAMB 2's usual format. OUT/clm is monthly
history as CLM writes it, OUT/cmip the same values as ilamb3 reads them, and OUT/ocean an ocean.
"""

from __future__ import annotations

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cftime
import numpy as np
import xarray as xr

from strandline.api.references import standard_references
from strandline.config.suites import load_suite

FLUX, WATTS, DAY = "kg m-2 s-1", "W m-2", 86400
# By CMIP's name: the unit, the typical size, and the share of it that varies.
QUANTITIES = {
    "gpp": (FLUX, 3e-8, 0.6), "ra": (FLUX, 1.5e-8, 0.5), "rh": (FLUX, 1.4e-8, 0.4),
    "nbp": (FLUX, 3e-10, 2), "fBNF": (FLUX, 2e-11, 0.5), "cVeg": ("kg m-2", 5, 0.5),
    "cSoil": ("kg m-2", 12, 0.4), "lai": ("1", 2, 0.5), "burntFractionAll": ("%", 0.4, 0.6),
    "evspsbl": (FLUX, 1.8e-5, 0.5), "hfls": (WATTS, 45, 0.5), "hfss": (WATTS, 35, 0.5),
    "mrro": (FLUX, 1e-5, 0.6), "snc": ("%", 30, 0.6), "rsds": (WATTS, 180, 0.4),
    "rsus": (WATTS, 40, 0.3), "rlds": (WATTS, 310, 0.15), "rlus": (WATTS, 370, 0.15),
    "tas": ("K", 285, 0.05), "pr": (FLUX, 3e-5, 0.6), "hurs": ("%", 65, 0.2),
    "mrsol": ("m3 m-3", 0.25, 0.3), "alt": ("cm", 90, 0.3), "mlotstmax": ("m", 70, 0.5),
    "chl": ("kg m-3", 3e-7, 0.5), "o2": ("mol m-3", 0.24, 0.2), "no3": ("mol m-3", 0.01, 0.5),
    "po4": ("mol m-3", 1e-3, 0.5), "si": ("mol m-3", 0.02, 0.5), "talk": ("mol m-3", 2.3, 0.03),
    "dissic": ("mol m-3", 2.1, 0.04), "thetao": ("degC", 14, 0.5), "so": ("0.001", 35, 0.02),
}  # fmt: skip
SUMS = {
    "reco": {"ra": 1, "rh": 1}, "nee": {"ra": 1, "rh": 1, "gpp": -1},
    "rsns": {"rsds": 1, "rsus": -1}, "rlns": {"rlds": 1, "rlus": -1},
    "rns": {"rsds": 1, "rsus": -1, "rlds": 1, "rlus": -1},
    "tasmax": {"tas": 1.02}, "tasmin": {"tas": 0.98}, "dtr": {"tas": 0.04},
}  # fmt: skip
SYNONYMS = {
    "biomass": "cVeg", "cSoilAbove1m": "cSoil", "et": "evspsbl", "rhums": "hurs", "rss": "rsns",
    "rls": "rlns", "chla": "chl", "sio3": "si", "active_layer_thickness": "alt",
}  # fmt: skip
OF_THE_MODEL = {"alt": ["tsl"], "permafrost_extent": ["tsl"], "dtr": ["tasmax", "tasmin"]}
NAMES_BY_FILE = {
    "NCSCDV22": "cSoilAbove1m", "DOLCE": "hfls", "SeaWIFS": "chl", "MODISAqua": "chl",
    "CCI-CryoClim": "snc", "evspsbl/": "et", "permafrost/": "permafrost_extent",
}  # fmt: skip
MARINE = ("chl", "o2", "no3", "po4", "si", "talk", "dissic", "thetao", "so", "mlotstmax")
SOIL, SEA = np.array([0, 0.1, 0.3, 0.5, 1.0]), np.array([0, 5, 195, 205, 695, 705, 1100.0])
MODEL_SOIL = np.array([0, 0.1, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0])
# By source: the cell in degrees (0 for sites), and the first and last year.
SOURCES = {
    "CERES-EBAF-4-2-1": (1, 2001, 2023), "CLASS-1-1": (0.5, 2003, 2009),
    "FLUXCOM-1": (0.5, 1980, 2013), "Fluxnet-2015": (0, 1991, 2014),
    "GEWEX-SRB-4-IP": (1, 1988, 2009), "GFED-5-0": (0.25, 1997, 2020),
    "LORA-1-0": (0.5, 1980, 2012),
    "WECANN-1-0": (1, 2007, 2015), "WRMC.BSRN": (0, 1992, 2012), "CALM": (0, 1990, 2024),
    "Hoffman-1-0": (0, 1850, 2010), "GCP": (0, 1959, 2015), "Brown2002": (0.25, 1960, 1992),
    "Obu2018": (0.25, 2000, 2015), "XuSaatchi2021": (0.5, 2000, 2019), "WOA-23": (1, 1955, 2022),
    "WangMao": (0.5, 1970, 2016), "GLODAP2.2022": (1, 2000, 2014), "Boyer": (1, 2000, 2014),
    "ESACCI": (0.5, 2010, 2010), "GEOCARBON": (0.5, 2000, 2009), "SeaWIFS": (1, 1998, 2010),
    "MODISAqua": (1, 2003, 2014), "HWSD-2-0": (0.5, 1960, 2021), "Wang2024": (0.5, 1960, 2022),
}  # fmt: skip
# The standard names that the conversion scripts give, of which some are not CF's.
STANDARD_NAMES = {
    "Fluxnet-2015": {
        "reco": "ecosystem_respiration", "gpp": "gross_primary_productivity", "hfls": "latent_heat",
        "nee": "net_ecosystem_exchange", "pr": "precipitation", "hfss": "sensible_heat",
        "tas": "surface_air_temperature", "rlds": "surface_downward_longwave_radiation",
        "rlus": "surface_upward_longwave_radiation", "rsds": "surface_downward_shortwave_radiation",
        "rsus": "surface_upward_shortwave_radiation", "rns": "surface_net_radiation",
    },
    "CERES-EBAF-4-2-1": {
        "rss": "surface_net_downward_shortwave_flux", "rls": "surface_net_downward_longwave_flux",
    },
    "WOA-23": {
        "thetao": "sea_water_temperature", "so": "sea_water_practical_salinity",
        "o2": "moles_of_oxygen_per_unit_mass_in_sea_water",
        "no3": "moles_of_nitrate_per_unit_mass_in_sea_water",
        "po4": "moles_of_phosphate_per_unit_mass_in_sea_water",
        "si": "moles_of_silicate_per_unit_mass_in_sea_water",
    },
    "WangMao": {"mrsol": "soil_moisture_content"},
}  # fmt: skip
CLM = {
    "GPP": ("gpp", 1000, "gC/m^2/s"), "ER": ("reco", 1000, "gC/m^2/s"),
    "NEE": ("nee", 1000, "gC/m^2/s"), "NBP": ("nbp", 1000, "gC/m^2/s"),
    "NFIX_TO_SMINN": ("fBNF", 1000, "gN/m^2/s"), "TOTVEGC": ("cVeg", 1000, "gC/m^2"),
    "TOTSOMC": ("cSoil", 1000, "gC/m^2"), "TLAI": ("lai", 1, "m^2/m^2"),
    "FAREA_BURNED": ("burntFractionAll", 0.01, "s-1"),
    "QFLX_EVAP_TOT": ("evspsbl", 1, "kg m-2 s-1"), "EFLX_LH_TOT": ("hfls", 1, "W/m^2"),
    "FSH": ("hfss", 1, "W/m^2"), "QRUNOFF": ("mrro", 1, "mm/s"), "FSNO": ("snc", 0.01, "unitless"),
    "FSDS": ("rsds", 1, "W/m^2"), "FSR": ("rsus", 1, "W/m^2"), "FLDS": ("rlds", 1, "W/m^2"),
    "FIRE": ("rlus", 1, "W/m^2"), "TSA": ("tas", 1, "K"), "TREFMXAV": ("tasmax", 1, "K"),
    "TREFMNAV": ("tasmin", 1, "K"), "RAIN": ("pr", 0.9, "mm/s"), "SNOW": ("pr", 0.1, "mm/s"),
    "RH2M": ("hurs", 1, "%"),
}  # fmt: skip


@dataclass(frozen=True)
class Scale:
    coarsening: int  # of the references' cells
    model_shape: tuple[int, int]
    years: tuple[int, int]  # of the models
    sites: int


SCALES = {
    "tiny": Scale(10, (18, 36), (2006, 2009), 12),
    "short": Scale(1, (192, 288), (2007, 2009), 200),
    "full": Scale(1, (192, 288), (1985, 2014), 200),
}


def values_of(name: str, months: Any, lat: Any, lon: Any, seed: int) -> Any:
    """[month, ...]. Each dataset has its own bias, phase and weather around one climate."""
    name = SYNONYMS.get(name, name)
    if name in SUMS:
        return sum(k * values_of(term, months, lat, lon, seed) for term, k in SUMS[name].items())
    _, size, share = QUANTITIES[name]
    number = list(QUANTITIES).index(name)
    phi, lam = (np.radians(degrees).astype(np.float32) for degrees in (lat, lon))
    t = np.reshape(months, (-1,) + (1,) * np.ndim(phi + lam)).astype(np.float32)
    climate = 0.5 * np.cos(2 * phi) + 0.25 * np.sin(3 * lam + number) + 0.1 * np.sin(lam + seed)
    cycle = np.cos((t - 6.2 - 0.8 * np.sin(seed + 2 * lam)) * np.pi / 6) * 0.4 * np.sign(phi + 0.01)
    weather = 0.1 * np.sin(0.77 * t * (1 + seed % 3) + 5 * lam + 7 * phi + number)
    if name in ("cVeg", "cSoil"):
        cycle, weather = 0 * cycle, 0.1 * weather
    return size * (1 + share * (climate + cycle + weather))


def is_land(lat: Any, lon: Any) -> Any:
    """In blocks of 10 degrees, so that every grid has the same coast."""
    row, column = np.floor(lat / 10), np.floor(lon % 360 / 10)
    return (np.sin(column / 1.9) + 0.5 * np.cos(row / 1.3) > 0.4) & (row >= -6) & (row < 8)


def soil_temperature(months: Any, lat: Any, lon: Any) -> Any:
    depth = (MODEL_SOIL[1:] + MODEL_SOIL[:-1])[:, None, None] / 2
    cycle = np.cos((np.reshape(months, (-1, 1, 1, 1)) - 6) * np.pi / 6) * np.exp(-depth)
    return (301 - 0.5 * np.abs(lat) + 0 * lon + 16 * cycle).astype(np.float32)


def cells(rows: int, columns: int, west: float = -180) -> dict[str, Any]:
    found = {}
    for name, edges, unit in (
        ("lat", np.linspace(-90, 90, rows + 1), "degrees_north"),
        ("lon", np.linspace(west, west + 360, columns + 1), "degrees_east"),
    ):
        found[name] = name, (edges[1:] + edges[:-1]) / 2, {"units": unit, "bounds": f"{name}_bnds"}
        found[f"{name}_bnds"] = (name, "bnds"), np.column_stack([edges[:-1], edges[1:]])
    return found


def times(starts: Any, length: int, calendar: str = "noleap") -> dict[str, Any]:
    """`starts` are months since the year 0, and `length` is in months."""
    units = "days since 1850-01-01"
    dates = [
        [
            cftime.datetime(m // 12, m % 12 + 1, 1, calendar=calendar)
            for m in (first, first + length)
        ]
        for first in map(int, starts)
    ]
    bounds = cftime.date2num(dates, units, calendar).astype(float)
    attrs = {"units": units, "calendar": calendar, "bounds": "time_bnds"}
    return {"time": ("time", bounds.mean(axis=1), attrs), "time_bnds": (("time", "bnds"), bounds)}


def levels(edges: Any) -> dict[str, Any]:
    attrs = {"units": "m", "positive": "down", "axis": "Z", "bounds": "depth_bnds"}
    bounds = np.column_stack([edges[:-1], edges[1:]])
    return {
        "depth": ("depth", bounds.mean(axis=1), attrs),
        "depth_bnds": (("depth", "bnds"), bounds),
    }


def in_depth(name: str, values: Any) -> tuple[dict[str, Any], Any]:
    if name == "mrsol":
        return levels(SOIL), values[:, None] * (998 * np.diff(SOIL))[:, None, None]
    fading = np.exp(-(SEA[1:] + SEA[:-1]) / (1500 if name == "thetao" else 1e5))
    return levels(SEA), values[:, None] * fading[:, None, None]


def save(variables: dict[str, Any], path: Path, **attrs: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    data = xr.Dataset(variables, attrs=attrs)
    packed = {"zlib": True, "complevel": 1, "dtype": "float32", "_FillValue": 1e20}
    has_values = {name: own.ndim > 1 and "_b" not in name for name, own in data.variables.items()}
    data.to_netcdf(
        path, encoding={n: packed if v else {"_FillValue": None} for n, v in has_values.items()}
    )


def name_in(path: str) -> str:
    for mark, name in NAMES_BY_FILE.items():
        if mark in path:
            return name
    if "obs4MIPs" in path:
        return path.split("_")[-3]
    return Path(path).stem if path.count("/") == 1 else path.split("/")[0]


def global_series(source: str) -> dict[str, Any]:
    years = np.arange(SOURCES[source][1], SOURCES[source][2] + 1)
    sink, bounds = 1.5 + 0.5 * np.sin(years), "nbp_bnds" if source == "GCP" else "nbp_95pci"
    attrs = {
        "units": "Pg yr-1",
        "standard_name": "surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_"
        "due_to_all_land_processes",
        "bounds" if source == "GCP" else "ancillary_variables": bounds,
    }
    ends = ("time", "bnds"), sink[:, None] + [-0.3, 0.3], {"units": "Pg yr-1"}
    return times(12 * years, 12) | {"nbp": ("time", sink, attrs), bounds: ends}


def reference(source: str, path: str, scale: Scale, seed: int) -> dict[str, Any]:
    name, (cell, first, last) = name_in(path), SOURCES.get(source, (0.5, 2000, 2012))
    if name == "nbp":
        return global_series(source)
    quantity = SYNONYMS.get(name, name)
    if first == last and first not in range(*scale.years):  # a short model must reach it
        first = last = scale.years[1]
    months = np.arange(12 * max(first, scale.years[0]), 12 * (min(last, scale.years[1]) + 1))
    found = times(months, 1, "standard" if "obs4MIPs" in path else "noleap") if months.size else {}
    if source in ("CALM", "XuSaatchi2021"):
        found = times(months := months[::12], 12)
    elif quantity in ("cVeg", "cSoil", "fBNF", "permafrost_extent"):
        found = times(months := np.array([12 * first]), 12 * (last + 1 - first))
    elif source == "WOA-23":
        found = times(months := 12 * first + np.arange(12), 1, "standard")
        del found["time"][2]["bounds"]
        found["time"][2]["climatology"] = "climatology_bnds"
        found["climatology_bnds"] = found.pop("time_bnds")
        found["climatology_bnds"][1][:, 1] += round(365.25 * (last - first))
    if cell:
        rows = round(180 / (cell * scale.coarsening))
        found |= cells(rows, 2 * rows)
        dims, lat, lon = ("lat", "lon"), found["lat"][1][:, None], found["lon"][1]
    else:
        lat, lon = np.random.default_rng(1).uniform([-50, -180], [75, 180], (20_000, 2)).T
        kept = np.flatnonzero(is_land(lat, lon) & ((lat > 60) | (source != "CALM")))[: scale.sites]
        dims, lat, lon = ("site" if "obs4MIPs" in path else "data",), lat[kept], lon[kept]
        found |= {
            "lat": (dims, lat, {"units": "degrees_north"}),
            "lon": (dims, lon, {"units": "degrees_east"}),
        }
        found |= (
            {"site": ("site", [f"XX-{n:03d}" for n in range(lat.size)])} if "site" in dims else {}
        )
    if name == "permafrost_extent":
        classes = np.where(is_land(lat, lon) & (lat > 50), np.where(lat > 65, 1.0, 2.0), np.nan)
        return found | {name: (("time", *dims), classes[None], {"long_name": "permafrost extent"})}
    values = values_of(name, months, lat, lon, seed)
    unit = QUANTITIES[next(iter(SUMS.get(quantity, [quantity])))][0]
    if not source.startswith(("CERES", "GEWEX")):
        values = np.where(is_land(lat, lon) != (quantity in MARINE), values, np.nan)
    factor, unit = in_own_unit(source, quantity, unit)
    values = values * factor - (273.15 if (quantity, unit) == ("tas", "degC") else 0)
    if name == "mrsol" or source in ("WOA-23", "GLODAP2.2022"):
        depths, values = in_depth(name, values)
        found, dims = found | depths, ("depth", *dims)
    attrs = {"units": unit} | ({} if cell else {"coordinates": "lat lon"})
    return found | {name: (("time", *dims), values, attrs)}


def with_quirks(source: str, file: dict[str, Any]) -> dict[str, Any]:
    """What each source's conversion script adds, leaves out or gets wrong."""
    name = list(file)[-1]
    if name.startswith("nbp"):
        return file
    dims, values, attrs = file[name]
    if standard := STANDARD_NAMES.get(source, {}).get(name):
        attrs["standard_name"] = standard
    spread = None
    if source == "CLASS-1-1":
        spread = "sd", {"standard_name": f"{name} standard_deviation", "units": attrs["units"]}
    elif source == "LORA-1-0":
        spread = "sd", {"cell_methods": "area: standard_deviation"}
    elif source == "WOA-23" or (source == "Fluxnet-2015" and name in ("gpp", "reco")):
        spread = "stderr", attrs | {"standard_name": f"{standard} standard_error"}
    if spread:
        attrs["ancillary_variables"] = f"{name}_{spread[0]}"
        file[attrs["ancillary_variables"]] = dims, 0.05 * np.abs(values), spread[1]
    if source == "WOA-23":
        attrs["cell_methods"] = (
            "area: mean depth: mean time: mean within years time: mean over years"
        )
    elif source == "Davies-Barnard":
        attrs["bounds"] = "fBNF_bnds"
        file["fBNF_bnds"] = (*dims, "bnds"), values[..., None] * np.array([0.9, 1.1])
    elif source == "GEOCARBON":  # its stamp lies outside its bounds
        file["time"][1][:] = 365 * (2015 - 1850) + 151
    elif source in ("Brown2002", "Obu2018"):
        north = file["lat"][1] > 20
        file = {key: own for key, own in file.items() if key not in ("lat_bnds", "lon_bnds")}
        file |= {"lat": ("lat", file["lat"][1][north]), "lon": ("lon", file["lon"][1])}
        file[name] = dims, values[:, north], attrs
    return file


def in_own_unit(source: str, quantity: str, unit: str) -> tuple[float, str]:
    if source == "Fluxnet-2015" and unit in (FLUX, "K"):
        own = {"pr": (DAY, "mm d-1"), "tas": (1, "degC")}
        return own.get(quantity, (1000 * DAY, "g m-2 d-1"))
    if source in ("ESACCI", "GEOCARBON", "USForest", "XuSaatchi2021"):
        return (10 if source == "XuSaatchi2021" else 14), "Mg ha-1"
    if source == "WOA-23" and unit == "mol m-3":
        return 1e6 / 1025, "umol kg-1"
    if (source, quantity) == ("WOA-23", "so"):
        return 1, "1"
    return 1, "kg m-2" if quantity == "mrsol" else unit


def write_models(out: Path, scale: Scale, quantities: set[str]) -> None:
    grid = cells(*scale.model_shape, west=0)
    lat, lon, dims = grid["lat"][1][:, None], grid["lon"][1], ("time", "lat", "lon")
    months, land = np.arange(12 * scale.years[0], 12 * (scale.years[1] + 1)), is_land(lat, lon)
    blank, soil = np.where(land, 1, np.nan).astype(np.float32), levels(MODEL_SOIL)["depth"][1]
    thickness = np.diff(MODEL_SOIL)[:, None, None]
    for month in months[:, None]:
        file = {
            name: (name, grid[name][1], {"units": grid[name][2]["units"]})
            for name in ("lat", "lon")
        }
        _, _, attrs = (time := times(month, 1))["time"]
        file["time"] = "time", time["time_bnds"][1][:, 1], attrs | {"bounds": "time_bounds"}
        file["time_bounds"] = ("time", "hist_interval"), time["time_bnds"][1]
        file["levgrnd"] = "levgrnd", soil, {"units": "m", "long_name": "coordinate ground levels"}
        file["landfrac"] = dims[1:], blank, {"long_name": "land fraction"}
        file["DZSOI"] = ("levgrnd", *dims[1:]), thickness * blank, {"units": "m"}
        mean = {"cell_methods": "time: mean"}
        seconds = DAY * np.diff(time["time_bnds"][1]).item()
        for native, (name, factor, unit) in CLM.items():
            values = values_of(name, month, lat, lon, 0) * factor * blank
            file[native] = dims, values / (seconds if unit == "s-1" else 1), mean | {"units": unit}
        layered = "time", "levgrnd", "lat", "lon"
        water = values_of("mrsol", month, lat, lon, 0)[:, None] * blank + 0 * thickness
        file["H2OSOI"] = layered, water, mean | {"units": "mm3/mm3"}
        file["TSOI"] = layered, soil_temperature(month, lat, lon) * blank, mean | {"units": "K"}
        name = f"case.clm2.h0.{month[0] // 12}-{month[0] % 12 + 1:02d}.nc"
        save(
            file,
            out / "clm" / name,
            title="CLM History file information",
            source="Community Terrestrial Systems Model",
        )
    listed = []
    for name in sorted(quantities & {*QUANTITIES, "tasmax", "tasmin", "tsl"} - {"alt"}):
        file, own = grid | times(months, 1), dims
        if name == "tsl":
            file, values, unit = file | levels(MODEL_SOIL), soil_temperature(months, lat, lon), "K"
        else:
            values, unit = values_of(name, months, lat, lon, 0), QUANTITIES.get(name, "K")[0]
        if name == "mrsol" or name in MARINE[:-1]:
            depths, values = in_depth(name, values)
            file, unit = file | depths, "kg m-2" if name == "mrsol" else unit
        own = ("time", "depth", "lat", "lon") if "depth" in file else dims
        file[name] = own, np.where(land != (name in MARINE), values, np.nan), {"units": unit}
        path = out / ("ocean" if name in MARINE else "cmip") / f"{name}_mon_model_r1i1p1f1_gn.nc"
        save(
            file,
            path,
            variable_id=name,
            source_id="model",
            Conventions="CF-1.7 CMIP-6.2",
            mip_era="CMIP6",
        )
        listed.append(["model", "r1i1p1f1", "gn", name, "mon", path.absolute()])
    with (out / "models.csv").open("w", newline="") as table:
        header = ["source_id", "member_id", "grid_label", "variable_id", "frequency", "path"]
        csv.writer(table).writerows([header, *listed])


def needed_by(titles: list[str]) -> set[str]:
    """The files of these categories and variables of the suites, or of all."""
    leaves = [leaf for suite in ("ilamb", "iomb") for leaf in load_suite(suite).rollup]
    leaves = [leaf for leaf in leaves if not titles or {leaf.category, leaf.title} & {*titles}]
    names = [leaf.reference for leaf in leaves]
    names += [text.split("@")[1] for leaf in leaves for text in leaf.options.get("relates", ())]
    return {path for name in names for path in standard_references()[name].files}


def write(out: Path, scale: Scale, titles: list[str]) -> None:
    files = {path: one.source for one in standard_references().values() for path in one.files}
    seeds = {source: seed for seed, source in enumerate(dict.fromkeys(files.values()), 1)}
    quantities = set()
    for path in sorted(needed_by(titles)):
        source, name = files[path], SYNONYMS.get(name_in(path), name_in(path))
        quantities |= {name, *SUMS.get(name, ()), *OF_THE_MODEL.get(name, ())}
        file = with_quirks(source, reference(source, path, scale, seeds[source]))
        save(file, out / "references" / "0.1" / path)
    write_models(out, scale, quantities)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write an imitation of ILAMB's collection.")
    parser.add_argument("out", type=Path)
    parser.add_argument("--scale", choices=SCALES, default="tiny")
    parser.add_argument("--only", action="append", default=[], metavar="TITLE")
    arguments = parser.parse_args()
    write(arguments.out, SCALES[arguments.scale], arguments.only)

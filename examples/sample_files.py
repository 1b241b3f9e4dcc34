"""Write the invented files of one of the manual's guides: python examples/sample_files.py towers

They go in a folder of that name. Each has a planted error, which the guide then finds.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from generated import EAST, NORTH, seasons, steps, write_grid, write_stations
from scipy.signal import lfilter


def benchmark(folder):
    """A model with a fifth too much GPP and the right latent heat, and a tiny $ILAMB_ROOT."""
    lat, lon, months = np.arange(-25.0, 30, 10), np.arange(5.0, 40, 10), steps(36, "MS")
    rng = np.random.default_rng(0)
    truth = seasons(36, 6, 4) * rng.uniform(0.5, 1.5, (6, 4))
    model = {}
    for name, size, unit, factor in (("gpp", 4, "g m-2 day-1", 1.2), ("hfls", 60, "W m-2", 1)):
        path = folder / "ilamb" / "DATA" / name / "FLUXCOM" / f"{name}.nc"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_grid(path, lat, lon, months, **{name: (size * truth, unit)})
        model[name] = size * truth * rng.normal(factor, 0.05, truth.shape), unit
    (folder / "mycase").mkdir(exist_ok=True)
    write_grid(folder / "mycase" / "history.nc", lat, lon, months, **model)


def towers(folder):
    """Three towers for a summer. By day, the model gives a fifth of the latent heat to sensible."""
    ids, lat, lon = ["forest", "meadow", "wheat"], [47.0, 50.0, 44.0], [8.0, 13.0, -1.0]
    hours, rng = steps(92 * 24, "h", "2003-06-01"), np.random.default_rng(0)
    solar_hour = hours[:-1].hour.to_numpy()[:, None] + 0.5 + np.divide(lon, 15)
    sun = np.maximum(0, np.cos((solar_hour - 12) * np.pi / 12) + 0.3)
    energy = 320 * sun * rng.uniform(0.5, 1, (92, 3)).repeat(24, axis=0)
    share = np.array([0.5, 0.7, 0.6])
    for name, latent, noise in (("towers", share, 8), ("model", 0.8 * share, 0)):
        write_stations(
            folder / f"{name}.nc", ids, lat, lon, hours,
            hfls=(rng.normal(latent * energy, noise), "W m-2"),
            hfss=(rng.normal((1 - latent) * energy, noise), "W m-2"),
        )  # fmt: skip


def rivers(folder):
    """A river whose model has 10% too much water, two days late. No gauge lies in its cells."""
    lat, lon, days = np.arange(44.125, 47, 0.25), np.arange(4.125, 6, 0.25), steps(730, "D")
    upstream = np.full((lat.size, lon.size), 550.0)
    upstream[:, 4] = 4400 * np.arange(lat.size, 0, -1)
    rain = np.random.default_rng(0).gamma(0.1, 0.1, 732)
    flow = (0.003 + lfilter([0.15], [1, -0.85], rain))[:, None, None] * upstream
    routed = {"outflw": (1.1 * flow[:-2], "m3 s-1"), "uparea": (upstream, "km2")}
    write_grid(folder / "routing.nc", lat, lon, days, **routed)
    rows, columns = [1, 6, 11, 3], [3, 5, 3, 0]
    write_stations(
        folder / "gauges.nc", ["lower", "middle", "upper", "creek"], lat[rows], lon[columns], days,
        streamflow=(np.column_stack([flow[2:, rows[:3], 4], flow[2:, 0, 0] / 6]), "m3 s-1"),
        drainage_area=([*upstream[rows[:3], 4], 90], "km2"),
    )  # fmt: skip


def soil(folder):
    """Probes, a wet and damped model and a satellite, with noise of 0.01, 0.015 and 0.03."""
    days, rng = steps(1095, "D"), np.random.default_rng(0)
    season = 0.06 * np.cos(np.arange(1095) * 2 * np.pi / 365)[:, None]
    truth = 0.25 + season + lfilter([1], [1, -0.8], rng.normal(0, 0.018, (1095, 4)), axis=0)
    for name, values, noise, north in (
        ("probes", truth, 0.01, 0),
        ("model", 0.35 + 0.6 * (truth - 0.25), 0.015, 0),
        ("satellite", truth, 0.03, 0.1),
    ):
        write_stations(
            folder / f"{name}.nc", [f"{name if north else 'site'}-{n}" for n in "abcd"],
            np.arange(40.0, 44) + north, np.full(4, -5.0), days,
            surface_soil_moisture=(rng.normal(values, noise), "m3 m-3"),
        )  # fmt: skip


def ocean(folder):
    """A ROMS run on a grid turned by 30°, 0.5 °C too warm above 30 m, and casts from a ship."""
    turn, s = np.radians(30), (np.arange(20) + 0.5) / 20 - 1
    times, rng = steps(2, "D", "2020-07-01"), np.random.default_rng(0)
    row, column = np.mgrid[:12, :14]
    floor, wet = 110 + 4.0 * column, (row < 9) | (column < 10)
    depth = -s[:, None, None] * floor

    def position(row, column):
        offset = 0.04 * (column + 1j * row) * np.exp(1j * turn)
        return 10 + offset.imag, -30 + offset.real / np.cos(np.radians(10))

    def profile(depth):
        return 26 - 0.08 * depth

    run = xr.Dataset(coords={"ocean_time": times}, attrs={"type": "ROMS/TOMS history file"})
    along = 0.3 * np.exp(-1j * turn)  # a current to the east, along the grid's axes
    for point, name, values, unit, rows, columns in (
        ("rho", "temp", (profile(depth) + 0.5 * (depth < 30)) * wet, "Celsius", row, column),
        ("u", "u", along.real * (wet[:, 1:] & wet[:, :-1]), "m s-1",
         row[:, 1:], column[:, 1:] - 0.5),
        ("v", "v", along.imag * (wet[1:] & wet[:-1]), "m s-1", row[1:] - 0.5, column[1:]),
    ):  # fmt: skip
        plane, (lat, lon) = (f"eta_{point}", f"xi_{point}"), position(rows, columns)
        run[f"lat_{point}"], run[f"lon_{point}"] = (plane, lat, NORTH), (plane, lon, EAST)
        values = np.broadcast_to(values, (3, 20, *rows.shape))
        run[name] = ("ocean_time", "s_rho", *plane), values, {"units": unit}
    plane, terms = ("eta_rho", "xi_rho"), "s: s_rho C: Cs_r eta: zeta depth: h depth_c: hc"
    levels = {"standard_name": "ocean_s_coordinate_g2", "formula_terms": terms, "positive": "up"}
    run = run.assign(
        zeta=(("ocean_time", *plane), np.zeros((3, 12, 14)), {"units": "meter"}),
        h=(plane, floor, {"units": "meter"}),
        angle=(plane, np.full(wet.shape, turn), {"units": "radians"}),
        mask_rho=(plane, wet * 1.0),
        s_rho=("s_rho", s, levels),
        Cs_r=("s_rho", s),
        hc=20.0,
    )
    (folder / "run").mkdir(exist_ok=True)
    run.to_netcdf(folder / "run" / "ocean_his.nc")

    lat, lon = np.repeat(position(*rng.uniform(1, 8, (2, 30))), 10, axis=1)
    sampled = np.tile(np.arange(5.0, 100, 10), 30)
    casts = {
        "time": pd.date_range(times[0], times[-1], 30).round("min").repeat(10),
        "lat": lat, "lon": lon, "depth": sampled,
        "thetao (degC)": rng.normal(profile(sampled), 0.05),
        "uo (m/s)": rng.normal(0.3, 0.02, 300),
    }  # fmt: skip
    pd.DataFrame(casts).to_csv(folder / "casts.csv", index=False, float_format="%.4f")


if __name__ == "__main__":
    writers = {own.__name__: own for own in (benchmark, towers, rivers, soil, ocean)}
    if len(sys.argv) != 2 or sys.argv[1] not in writers:
        sys.exit(f"Name one of {', '.join(writers)}.")
    Path(sys.argv[1]).mkdir(exist_ok=True)
    writers[sys.argv[1]](Path(sys.argv[1]))

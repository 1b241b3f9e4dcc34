"""Time ROMS's own 3-D output against profiles, beside a script with xarray and xroms.

    python benchmarks/native_ocean.py FOLDER PEER_PYTHON [DAYS]

FOLDER keeps the generated files (77 MB a day; 30 days by default). PEER_PYTHON has xroms 0.6.1,
xgcm 0.8.1, netCDF4, SciPy and pyarrow. The two must agree, or the script fails.
"""

import json
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyproj
import xarray as xr
from timing import print_table, strandline, timed

ROWS, COLUMNS, LEVELS, SPACING = 300, 400, 40, 2500.0
CASTS_A_DAY, SAMPLES_IN_A_CAST = 200, 50
FIRST_DAY = pd.Timestamp("2020-01-01")
MAP = pyproj.Proj(proj="stere", lat_0=60, lon_0=5, R=6_371_000)
S = (np.arange(LEVELS) + 0.5) / LEVELS - 1
S_W = np.linspace(-1, 0, LEVELS + 1)


def place(row, column):
    """Latitude, longitude and the angle of a grid that is turned by 35 degrees."""
    x = (column + 1j * row) * SPACING * np.exp(1j * np.radians(35))
    lon, lat = MAP(x.real, x.imag, inverse=True)
    return lat, lon, np.radians(35 - MAP.get_factors(lon, lat).meridian_convergence)


def floor(row, column):
    return 300 + 4.0 * column + 100 * np.sin(row / 20)


def is_wet(row, column):
    return np.hypot(row - 300, column) > 130


def ocean(lat, lon, depth, day):
    """Temperature, salinity, and the current as east + i north."""
    eddies = np.sin(3 * lat + 0.2 * day) * np.cos(1.5 * lon)
    fading = np.exp(-depth / 300)
    flow = (0.2 + 0.3 * eddies + 0.2j * np.cos(2 * lat) * np.sin(lon + 0.1 * day)) * fading
    return 2 + (8 + 2 * eddies) * fading, 35 - (0.5 + 0.3 * eddies) * fading, flow


def write_day(path: Path, day: int) -> None:
    variables = {}
    for point, down, across in (("rho", 0, 0), ("u", 0, 0.5), ("v", 0.5, 0)):
        row, column = np.mgrid[down : ROWS - 0.75, across : COLUMNS - 0.75]
        (lat, lon, angle), h = place(row, column), floor(row, column)
        zeta = 0.5 * np.sin(lon + day)
        depth = -(zeta + h) * (20 * S[:, None, None] - h * S[:, None, None] ** 2) / (20 + h)
        wet = is_wet(row - down, column - across) & is_wet(row + down, column + across)
        temp, salt, flow = ocean(lat, lon, depth.astype("f4"), day)
        along, plane = flow * np.exp(-1j * angle), (f"eta_{point}", f"xi_{point}")
        held = {
            "rho": {"temp": (temp, "Celsius"), "salt": (salt, "1e-3")},
            "u": {"u": (along.real, "meter second-1")},
            "v": {"v": (along.imag, "meter second-1")},
        }[point]
        for name, (values, unit) in held.items():
            stored = (values * wet)[None].astype("f4")
            variables[name] = ("ocean_time", "s_rho", *plane), stored, {"units": unit}
        variables[f"lat_{point}"] = plane, lat, {"units": "degree_north"}
        variables[f"lon_{point}"] = plane, lon, {"units": "degree_east"}
        variables[f"mask_{point}"] = plane, wet * 1.0
        if point == "rho":
            variables["zeta"] = ("ocean_time", *plane), (zeta * wet)[None], {"units": "meter"}
            variables |= {"h": (plane, h), "angle": (plane, angle), "f": (plane, 0 * h + 1e-4)}
            variables |= dict.fromkeys(("pm", "pn"), (plane, 0 * h + 1 / SPACING))
    said = {"standard_name": "ocean_s_coordinate_g2", "positive": "up"}
    said["formula_terms"] = "s: s_rho C: Cs_r eta: zeta depth: h depth_c: hc"
    variables |= {"s_rho": ("s_rho", S, said), "Cs_r": ("s_rho", -(S**2))}
    variables |= {"s_w": ("s_w", S_W), "Cs_w": ("s_w", -(S_W**2)), "hc": 20.0, "Vtransform": 2}
    noon = ("ocean_time", [day * 86400 + 43200.0], {"units": f"seconds since {FIRST_DAY}"})
    data = xr.Dataset(variables, {"ocean_time": noon}, {"type": "ROMS/TOMS averages file"})
    data.to_netcdf(path, encoding={name: {"_FillValue": None} for name in data.variables})


def write_casts(path: Path, days: int) -> None:
    """The model's own ocean with noise, away from the coast and the edges."""
    random, count = np.random.default_rng(0), days * CASTS_A_DAY
    row, column = random.uniform(3, ROWS - 4, count), random.uniform(3, COLUMNS - 4, count)
    row, column = (axis[is_wet(row + 4, column - 4)] for axis in (row, column))
    seconds = np.sort(random.integers(0, days * 86400, row.size)).repeat(SAMPLES_IN_A_CAST)
    depth = np.outer(floor(row, column), np.linspace(0.01, 0.9, SAMPLES_IN_A_CAST)).ravel()
    lat, lon = (axis.repeat(SAMPLES_IN_A_CAST) for axis in place(row, column)[:2])
    temp, salt, flow = ocean(lat, lon, depth, seconds // 86400)
    measured = {"thetao (degC)": temp, "so (1e-3)": salt}
    measured |= {"uo (m s-1)": flow.real, "vo (m s-1)": flow.imag}
    noisy = {
        name: values + random.normal(0.01, 0.02, depth.size) for name, values in measured.items()
    }
    when = FIRST_DAY + pd.to_timedelta(seconds, "s")
    pd.DataFrame({"time": when, "lat": lat, "lon": lon, "depth": depth, **noisy}).to_parquet(path)


def main(folder: Path, peer: str, days: int) -> None:
    run, casts, workspace = folder / f"roms-{days}", folder / f"casts-{days}.parquet", folder / "ws"
    if not casts.exists():
        run.mkdir(parents=True, exist_ok=True)
        # Apart from this process, whose peak of memory its children would report as their own.
        with ProcessPoolExecutor(1) as apart:
            paths = [run / f"roms_avg_{day:04d}.nc" for day in range(days)]
            list(apart.map(write_day, paths, range(days)))
            apart.submit(write_casts, casts, days).result()
    shutil.rmtree(workspace, ignore_errors=True)
    ours = {
        "ingest the run": strandline(workspace, "ingest", "roms", run, "--role", "model"),
        "ingest the casts": strandline(
            workspace, "ingest", "casts", casts, "--role", "reference", "--set", "layout=moving"
        ),
        "evaluate": strandline(workspace, "evaluate", "roms"),
    }
    theirs = timed(peer, Path(__file__).with_name("run_xroms.py"), run, casts)
    steps = {f"Strandline, {name}": step for name, step in ours.items()} | {"xroms": theirs}
    print_table(
        [
            {"": name, "Seconds": f"{step.seconds:.1f}", "Peak, GB": f"{step.peak_gb:.2f}"}
            for name, step in steps.items()
        ]
    )
    total, alone = sum(step.seconds for step in ours.values()), ours["evaluate"].seconds
    print(
        f"\n{theirs.seconds / total:.1f} times as fast; {theirs.seconds / alone:.1f} once ingested."
    )

    query = "select variable, metric, value, n from scores where metric in ('bias', 'rmse')"
    expected = json.loads(theirs.output)
    rows = json.loads(strandline(workspace, "sql", query, "--format", "json").output)
    gap = max(abs(row["value"] - expected[row["variable"]][row["metric"]]) for row in rows)
    print(f"{len(rows)} scores of {rows[0]['n']:,} pairs each differ by at most {gap:.1e}.")
    same_pairs = all(row["n"] == expected[row["variable"]]["n"] for row in rows)
    if not (len(rows) == 2 * len(expected) and same_pairs and gap < 1e-5):
        sys.exit(f"The scores differ:\n{rows}\n{expected}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]) if sys.argv[3:] else 30)

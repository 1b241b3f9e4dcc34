"""Time a report and figures of a large workspace, which the first call makes from random data.

It is about the size of ILAMB's benchmark: three models at 1° for 36 months, and 26 variables, of
which 6 cover the sea too. All have two gridded references, and 8 have 200 stations.

python tools/measure_report.py FOLDER
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import xarray as xr

from strandline import Workspace
from strandline.demo.earth import land_fraction

LAT, LON = np.arange(-89.5, 90), np.arange(-179.5, 180)
MONTHS = xr.date_range("2001-01-01", periods=36, freq="MS").shift(14, "D")
VARIABLES = [f"flux_{number}" for number in range(26)]
GLOBAL, AT_STATIONS, STATIONS = VARIABLES[:6], VARIABLES[6:14], 200
NORTH, EAST = {"units": "degrees_north"}, {"units": "degrees_east"}
FIGURES = ("taylor", "cell_map", "difference_map", "class_table", "seasonal_portrait")
COMMANDS = {"report.html": ["report"]} | {
    f"{name}.png": ["figure", name, "--width", "183mm"] for name in FIGURES
}


def fluxes(rng, shape, noise):
    """Errors are independent from cell to cell, which is the worst case for a map's size."""
    season = 50 + 30 * np.cos(np.arange(len(MONTHS)) * np.pi / 6, dtype=np.float32)
    for name in VARIABLES:
        errors = noise * rng.standard_normal((len(MONTHS), *shape), np.float32)
        yield name, (season + errors.T).T


def fill(workspace):
    rng, attrs = np.random.default_rng(0), {"units": "W m-2", "cell_methods": "time: mean"}
    land = land_fraction(LAT, LON) > 0.1
    names = {name: name for name in VARIABLES}
    datasets = {"grid_a": 3, "grid_b": 4} | {f"model_{number}": 6 + number for number in range(3)}
    for name, noise in datasets.items():
        grid = xr.Dataset(
            coords={"time": MONTHS, "lat": ("lat", LAT, NORTH), "lon": ("lon", LON, EAST)}
        )
        for variable, values in fluxes(rng, land.shape, noise):
            covered = np.where(land | (variable in GLOBAL), values, np.nan)
            grid[variable] = (("time", "lat", "lon"), covered, attrs)
        role = "model" if name.startswith("model") else "reference"
        workspace.ingest(name, grid, role=role, variables=names)
    rows, columns = rng.permutation(np.argwhere(land))[:STATIONS].T
    coords = {
        "time": MONTHS,
        "station": ("station", [f"S{n:04}" for n in range(STATIONS)], {"cf_role": "timeseries_id"}),
        "lat": ("station", LAT[rows], NORTH),
        "lon": ("station", LON[columns], EAST),
    }
    series = {name: (("time", "station"), v, attrs) for name, v in fluxes(rng, (STATIONS,), 5)}
    towers, names = xr.Dataset(series, coords)[AT_STATIONS], {name: name for name in AT_STATIONS}
    workspace.ingest("towers", towers, role="reference", variables=names)
    workspace.evaluate(*(name for name in datasets if name.startswith("model")))


def children_cpu():
    times = os.times()
    return times.children_user + times.children_system


def main(folder):
    if not Path(folder).exists():
        fill(Workspace(folder))
    for name, words in COMMANDS.items():
        output = Path(folder) / name
        command = [sys.executable, "-m", "strandline", "--workspace", folder, *words, "-o", output]
        start, cpu = time.perf_counter(), children_cpu()
        subprocess.run(command, check=True, capture_output=True)
        seconds = f"{time.perf_counter() - start:.1f} s, {children_cpu() - cpu:.1f} s of CPU"
        print(f"{name}: {seconds}, {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(sys.argv[1])

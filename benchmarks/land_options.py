"""Time each option of a land study against the same evaluation without it.

    python benchmarks/land_options.py FOLDER [--scale 1]

The files are made in FOLDER if they are not there: a daily grid of one degree, and half-hourly
towers. Seconds are CPU time, user and system, of the whole command, and the least of `--repeat`.
"""

import argparse
import shlex
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from timing import print_table, strandline, timed

FLUXES = {"latent_heat": 80, "sensible_heat": 50, "downward_shortwave": 200}
LE, MONTHLY = ("--variable", "latent_heat"), ("--step", "month")
BOTH = (*LE, "--variable", "sensible_heat")
EF = ("--derive", "evaporative_fraction")
SUNNY = ("--where", "reference.downward_shortwave > 200")
# For each kind of data: the words of a command, and those of the plain one that it is held against.
CASES = {
    "grid": [
        ((*LE, "--where", "month in (6, 7, 8)"), LE),
        ((*LE, *SUNNY), LE),
        ((*LE, *MONTHLY, *SUNNY), (*LE, *MONTHLY)),
        (EF, LE),
        (EF, BOTH),
        *(((*LE, "--anomaly", kind), LE) for kind in ("month", "day", "35day")),
        *(((*LE, "--rescale", kind), LE) for kind in ("mean-sd", "cdf")),
        ((*LE, "--metric", "trend_error"), LE),
    ],
    "towers": [
        ((*LE, "--where", "daytime"), LE),
        ((*LE, "--where", "10 < local_hour < 14", *MONTHLY), (*LE, *MONTHLY)),
        ((*EF, *MONTHLY), (*LE, *MONTHLY)),
        ((*LE, "--anomaly", "35day"), LE),
        ((*LE, "--rescale", "cdf"), LE),
        ((*LE, "--nearest", "10"), LE),
    ],
}


def make(path: Path, kind: str, scale: float, seed: int) -> None:
    """A third of the grid is land, and a twentieth of a reference's values are gaps."""
    rng, years = np.random.default_rng(seed), max(round(8 * scale), 4)
    if kind == "grid":
        time = pd.date_range("2001-01-01", periods=365 * years, freq="D")
        places = {"lat": np.arange(-59.5, 90), "lon": np.arange(-179.5, 180)}
        coords = dict(places)
    else:
        time = pd.date_range("2001-01-01", periods=48 * 365 * years, freq="30min")
        places = {"station": np.arange(max(round(60 * scale), 2))}
        spread = np.linspace(-1, 1, places["station"].size)
        coords = {"lat": ("station", 60 * spread), "lon": ("station", 170 * spread)}
        names = [f"T{number}" for number in places["station"]]
        coords["name"] = "station", names, {"cf_role": "timeseries_id"}
    data = xr.Dataset(coords={"time": time, **coords})
    data.lat.attrs, data.lon.attrs = {"units": "degrees_north"}, {"units": "degrees_east"}
    shape = time.size, *(own.size for own in places.values())
    data.to_netcdf(path)
    for name, mean in FLUXES.items():
        values = rng.random(shape, np.float32)
        values[values < 0.05 * seed] = np.nan
        values += 0.5
        values *= mean
        if kind == "grid":
            values[..., 120:] = np.nan
        attrs = {"units": "W m-2", "cell_methods": "time: mean"}
        xr.Dataset({name: (("time", *places), values, attrs)}).to_netcdf(path, mode="a")


def rows_of(folder: Path, kind: str, scale: float, repeat: int) -> list[dict[str, object]]:
    workspace = folder / f"{kind}-workspace"
    for seed, role in enumerate(("model", "reference")):
        if not (path := folder / f"{kind}-{role}.nc").exists():
            # Apart, since a child's peak memory begins at its parent's.
            timed(sys.executable, __file__, path, "--scale", scale, "--make", kind, seed)
        strandline(
            workspace, "ingest", role, path, "--role", role, "--time-label", "start", "--replace"
        )

    @cache
    def measured(words: tuple[str, ...]) -> tuple[float, float]:
        run = partial(strandline, workspace, "evaluate", "model", "--force", *words)
        timing = min((run() for _ in range(repeat)), key=lambda one: one.cpu_seconds)
        seconds = timing.cpu_seconds
        return seconds, timing.peak_gb

    return [
        {
            "Data": kind,
            "Options": f"`{shlex.join(words)}`",
            "Against": f"`{shlex.join(plain)}`",
            "CPU, s": f"{measured(words)[0]:.1f}",
            "Times": f"{measured(words)[0] / measured(plain)[0]:.2f}",
            "GB": f"{measured(words)[1]:.2f}",
        }
        for words, plain in CASES[kind]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="1 is 8 years, and 60 towers")
    parser.add_argument("--repeat", type=int, default=2, help="the first run may compile")
    parser.add_argument("--make", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.make:
        make(given.folder, given.make[0], given.scale, int(given.make[1]))
        return
    given.folder.mkdir(parents=True, exist_ok=True)
    print_table(
        [row for kind in CASES for row in rows_of(given.folder, kind, given.scale, given.repeat)]
    )


if __name__ == "__main__":
    main()

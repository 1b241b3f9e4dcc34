"""How quickly do commands answer with 10,000 runs stored?

    python benchmarks/many_runs.py FOLDER [--runs 10000]

Twenty models have five variables and many versions. A few runs are really evaluated, and the rest
are copies of them under other names. A FOLDER that is already filled is only timed.
"""

import argparse
import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xarray as xr

from strandline import Workspace

MODELS, EVALUATED = 20, 23
FLUXES = ("hfls", "hfss", "rsds", "rlds", "rsus")
COMMANDS = (
    ["history", "m0"],
    ["leaderboard", "m*@0"],
    ["check", "real@0", "--baseline", "real@22"],
    ["sql", "select model, avg(value) from scores where metric = 'rmse' group by all"],
    ["sql", "select avg(rmse) from cell_metrics where model = 'm3' and version = '0'"],
    ["compare", "m0@1", "m0@0"],
    ["evaluate", "real@0"],
)


def dataset(values):
    coords = {
        "time": xr.date_range("2001-01-01", periods=values.shape[1], freq="MS"),
        "lat": ("lat", np.arange(values.shape[2]) + 0.5, {"units": "degrees_north"}),
        "lon": ("lon", np.arange(values.shape[3]) + 0.5, {"units": "degrees_east"}),
    }
    axes, units = ("time", "lat", "lon"), {"units": "W m-2"}
    return xr.Dataset({n: (axes, v, units) for n, v in zip(FLUXES, values, strict=True)}, coords)


def fill(workspace, count):
    random = np.random.default_rng(0)
    truth = random.normal(200, 20, (len(FLUXES), 120, 4, 5))
    workspace.ingest("obs", dataset(truth), role="reference")
    originals = []
    for number in range(EVALUATED):
        errors = random.normal(0, 5 + number / 10, truth.shape)
        workspace.ingest(f"real@{number}", dataset(truth + errors), role="model")
        folders = [workspace.path / "runs" / i for i in workspace.evaluate(f"real@{number}").run_id]
        originals.append([{f.name: pq.read_table(f) for f in d.glob("*.parquet")} for d in folders])
    for number in range(count // len(FLUXES)):
        for tables in originals[number % EVALUATED]:
            header = tables["run.parquet"].to_pylist()[0]
            copy(workspace, tables, {
                "run_id": f"{header['run_id']}-{number}",
                "model": f"m{number % MODELS}",
                "version": str(number // MODELS),
                "ingested_at": header["ingested_at"] + timedelta(days=number),
            })  # fmt: skip


def copy(workspace, tables, changes):
    folder = workspace.path / "runs" / changes["run_id"]
    folder.mkdir()
    for name, table in tables.items():
        for column in changes.keys() & set(table.column_names):
            values = pa.repeat(changes[column], len(table))
            table = table.set_column(table.column_names.index(column), column, values)
        pq.write_table(table, folder / name, store_schema=False, write_statistics=["run_id"])


def timed(workspace, words):
    command = [sys.executable, "-m", "strandline", "--workspace", str(workspace.path), *words]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=10_000)
    arguments = parser.parse_args()
    workspace = Workspace(arguments.folder)
    if not workspace.path.exists():
        fill(workspace, arguments.runs)
        seconds, _ = timed(workspace, ["sql", "select count(*) from runs"])
        print(f"Merging the index from nothing: {seconds:.1f} s")
    print(f"{len(workspace.runs())} runs. Best of three, as whole processes:")
    for words in COMMANDS:
        wall, cpu = np.min([timed(workspace, words) for _ in range(3)], axis=0)
        print(f"{wall:5.2f} s ({cpu:.2f} s of CPU)  strandline {subprocess.list2cmdline(words)}")


if __name__ == "__main__":
    main()

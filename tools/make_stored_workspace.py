"""Store a tiny workspace in today's format, which every later release must open.

    python tools/make_stored_workspace.py

It writes tests/warehouse/format_N. Run it once for each new format, before that is released, and
never again. tests/warehouse/test_stored_format.py holds what the numbers must be.
"""

import json
import os
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xarray as xr

from strandline import Workspace
from strandline.migrations import FORMAT
from strandline.warehouse.storage.checksums import checksum, write_checksums
from strandline.warehouse.storage.layout import CHECKSUMS

TARGET = Path(__file__).parents[1] / "tests" / "warehouse" / f"format_{FORMAT}"
# What can be made again, and is large or holds this machine's paths.
LEFT_OUT = ("warehouse.duckdb", "cache", "index", ".staging", "igbp", "koppen", "pft", "basin")
NORTH, EAST = {"units": "degrees_north"}, {"units": "degrees_east"}
CELLS = {"lat": ("lat", [-15.0, 15], NORTH), "lon": ("lon", [10.0, 20], EAST)}
MONTHS = pd.date_range("2001-01-01", periods=24, freq="MS")
DAYS = pd.date_range("2024-01-03", periods=3)
HEAT = np.tile([10.0, 12], 12)
WATTS, CELSIUS = {"units": "W m-2"}, {"units": "degC"}


def heat_map(errors):
    values = HEAT[:, None, None] + np.array(errors, float)
    return xr.Dataset({"hfls": (("time", *CELLS), values, WATTS)}, {"time": MONTHS, **CELLS})


def add_land(workspace):
    coords = {
        "time": MONTHS,
        "name": ("station", ["007", "B", "far"], {"cf_role": "timeseries_id"}),
        "lat": ("station", [-15.0, 15, 80], NORTH),
        "lon": ("station", [10.0, 20, 100], EAST),
        "igbp": ("station", ["GRA", "ENF", "SNO"]),
    }
    towers = xr.Dataset({"hfls": (("station", "time"), np.tile(HEAT, (3, 1)), WATTS)}, coords)
    workspace.ingest("towers", towers.assign_attrs(featureType="timeSeries"), role="reference")
    workspace.ingest("map", heat_map([[0, 0], [0, 0]]), role="reference")
    workspace.ingest("m@1", heat_map([[1, 1], [3, 3]]), role="model", tags={"commit": "abc"})
    workspace.ingest("m@2", heat_map([[1, 1], [1, np.nan]]), role="model", time_label="start")
    workspace.evaluate("m@1", time_weights="equal", metrics=["index_agreement"])
    workspace.evaluate("m@2", against="map", time_weights="equal", baselines=["climatology"])
    workspace.compare("m@2", "m@1")
    workspace.analyse("correlation", "m@1", "map")


def add_ocean(workspace):
    axes = {"first_day_datetime": DAYS[:2], "lead_day_index": [0, 1], **CELLS}
    values = np.broadcast_to(np.array([21.0, 22])[:, None, None], (2, 2, 2, 2))
    workspace.ingest("f", xr.Dataset({"tos": (tuple(axes), values, CELSIUS)}, axes), role="model")
    axes = {"time": DAYS, **CELLS}
    sea = xr.Dataset({"tos": (tuple(axes), np.full((3, 2, 2), 20.0), CELSIUS)}, axes)
    workspace.ingest("sea", sea, role="reference")
    drifter = {
        "time": ("obs", DAYS[1:2] + pd.Timedelta(hours=12)),
        "lat": ("obs", [0.0], NORTH),
        "lon": ("obs", [15.0], EAST),
        "tos": ("obs", [19.0], CELSIUS),
    }
    workspace.ingest("buoy", xr.Dataset(drifter, attrs={"featureType": "point"}), role="reference")
    workspace.evaluate("f")


def add_regions(workspace):
    corners = [[0, 0], [30, 0], [30, 30], [0, 30], [0, 0]]
    Path("north.json").write_text(json.dumps({"type": "Polygon", "coordinates": [corners]}))
    workspace.add_regions("half", "north.json")
    xr.Dataset({"kind": (tuple(CELLS), [[1, 2], [2, 2]])}, CELLS).to_netcdf("soil.nc")
    workspace.add_regions("soil", "soil.nc", labels={1: "sand", 2: "clay"})


def hide_paths(run, root):
    """Inputs are recorded by their whole path."""
    inputs = pq.read_table(run / "inputs.parquet")
    paths = pc.replace_substring(inputs["path"], f"{root}{os.sep}", "")
    inputs = inputs.set_column(inputs.column_names.index("path"), "path", paths)
    pq.write_table(inputs, run / "inputs.parquet", compression="lz4", store_schema=False)
    write_checksums(run / CHECKSUMS, {file.name: checksum(file) for file in run.glob("*.parquet")})


def main():
    os.environ["LOGNAME"] = "someone"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        workspace = Workspace("workspace")
        for add in (add_land, add_ocean, add_regions):
            add(workspace)
        for run in workspace.path.glob("runs/[0-9]*"):
            hide_paths(run, workspace.path)
        shutil.rmtree(TARGET, ignore_errors=True)
        shutil.copytree(workspace.path, TARGET, ignore=shutil.ignore_patterns(*LEFT_OUT))
    (TARGET / ".gitattributes").write_text("* -text\n")


if __name__ == "__main__":
    main()

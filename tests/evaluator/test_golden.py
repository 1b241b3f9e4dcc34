"""The small land workload against values that were computed independently."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from strandline import Workspace
from support.samples import close_to, rows_of

ROOT = Path(__file__).parents[2]
CASES = ["grid", "grid-coarse", "stations", "stations-grid", "daily-stations", "daily-grid"]
RENAMED = {name: f"openbench_{name}" for name in ("kgekm", "kgelf", "ria")}


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    folder = tmp_path_factory.mktemp("land")
    script = ROOT / "benchmarks" / "make_land.py"
    subprocess.run([sys.executable, script, folder, "--scale", "small"], check=True)
    return folder


def ours(workspace):
    """Values by reference, metric and place, named as in the golden file."""
    found = {}
    for row in rows_of(workspace, "FROM scores"):
        value = row["pooled" if row["metric"] == "n" else "mean"]
        found[row["reference"], row["metric"], "global"] = value
    for view in ("cell_metrics", "station_metrics"):
        for row in rows_of(workspace, f"FROM {view}"):
            place = row.get("station") or f"lat={row['lat']:g} lon={row['lon']:g}"
            found |= {(row["reference"], name, place): value for name, value in row.items()}
    return found


@pytest.mark.parametrize("name", CASES)
def test_every_metric_matches_its_golden_value(workload, tmp_path, name):
    case = json.loads((workload / "manifest.json").read_text())["cases"][name]
    workspace = Workspace(tmp_path)
    workspace.ingest("model", workload / case["model"], role="model")
    for reference in case["references"]:
        workspace.ingest(Path(reference).name, workload / reference, role="reference")
    workspace.evaluate(
        "model", variables=case["variable"], step=case["step"], metrics="all",
        time_weights="equal", min_coverage=0, min_area=0.999999,
        conventions={"averaging": "separate"},
        grid="model" if name == "grid" else None,
    )  # fmt: skip

    found = ours(workspace)
    with (ROOT / "tests" / "golden" / "land-small.csv").open() as file:
        golden = [row for row in csv.DictReader(file) if row["case"] == name]
    wrong = []
    for row in golden:
        value = found[row["reference"], RENAMED.get(row["metric"], row["metric"]), row["where"]]
        expected = close_to(float(row["spec_value"]) if row["spec_value"] else None, 1e-5)
        if value != expected:
            wrong.append((row["reference"], row["metric"], row["where"], value, expected))
    assert len(golden) >= 260
    assert wrong == []

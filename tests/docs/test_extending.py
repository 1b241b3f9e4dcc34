"""The files that the guide shows add a model, a metric and a figure."""

import tomllib

import numpy as np
import pytest

from strandline import StrandlineError
from strandline.catalog.io.plugins import added_readers
from strandline.evaluator.transforms import all_transforms
from strandline.metrics import all_metrics
from support.manual import blocks, named_file
from support.ocean import daily, forecast, observed
from support.samples import score, stations, tower

FILES = {named_file(text): text for _, text in blocks("extending.md", "yaml python sql")}


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The guide's package, as pip would leave it."""
    for name in (
        "my_metrics.py",
        "my_statistic.py",
        "my_transform.py",
        "my_reader.py",
        "my_package/mae.py",
        "my_package/mae.sql",
    ):
        write(tmp_path / name, FILES[name])
    groups = {}
    for _, text in blocks("extending.md", "toml"):
        for group, points in tomllib.loads(text)["project"]["entry-points"].items():
            groups.setdefault(group, []).extend(f"{name} = {to}" for name, to in points.items())
    lines = [line for group, own in groups.items() for line in (f"[{group}]", *own)]
    write(tmp_path / "mine-1.dist-info" / "METADATA", "Name: mine\nVersion: 1\n")
    write(tmp_path / "mine-1.dist-info" / "entry_points.txt", "\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    all_metrics.cache_clear()
    all_transforms.cache_clear()
    added_readers.cache_clear()
    yield
    all_metrics.cache_clear()
    all_transforms.cache_clear()
    added_readers.cache_clear()


def test_a_model_is_one_yaml_file(workspace):
    text = FILES["strandline-workspace/registry/willow.yaml"]
    write(workspace.path / "registry" / "willow.yaml", text)
    model = tower([10, 20], attrs={"units": "W m-2"}).rename(flux="LH_CANOPY")
    model = model.assign(LH_SOIL=model.LH_CANOPY).assign_attrs(source="Willow 3")
    assert score(workspace, model, tower([17, 37]))["bias"] == pytest.approx(3)


@pytest.mark.usefixtures("installed")
def test_a_package_adds_metrics_and_a_figure(workspace):
    options = {"metrics": "worst", "time_weights": "equal"}
    found = score(workspace, tower([11, 17]), tower([10, 20]), "value", **options)
    assert (found["worst"], found["bias_share"]) == (3, pytest.approx(1 / 5))
    assert workspace.figure("mae").datasets["rows"] == [{"model": "model", "value": 2}]


@pytest.mark.usefixtures("installed")
def test_a_transform_and_a_statistic_serve_every_kind_of_run(workspace):
    truth = daily([0, 1], uo=1.0, vo=1.0)
    mooring = truth.isel(latitude=0, longitude=0)
    floats = observed([0.5, 1.5]).assign(energy=("obs", [1.0, 1.0], {"units": "m2 s-2"}))
    workspace.ingest("run", daily([0, 1], uo=2.0, vo=2.0), role="model")
    workspace.ingest("starts", forecast([0], 2, uo=2.0, vo=2.0), role="model")
    workspace.ingest("grid", truth, role="reference")
    workspace.ingest("mooring", mooring, role="reference")
    workspace.ingest("floats", floats, role="reference", variables={"kinetic_energy": "energy"})
    runs = workspace.evaluate("run", "starts", variables="kinetic_energy", metrics="huber")
    assert list(runs.bias) == pytest.approx([4 - 1] * 6)
    losses = workspace.sql("SELECT value FROM scores WHERE metric = 'huber'").value
    assert list(losses) == pytest.approx([2.5] * 9)


def test_a_figure_is_one_query_and_one_chart(workspace):
    ((_, chart),) = blocks("extending.md", "json")
    write(workspace.path / "figures" / "worst_towers.json", chart)
    write(workspace.path / "figures" / "worst_towers.sql", FILES["worst_towers.sql"])
    score(
        workspace, stations({"A": [12, 22], "B": [15, 15]}), stations(dict.fromkeys("AB", (10, 20)))
    )
    rows = workspace.figure("worst_towers").datasets["rows"]
    assert {row["station"]: row["rmse"] for row in rows} == pytest.approx({"A": 2, "B": 5})
    assert "The ten worst towers" in workspace.report().read_text(encoding="utf-8")


@pytest.mark.usefixtures("installed")
def test_a_package_adds_a_file_format(workspace, tmp_path):
    days = np.arange("2001-01-01", "2001-01-04", dtype="M8[D]")
    for role, flux in (("model", [12.0, 23, 34]), ("reference", [10.0, 20, 30])):
        (tmp_path / role).mkdir()
        np.savez(tmp_path / role / "site.npz", time=days, flux=flux)
        workspace.ingest(role, tmp_path / role, role=role)
    assert workspace.evaluate("model").bias[0] == pytest.approx(3)
    write(tmp_path / "mine-1.dist-info" / "METADATA", "Name: mine\nVersion: 2\n")
    assert workspace.evaluate("model").status[0] == "scored"
    write(tmp_path / "cut.npz", "no archive")
    with pytest.raises(StrandlineError, match=r"my_reader:read cannot read .*cut\.npz"):
        workspace.ingest("cut", tmp_path / "cut.npz", role="model")

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support.samples import tower

ROOT = Path(__file__).parents[2]
HEAVY = {"numba", "xarray", "pandas", "intake", "altair", "sqlalchemy", "dask"}


def test_the_wheel_lists_every_package():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([name, *module.parent.relative_to(ROOT / folder).parts])
        for name, folder in settings["package-dir"].items()
        for module in (ROOT / folder).rglob("*.py")
    }
    assert set(settings["packages"]) == found


@pytest.mark.parametrize(
    ("words", "allowed"),
    [
        (["--help"], set()),
        (["list"], set()),
        (["sql", "from scores"], {"sqlalchemy"}),
        (["evaluate", "model"], {"sqlalchemy"}),
        (["evaluate", "model", "--force"], {"numba", "sqlalchemy"}),
    ],
    ids=["help", "list", "sql", "up to date", "evaluate"],
)
def test_a_command_imports_only_what_it_needs(workspace, tmp_path, words, allowed):
    tower([1, 2, 3]).to_netcdf(tmp_path / "tower.nc")
    for role in ("model", "reference"):
        workspace.ingest(role, tmp_path / "tower.nc", role=role)
    workspace.evaluate("model")
    command = [sys.executable, "-X", "importtime", "-m", "strandline", "--workspace"]
    done = subprocess.run([*command, workspace.path, *words], capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert imported & HEAVY == allowed

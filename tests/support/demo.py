"""The demo's workspace, made once for a whole test session. Tests only read it."""

import os

import pytest
from click.testing import CliRunner
from filelock import FileLock

from strandline import Workspace
from strandline.cli import main

NOT_IN_THE_DEMO = {
    "daily_cycle", "station_daily_cycle", "flow_duration", "statistic", "section", "findings",
    "rollup", "relationship", "parameter_effects",
}  # fmt: skip


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The folder of `strandline demo`, and what it printed. Parallel workers share one."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder, printed = base / "demo" / "strandline-demo", base / "demo.txt"
    with FileLock(base / "demo.lock"):
        if not printed.exists():
            result = CliRunner().invoke(main, ["demo", str(folder)], catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed.write_text(result.stdout, "utf-8")
    return folder, printed.read_text("utf-8")


@pytest.fixture(scope="session")
def demo(demo_run):
    return Workspace(demo_run[0])

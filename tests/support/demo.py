"""The demo's workspace, made once for a whole test session. Tests only read it."""

import pytest
from click.testing import CliRunner

from strandline import Workspace
from strandline.cli import main

NOT_IN_THE_DEMO = {
    "daily_cycle", "station_daily_cycle", "flow_duration", "statistic", "section", "findings",
    "rollup", "relationship", "parameter_effects",
}  # fmt: skip


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The folder of `strandline demo`, and the command's result."""
    folder = tmp_path_factory.mktemp("demo") / "strandline-demo"
    result = CliRunner().invoke(main, ["demo", str(folder)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder, result


@pytest.fixture(scope="session")
def demo(demo_run):
    return Workspace(demo_run[0])

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ocean")
    script = ROOT / "benchmarks" / "make_ocean.py"
    subprocess.run([sys.executable, script, folder, "--scale", "tiny"], check=True)
    return folder


@pytest.fixture
def score(workspace):
    """Ingest a model and a reference, and evaluate them."""

    def run(model, reference, statics=None, **options):
        for name, data in (statics or {}).items():
            workspace.ingest(name, data, role="static", replace=True)
        workspace.ingest("model", model, role="model", replace=True)
        workspace.ingest("truth", reference, role="reference", replace=True)
        workspace.evaluate("model", **options)
        return workspace

    return run

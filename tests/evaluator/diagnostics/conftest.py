import pytest

from support import native
from support.files import save


@pytest.fixture
def scored(workspace):
    """Ingest a model and a reference, evaluate them, and give each metric's headline."""

    def run(model, reference, variable, by="metric", **options):
        for name, data in {"model": model, "reference": reference}.items():
            if data is not None:
                workspace.ingest(name, data, role=name, replace=True)
        (run_id,) = workspace.evaluate("model", variables=variable, **options).run_id
        query = f"SELECT {by}, value FROM stored_scores WHERE run_id = '{run_id}'"
        return workspace.sql(query).set_index(by.split(", "))["value"]

    return run


@pytest.fixture
def native_run(tmp_path):
    """The folder of a known ocean as "roms" or "nemo" writes it."""

    def write(model):
        files = native.nemo()[0] if model == "nemo" else {"his.nc": native.roms()}
        for name, data in files.items():
            save(data, tmp_path / model / name)
        return tmp_path / model

    return write

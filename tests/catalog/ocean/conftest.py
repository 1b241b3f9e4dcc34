import pytest

from support.files import save


@pytest.fixture
def ingested(workspace, tmp_path):
    """Write files by name and ingest their folder. Gives a function from an id to its field."""

    def ingest(files, source="", role="model", **options):
        for name, data in files.items():
            save(data, tmp_path / "run" / name)
        workspace.ingest("it", tmp_path / "run" / source, role=role, replace=True, **options)
        dataset = workspace._open("it")

        def field(variable):
            return dataset.fields(variable)[0]

        field.skipped = dataset.index.skipped
        return field

    return ingest

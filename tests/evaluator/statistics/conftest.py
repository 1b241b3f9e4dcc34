import pytest


@pytest.fixture
def evaluated(workspace):
    """Ingest a model and a reference, and evaluate them."""

    def run(model, reference, **options):
        workspace.ingest("model", model, role="model", replace=True)
        workspace.ingest("truth", reference, role="reference", replace=True)
        workspace.evaluate("model", **options)
        return workspace

    return run

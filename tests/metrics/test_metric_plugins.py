"""An installed package adds a metric in a few lines."""

import pytest

from strandline.metrics import all_metrics
from support.samples import rows_of, score, tower

PLUGIN = """
import numpy as np
from strandline.metrics import Metric

def largest_error(pairs):
    return np.fmax.reduce(np.abs(pairs.model - pairs.reference), axis=0)

WORST = Metric("worst", "Largest error", "max |e|", compute=largest_error, best=0)
SHARE = Metric("bias_share", "Share of bias", "bias²/mse", sql="bias * bias / nullif({mse}, 0)")
"""
ENTRY_POINTS = "[strandline.metrics]\nworst = my_metrics:WORST\nbias_share = my_metrics:SHARE\n"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (tmp_path / "my_metrics.py").write_text(PLUGIN, encoding="utf-8")
    (metadata := tmp_path / "my_metrics-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: my-metrics\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    all_metrics.cache_clear()
    yield
    all_metrics.cache_clear()


@pytest.mark.usefixtures("installed")
def test_a_plugins_metrics_reach_scores_places_and_slices(workspace):
    options = {"metrics": "worst", "time_weights": "equal"}
    found = score(workspace, tower([11, 17]), tower([10, 20]), "value", **options)
    assert (found["worst"], found["bias_share"]) == (3, pytest.approx(1 / 5))
    assert rows_of(workspace, "SELECT worst FROM station_metrics") == [{"worst": 3}]
    query = "SELECT value FROM sliced_scores WHERE metric = 'worst' AND region_set = 'latitude'"
    assert rows_of(workspace, query) == [{"value": 3}]

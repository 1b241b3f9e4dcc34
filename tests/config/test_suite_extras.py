"""A suite's region sets and analyses."""

import json

import numpy as np
import pytest

from strandline import StrandlineError
from support.samples import grid, tower

SUITE = """
models: [model]
region_sets: {farm: farm.geojson}
analyses:
  - basic
  - {method: rolling, datasets: [model], window: 12}
"""


def write_farm(folder, north):
    ring = [[0, 0], [20, 0], [20, north], [0, north], [0, 0]]
    shape = {"type": "Polygon", "coordinates": [ring]}
    feature = {"type": "Feature", "properties": {"name": "all"}, "geometry": shape}
    text = json.dumps({"type": "FeatureCollection", "features": [feature]})
    (folder / "farm.geojson").write_text(text)


def test_a_suite_adds_its_sets_follows_their_files_and_runs_its_analyses(workspace, tmp_path):
    reference = np.arange(12.0)[:, None, None] + np.full((2, 2), 50)
    lat, lon = np.array([9.0, 11]), np.array([9.0, 11])
    workspace.ingest("obs", grid(reference, lat, lon), role="reference")
    workspace.ingest("model", grid(reference + 2, lat, lon), role="model")
    (tmp_path / "suite.yaml").write_text(SUITE)
    query = """SELECT n_points FROM sliced_scores
        WHERE region_set = 'farm' AND season = 'all' AND metric = 'bias'"""
    for north, cells in ((10, 2), (12.5, 4)):
        write_farm(tmp_path, north)
        workspace.evaluate(suite=tmp_path / "suite.yaml")
        assert workspace.sql(query).n_points.tolist() == [cells]
    results = workspace.sql("FROM analysis_results")
    assert results[results.method == "rolling"].value.tolist() == pytest.approx([57.5] * 4)
    assert results[results.statistic == "max"].value.tolist() == pytest.approx([63] * 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("analyses: [mann_kendal]", "line 1.*mann_kendall"),
        ("analyses: [{method: rolling, window: 2.5}]", "whole number"),
        ("analyses: [{method: mann_kendall, independent_steps: 3}]", "true or false"),
        ("analyses: [{method: basic, window: 2}]", "window"),
        ("region_sets: {farm: absent.geojson}", "absent.geojson does not exist"),
    ],
)
def test_a_bad_entry_is_named_before_any_work(workspace, tmp_path, text, message):
    (tmp_path / "suite.yaml").write_text(text)
    with pytest.raises(StrandlineError, match=message):
        workspace.evaluate("model", suite=tmp_path / "suite.yaml")


@pytest.mark.parametrize("tree", ["", "rollup: {All: {latent_heat: {references: [obs]}}}"])
def test_an_option_that_is_typed_holds_for_the_analyses_too(workspace, tmp_path, tree):
    values = np.arange(50.0, 62)
    workspace.ingest("obs", tower(values), role="reference")
    workspace.ingest("model", tower(values + 2), role="model")
    (tmp_path / "suite.yaml").write_text(f"analyses: [basic]\n{tree}")
    workspace.evaluate("model", suite=tmp_path / "suite.yaml", period="2001-01/2001-03")
    results = workspace.sql("FROM analysis_results WHERE statistic = 'max'")
    assert results.value.tolist() == pytest.approx([54])

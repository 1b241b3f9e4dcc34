"""Verif's text files, whose rows are a start, a lead and a station."""

import pytest

TEXT = """# variable: T
# units: $^oC$
date leadtime location lat lon obs fcst
20120101 0 415 49 -122 1 2
20120101 24 415 49 -122 3 6
20120102 0 415 49 -122 3 5
20120102 24 415 49 -122 4 9
"""


def test_each_forecast_meets_the_observation_of_its_valid_time(workspace, tmp_path):
    (path := tmp_path / "raw.txt").write_text(TEXT)
    workspace.ingest("raw", path, role="model", variables={"air_temperature": "fcst"})
    workspace.ingest("seen", path, role="reference", variables={"air_temperature": "obs"})
    pairs = workspace.pairs("raw", "seen", "air_temperature")
    assert pairs.reference.values.ravel() == pytest.approx([274.15, 276.15, 276.15, 277.15])
    assert (pairs.model - pairs.reference).values.ravel() == pytest.approx([1, 3, 2, 5], abs=1e-4)

"""Each case study recovers the answer that was planted in its data."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def study(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    return lambda name: import_module(name).study(tmp_path)


def test_gauges_beside_their_river_rank_the_runoff_schemes(study):
    table = study("discharge").set_index("station")
    matched = table.drop("creek")
    assert list(matched.kgess) == pytest.approx(np.repeat([1, 0.9, 0.7], 3))
    assert list(matched.moved_east) == [0.25, -0.25, 0.25] * 3
    assert table.left_out["creek"].str.contains("90 km2").all()


def test_flooded_area_is_scored_as_a_fraction(study):
    table = study("inundation")
    assert list(table.r) == pytest.approx([1, 1, 0.5, 0.5])
    assert list(table.bias) == pytest.approx([0] * 4)


def test_land_cover_separates_errors_of_opposite_sign(study):
    table = study("gpp_by_land_cover").set_index("class")
    assert dict(table.pbias) == pytest.approx({"BSV": 50, "EBF": -20, "GRA": 0}, abs=1e-9)


def test_urban_heat_is_the_sum_of_its_terms(study):
    table = study("urban_heat")
    assert list(table.r) == pytest.approx([1, 1, -1])
    assert list(table.bias) == pytest.approx([0] * 3)


def test_maize_yield_is_yearly_and_weighted_by_area(study):
    values = study("maize_yield").set_index("metric").value
    assert dict(values) == pytest.approx(
        {"bias": 2, "pbias": 25, "phase_score": np.nan}, nan_ok=True
    )


def test_four_references_are_reported_apart(study):
    expected = {"reanalysis": 0, "satellite": 5, "towers": 20, "upscaled": -10}
    assert dict(study("four_references").set_index("reference").bias) == pytest.approx(expected)


def test_six_models_rank_in_the_planted_order(study):
    table = study("six_models")
    assert [int(name[-1]) for name in table.model] == [1, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2, 1]
    errors = np.arange(2, 14, 2)
    assert list(table.rmse) == pytest.approx(np.tile(errors, 2))
    assert list(table.relative_score) == pytest.approx(np.tile((errors - 7) / errors.std(), 2))

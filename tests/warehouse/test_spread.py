"""Means and quartiles over places, against NumPy's own."""

import numpy as np
import pytest

from strandline.warehouse.spread import spread_of


def awkward_values(size):
    """Distinct, tied, constant, sorted, partly undefined, and undefined but for one."""
    random = np.random.default_rng(size)
    values = random.normal(size=(6, size))
    values[1], values[2], values[3] = values[1].round(), 0.1, np.sort(values[3])
    values[4, 1::3], values[4, 2::7], values[4, 3::11] = np.nan, np.inf, -np.inf
    values[5, 1:] = np.nan
    return values, random.uniform(1, 2, size)


def by_numpy(values, weight):
    found = []
    for own in values:
        known = np.isfinite(own)
        mean = np.average(own[known], weights=weight[known])
        found.append([mean, *np.quantile(own[known], [0.25, 0.5, 0.75]), known.sum()])
    return np.transpose(found)


@pytest.mark.parametrize("size", [1, 2, 5, 5000, 5003])
def test_short_and_long_rows_agree_with_numpy(size):
    values, weight = awkward_values(size)
    expected = by_numpy(values, weight)
    assert spread_of(values, weight) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("size", [3, 5000])
def test_a_metric_that_is_nowhere_defined_has_only_its_count(size):
    found = spread_of(np.full((1, size), np.inf), np.ones(size))
    np.testing.assert_array_equal(found[:, 0], [np.nan] * 4 + [0])


@pytest.mark.parametrize("size", [7, 30_000])
def test_the_mean_of_a_perfect_score_is_exactly_one(size):
    values, weight = np.ones((2, size)), awkward_values(size)[1]
    values[1, ::3] = np.nan
    assert spread_of(values, weight)[0].tolist() == [1, 1]

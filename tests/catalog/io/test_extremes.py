"""The compiled search for the least and the greatest value agrees with NumPy."""

import numpy as np
import pytest

from strandline.catalog.io.extremes import nearest_to_extremes


@pytest.mark.parametrize("seed", range(12))
def test_the_extremes_are_among_the_few_values_kept(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=random.integers(1, 20_000)).astype(np.float32)
    values[random.random(values.size) < random.choice([0, 0.5, 0.999])] = np.nan
    values[random.integers(values.size)] = random.choice([-9999, 1e20, np.inf, -np.inf])
    few = nearest_to_extremes(values)
    assert (np.nanmin(few), np.nanmax(few)) == (np.nanmin(values), np.nanmax(values))

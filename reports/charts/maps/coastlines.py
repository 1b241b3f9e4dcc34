"""Natural Earth's coastlines at 1:50 million, as tools/make_coastlines.py packs them."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


@cache
def coastlines() -> list[NDArray[np.float64]]:
    """Each shore as [point, (lon, lat)]. One that crosses 180° runs on past it."""
    with (files(__package__) / "coastlines.npz").open("rb") as file, np.load(file) as packed:
        points = np.cumsum(packed["steps"].T, axis=0) / 100
        return np.split(points, np.cumsum(packed["lengths"])[:-1])

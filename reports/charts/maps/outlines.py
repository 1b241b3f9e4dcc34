"""Natural Earth's lines at 1:50 million, as tools/make_outlines.py packs them."""

from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Outline = Literal["coast", "borders", "lakes", "rivers"]


@cache
def outlines(name: Outline) -> list[NDArray[np.float64]]:
    """Each line as [point, (lon, lat)]. One that crosses 180° runs on past it."""
    with (files(__package__) / f"{name}.npz").open("rb") as file, np.load(file) as packed:
        points = np.cumsum(packed["steps"].T, axis=0) / 100
        return np.split(points, np.cumsum(packed["lengths"])[:-1])

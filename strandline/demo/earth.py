"""Where the land is, so that sample maps look like Earth."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from strandline.reports.charts.maps.outlines import outlines

PIXELS_PER_DEGREE = 8
ANTARCTIC_COAST = -70


@cache
def _land() -> NDArray[np.bool_]:
    """[lat from -90, lon from -180]"""
    image = Image.new("1", (360 * PIXELS_PER_DEGREE, 180 * PIXELS_PER_DEGREE))
    pen = ImageDraw.Draw(image)
    for shore in outlines("coast"):
        for turn in (-360, 0, 360):
            pixels = (shore + np.array([180 + turn, 90])) * PIXELS_PER_DEGREE
            pen.polygon(pixels.ravel().tolist(), fill=1)
    land = np.array(image)
    land[: (90 + ANTARCTIC_COAST) * PIXELS_PER_DEGREE] = True
    return land


def land_fraction(lat: NDArray[np.float64], lon: NDArray[np.float64]) -> NDArray[np.float64]:
    """The share of land [lat, lon] in the cells of a regular grid, given by their centres."""
    land, within = _land(), np.linspace(-0.4, 0.4, 5)
    rows = (lat[:, None] + within * (lat[1] - lat[0]) + 90) * PIXELS_PER_DEGREE
    columns = (lon[:, None] + within * (lon[1] - lon[0]) + 180) % 360 * PIXELS_PER_DEGREE
    rows = rows.astype(int).clip(0, land.shape[0] - 1)
    return land[rows[:, :, None, None], columns.astype(int) % land.shape[1]].mean(axis=(1, 3))

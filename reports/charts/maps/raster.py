"""Which cell each pixel of a map shows, for regular, Gaussian and projected grids alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MOST_PIXELS = 4320 * 2160
FEWEST_PIXELS_IF_IRREGULAR = 900 * 450


class Extent(NamedTuple):
    """In degrees. `east` passes 180 when the map crosses that meridian."""

    west: float
    east: float
    south: float
    north: float

    def unwrap(self, lon: Floats) -> Floats:
        return (lon - self.west) % 360 + self.west


class Cells(NamedTuple):
    lat: Floats
    lon: Floats
    height: Floats
    width: Floats


def sized(lat: Floats, lon: Floats) -> Cells:
    """The cells of a mesh with no corners. Each reaches over halfway to its nearest neighbour."""
    from scipy.spatial import KDTree

    places, place = np.unique(np.radians([lat, lon]), axis=1, return_inverse=True)
    (cos_lat, cos_lon), (sin_lat, sin_lon) = np.cos(places), np.sin(places)
    points = np.column_stack([cos_lat * cos_lon, cos_lat * sin_lon, sin_lat])
    nearest = KDTree(points).query(points, k=2)[0][:, 1]
    height = np.clip(1.3 * np.degrees(nearest), 1e-6, 10)
    return Cells(lat, lon, height[place], np.minimum(height / cos_lat, 360)[place])


def extent_of(cells: Cells) -> Extent:
    """The narrowest box around the cells; one that is nearly global is cut at 180°."""
    occupied = np.flatnonzero(np.bincount(np.floor(cells.lon + 180).astype(int) % 360))
    gaps = np.diff(occupied, append=occupied[0] + 360)
    west = occupied[(gaps.argmax() + 1) % len(occupied)] - 180 if gaps.max() > 90 else -180
    lon = (cells.lon - west) % 360 + west
    west, east = float((lon - cells.width / 2).min()), float((lon + cells.width / 2).max())
    if east - west > 360.01:  # cells near a pole are very wide
        west, east = -180, 180
    return Extent(
        west,
        east,
        max(float((cells.lat - cells.height / 2).min()), -90),
        min(float((cells.lat + cells.height / 2).max()), 90),
    )


def cell_of_pixel(cells: Cells) -> tuple[NDArray[np.int32], Extent]:
    """[row from the north, column]: a cell's index, or -1. And the box that the pixels fill."""
    box = extent_of(cells)
    lon = box.unwrap(cells.lon) if box.east - box.west <= 360 else cells.lon
    x, y = lon - box.west, box.north - cells.lat
    columns = max(1, round((box.east - box.west) / np.median(cells.width)))
    rows = max(1, round((box.north - box.south) / np.median(cells.height)))
    column, row = x / (box.east - box.west) * columns, y / (box.north - box.south) * rows
    if rows * columns <= MOST_PIXELS and _centred(column) and _centred(row):
        index = np.full((rows, columns), -1, np.int32)
        index[row.astype(int), column.astype(int)] = np.arange(len(x))
        return index, box
    pixels = np.clip(9 * rows * columns, FEWEST_PIXELS_IF_IRREGULAR, MOST_PIXELS)
    finer = np.sqrt(pixels / (rows * columns))
    rows, columns = max(1, int(rows * finer)), max(1, int(columns * finer))
    across, down = columns / (box.east - box.west), rows / (box.north - box.south)
    painted = _paint(
        Cells(y * down, x * across, cells.height * down, cells.width * across), rows, columns
    )
    return painted, box


def _centred(position: Floats) -> bool:
    return bool(np.abs(position % 1 - 0.5).max() < 0.05)


def _paint(cells: Cells, rows: int, columns: int) -> NDArray[np.int32]:
    """Give each pixel to the nearest of the cells that cover it. `cells` are in pixels."""
    top, tall = _covered(cells.lat, cells.height, rows)
    left, wide = _covered(cells.lon, cells.width, columns)
    count = tall * wide
    cell = np.repeat(np.arange(len(count), dtype=np.int32), count)
    down, across = np.divmod(np.arange(len(cell)) - (np.cumsum(count) - count)[cell], wide[cell])
    row, column = top[cell] + down, left[cell] + across
    distance = np.hypot(
        (row + 0.5 - cells.lat[cell]) / cells.height[cell],
        (column + 0.5 - cells.lon[cell]) / cells.width[cell],
    )
    pixel = row * columns + column
    least = np.full(rows * columns, np.inf)
    np.minimum.at(least, pixel, distance)
    nearest = distance == least[pixel]
    index = np.full(rows * columns, -1, np.int32)
    index[pixel[nearest]] = cell[nearest]
    return index.reshape(rows, columns)


def _covered(centre: Floats, size: Floats, pixels: int) -> tuple[NDArray[np.int64], ...]:
    first = np.floor(centre - size / 2).astype(np.int64).clip(0, pixels - 1)
    end = np.ceil(centre + size / 2).astype(np.int64).clip(first + 1, pixels)
    return first, end - first

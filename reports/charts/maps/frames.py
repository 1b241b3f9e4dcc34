"""The plane that a map is drawn in: longitude and latitude themselves, or a projection."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.reports.charts.maps.raster import Extent, Floats

POLAR_EDGE = 45  # the latitude at which a polar map ends, unless the data end sooner
FEWEST_COLUMNS, MOST_COLUMNS = 1000, 2400  # of a projected image

Pixels = tuple[NDArray[np.int32], Extent]  # as `cell_of_pixel` gives them


@dataclass(frozen=True)
class LonLat:
    """`extent` is the part of the Earth that is shown, and `plane` the box that it fills."""

    extent: Extent

    @property
    def plane(self) -> Extent:
        return self.extent

    @property
    def aspect(self) -> float:
        """Height over width. A regional map is true to scale at its middle latitude."""
        west, east, south, north = self.extent
        squeeze = np.cos(np.radians(np.clip((south + north) / 2, -70, 70)))
        return float((north - south) / (east - west) / (squeeze if east - west < 180 else 1))

    def place(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        """For longitudes within the extent."""
        return lon, lat

    def edge(self) -> tuple[Floats, Floats]:
        """The longitudes and latitudes of the map's outline."""
        west, east, south, north = self.extent
        up = np.linspace(south, north, 91)
        return np.repeat([west, east], len(up)), np.concatenate([up, up[::-1]])

    def pixels(self, index: NDArray[np.int32], box: Extent) -> Pixels:
        """Move an image in longitude and latitude onto the plane."""
        turn = 360 * round((self.extent.west + self.extent.east - box.west - box.east) / 720)
        return index, box._replace(west=box.west + turn, east=box.east + turn)


@dataclass(frozen=True)
class Projected(LonLat):
    """`pole` is 90 or -90 for a stereographic map about it, and 0 for Robinson's world."""

    pole: int

    @cached_property
    def _projection(self) -> Any:
        from pyproj import Proj

        return Proj(proj="stere", lat_0=self.pole, R=1) if self.pole else Proj(proj="robin", R=1)

    @cached_property
    def plane(self) -> Extent:
        x, y = self.place(*self.edge())
        return Extent(*map(float, (x.min(), x.max(), y.min(), y.max())))

    @property
    def aspect(self) -> float:
        return (self.plane.north - self.plane.south) / (self.plane.east - self.plane.west)

    def place(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        return self._projection(lon, lat)

    def edge(self) -> tuple[Floats, Floats]:
        if not self.pole:
            return super().edge()
        rim = self.extent.south if self.pole > 0 else self.extent.north
        return np.linspace(-180, 180, 181), np.full(181, float(rim))

    def pixels(self, index: NDArray[np.int32], box: Extent) -> Pixels:
        columns = int(np.clip(2 * index.shape[1], FEWEST_COLUMNS, MOST_COLUMNS))
        plane, rows = self.plane, round(columns * self.aspect)
        x = plane.west + (np.arange(columns) + 0.5) / columns * (plane.east - plane.west)
        y = plane.north - (np.arange(rows) + 0.5) / rows * (plane.north - plane.south)
        lon, lat = self._projection(*np.meshgrid(x, y), inverse=True)
        shown = (lat >= self.extent.south) & (lat <= self.extent.north) & (abs(lon) <= 180)
        row = (box.north - lat[shown]) / (box.north - box.south) * index.shape[0]
        column = (box.unwrap(lon[shown]) - box.west) / (box.east - box.west) * index.shape[1]
        inside = (row >= 0) & (row < index.shape[0]) & (column < index.shape[1])
        shown[shown] = inside
        moved = np.full((rows, columns), -1, np.int32)
        moved[shown] = index[row[inside].astype(int), column[inside].astype(int)]
        return moved, plane


def frame_for(box: Extent, projection: str | None, around_stations: bool) -> LonLat:
    """For places within `box`. By default, only places that ring a pole are projected."""
    if projection is None and box.east - box.west > 270:
        projection = "north-polar" if box.south >= POLAR_EDGE else None
        projection = "south-polar" if box.north <= -POLAR_EDGE else projection
    if projection == "robinson":
        return Projected(Extent(-180, 180, -90, 90), 0)
    if projection == "north-polar":
        return Projected(
            Extent(-180, 180, float(np.clip(box.south - 1, POLAR_EDGE - 1, 80)), 90), 90
        )
    if projection == "south-polar":
        return Projected(
            Extent(-180, 180, -90, float(np.clip(box.north + 1, -80, 1 - POLAR_EDGE))), -90
        )
    return LonLat(_with_room(box, around_stations))


def _with_room(box: Extent, around_stations: bool) -> Extent:
    """The places, with room for dots, in a box that is not a sliver."""
    wide, tall = box.east - box.west, box.north - box.south
    margin = max(0.08 * max(wide, tall), 0.5 if wide or tall else 5) if around_stations else 0
    sideways = margin + max(0, 0.5 * tall - wide) / 2
    upward = margin + max(0, 0.3 * wide - tall) / 2
    west, east = box.west - sideways, box.east + sideways
    if wide > 270:
        west = min(box.west, max(box.east - 360, -180))
        east = west + 360
    return Extent(west, east, max(box.south - upward, -90), min(box.north + upward, 90))

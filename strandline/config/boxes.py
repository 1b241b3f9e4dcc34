"""Boxes of latitude and longitude, to which `--region` limits an evaluation."""

from typing import Any, NamedTuple

from strandline.common.errors import StrandlineError, unknown

# Single-precision coordinates miss a round bound by this much.
_SLACK = 2e-5


class Box(NamedTuple):
    """Bounds in degrees, all included. West beyond east means that it crosses 180°."""

    west: float
    south: float
    east: float
    north: float

    @property
    def width(self) -> float:
        return 360.0 if self.east - self.west >= 360 else (self.east - self.west) % 360

    def has_lat(self, lat: Any) -> Any:
        return (lat >= self.south - _SLACK) & (lat <= self.north + _SLACK)

    def has_lon(self, lon: Any) -> Any:
        return (lon - self.west + _SLACK) % 360 <= self.width + 2 * _SLACK

    def contains(self, lat: Any, lon: Any) -> Any:
        return self.has_lat(lat) & self.has_lon(lon)


GLOBE = Box(-180, -90, 180, 90)
REGIONS = {
    "global": GLOBE,
    "ibi": Box(-19.08, 26.17, 5.08, 56.08),
    "tropics": Box(-180, -23.5, 180, 23.5),
    "northern_extratropics": Box(-180, 23.5, 180, 90),
    "southern_extratropics": Box(-180, -90, 180, -23.5),
    "arctic": Box(-180, 66.5, 180, 90),
}


def parse_region(text: str) -> Box:
    """A region's name, or WEST,SOUTH,EAST,NORTH."""
    if "," not in text:
        if text.lower() not in REGIONS:
            raise unknown("--region", text, [*REGIONS, "WEST,SOUTH,EAST,NORTH"])
        return REGIONS[text.lower()]
    problem = StrandlineError(
        f"--region {text} is not a box. Give WEST,SOUTH,EAST,NORTH, such as -10,35,30,60."
    )
    try:
        west, south, east, north = map(float, text.split(","))
    except ValueError as error:
        raise problem from error
    if not (-90 <= south <= north <= 90 and abs(west) <= 360 and abs(east) <= 360):
        raise problem
    return Box(west, south, east, north)

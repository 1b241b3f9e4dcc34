"""What is stored of a place."""

from typing import Any

import numpy as np

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Mesh, Space, Stations
from strandline.evaluator.matching.space.geometry import areas, cell_size, extents, positions
from strandline.evaluator.matching.space.regular import spacing
from strandline.evaluator.tables import Labels


def land_areas(space: Grid | Mesh, points: Ints) -> Floats | None:
    """Cell areas in m2, times the land fraction where the file has one."""
    area = areas(space, points)
    if area is None or space.land_fraction is None:
        return area
    return area * space.land_fraction[points]


def place_columns(space: Space, points: Ints) -> dict[str, Any]:
    """The columns of the table "points" that say where each row is."""
    lat, lon = positions(space, points)
    if isinstance(space, Stations):
        station = Labels([space.ids[point] for point in points], np.arange(points.size))
        return {"station": station, "lat": lat, "lon": lon}
    height, width = extents(space, points)
    area = land_areas(space, points)
    return {"lat": lat, "lon": lon, "height": height, "width": width, "area": area}


def describe_space(space: Space) -> str:
    if isinstance(space, Stations):
        return "stations"
    if isinstance(space, Grid):
        height, width = spacing(space)
        return f"{height:.4g}° × {width:.4g}°, {space.lat.size} × {space.lon.size} cells"
    size = cell_size(space)
    return f"{space.size} irregular cells" + (f" of about {np.sqrt(size):.2g}°" if size else "")

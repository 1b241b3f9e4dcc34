"""What lies under and over a map's data: its backdrop, coasts, waters, borders and grid lines."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
import shapely

from strandline.reports.charts.maps.frames import LonLat, Projected
from strandline.reports.charts.maps.outlines import Outline, outlines
from strandline.reports.charts.maps.raster import Floats

BOX = 4000  # the width of a whole map, in the whole numbers that its shapes are written in
REGIONAL = 100  # degrees of longitude, up to which a map has waters and borders
PENS: dict[str, dict[str, Any]] = {
    "grid": {"ink": "#888888", "width": 0.3, "dash": 0},
    "rivers": {"ink": "#4a7fa8", "width": 0.4, "dash": 0},
    "borders": {"ink": "#555555", "width": 0.5, "dash": 2},
    "lakes": {"ink": "#333333", "width": 0.4, "dash": 0},
    "coast": {"ink": "#333333", "width": 0.5, "dash": 0},
}


def round_degrees(low: float, high: float, most: int) -> list[float]:
    steps = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60)
    step = next((step for step in steps if (high - low) / step <= most), 60)
    return (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).round(3).tolist()


@lru_cache(maxsize=64)
def basemap(frame: LonLat) -> dict[str, list[Any]]:
    """The chart's data "backdrop" and "lines", as GeoJSON, and the grid lines' "labels"."""
    names: list[Outline] = ["coast"]
    if frame.extent.east - frame.extent.west <= REGIONAL:
        names = ["rivers", "borders", "lakes", "coast"]
    edge = _in_box(frame, np.column_stack(frame.edge())).round().astype(int).tolist()
    edge.append(edge[0])
    grid, labels = _grid_lines(frame) if isinstance(frame, Projected) else ([], [])
    lines = {"grid": _drawn(frame, grid)} | {name: _drawn(frame, outlines(name)) for name in names}
    lines["coast"].append(edge)
    return {
        "backdrop": [_feature("Polygon", [edge])],
        "lines": [
            _feature("MultiLineString", own, **PENS[name]) for name, own in lines.items() if own
        ],
        "labels": labels,
    }


def _feature(kind: str, coordinates: list[Any], **properties: Any) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _in_box(frame: LonLat, points: Floats) -> Floats:
    (x, y), plane = frame.place(*points.T), frame.plane
    across = (x - plane.west) / (plane.east - plane.west)
    up = (y - plane.south) / (plane.north - plane.south)
    return BOX * np.column_stack([across, up * frame.aspect])


def _drawn(frame: LonLat, lines: list[Floats]) -> list[Any]:
    """The parts that are in view, without the islets and bends that no one could see."""
    west, east, south, north = frame.extent
    if not lines:
        return []
    line_of_point = np.arange(len(lines)).repeat([len(line) for line in lines])
    shapes = shapely.linestrings(np.concatenate(lines), indices=line_of_point)
    size = np.ptp(shapely.bounds(shapes).reshape(-1, 2, 2), axis=1).max(axis=1)
    visible = shapes[(size > (east - west) / 350) | ~shapely.is_closed(shapes)]
    turned = [shapely.transform(visible, partial(np.add, [turn, 0])) for turn in (-360, 0, 360)]
    whole = shapely.multilinestrings(np.concatenate(turned))
    inside = shapely.clip_by_rect(whole, west, south, east, north)
    placed = shapely.transform(shapely.get_parts(inside), lambda points: _in_box(frame, points))
    simple = shapely.simplify(placed, 2.5, preserve_topology=False)
    return [shapely.get_coordinates(part).round().astype(int).tolist() for part in simple]


def _grid_lines(frame: Projected) -> tuple[list[Floats], list[dict[str, Any]]]:
    """The meridians and parallels, and a label for each parallel and each polar meridian."""
    south, north = frame.extent.south, frame.extent.north
    parallels = [lat for lat in round_degrees(south, north, 6) if south < lat < north]
    meridians = np.arange(-120, 181, 60) - 1e-6
    lines = [np.linspace([-180, lat], [180, lat], 181) for lat in parallels]
    lines += [np.linspace([lon, south], [lon, north], 91) for lon in meridians]
    side = 150 if frame.pole else -158
    named = [(side, lat, f"{abs(lat):g}°{'N' * (lat > 0)}{'S' * (lat < 0)}") for lat in parallels]
    if frame.pole:
        rim = frame.edge()[1][0]
        lat = rim + 0.09 * (frame.pole - rim)
        named += [(0, lat, "0°"), (60, lat, "60°E"), (120, lat, "120°E")]
        named += [(180, lat, "180°"), (-120, lat, "120°W"), (-60, lat, "60°W")]
    lons, lats, texts = zip(*named, strict=True)
    x, y = frame.place(np.array(lons, float), np.array(lats, float))
    rows = zip(x.tolist(), y.tolist(), texts, strict=True)
    return lines, [dict(zip(("x", "y", "text"), row, strict=True)) for row in rows]

"""Turn rows of places into a map's data: an image of cells or a dot per station, on a basemap."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from strandline.reports.charts.colour_scale import ColourScale
from strandline.reports.charts.maps.basemap import basemap, round_degrees
from strandline.reports.charts.maps.frames import LonLat, Pixels, Projected, frame_for
from strandline.reports.charts.maps.image import CellImage
from strandline.reports.charts.maps.raster import Cells, cell_of_pixel, extent_of, sized
from strandline.reports.figure import Panel
from strandline.reports.rows import numbers
from strandline.reports.style import Style


def prepare_maps(panels: list[Panel], style: Style) -> None:
    """Rows have `station, lat, lon, height, width, value`, and may have `n`.

    The panels share one colour scale and one frame.
    """
    rows = pa.concat_tables(panel.rows for panel in panels)
    frame = frame_for(extent_of(_cells(rows)), style.projection, _has_stations(rows))
    scale = ColourScale.fit(numbers(rows, "value")[_in_view(rows, frame)], panels[0].facts, style)
    plane, has_axes = frame.plane, not isinstance(frame, Projected)
    for panel in panels:
        panel.facts |= scale.facts() | {
            "aspect": frame.aspect,
            "plane": list(plane),
            "window": list(plane),  # the part that is in view, which the page's zoom changes
            "meridians": round_degrees(plane.west, plane.east, 6) if has_axes else [],
            "parallels": round_degrees(plane.south, plane.north, 5) if has_axes else [],
        }
        own, panel.data = panel.rows, {"image": [], "stations": [], **basemap(frame)}
        if _has_stations(own):
            panel.data["stations"] = _dots(own, frame)
        else:
            panel.image = _image(own, scale, frame)


def prepare_differences(panels: list[Panel], style: Style) -> None:
    """As `prepare_maps`, with colours centred on zero."""
    panels[0].facts["centre"] = 0
    prepare_maps(panels, style)


def prepare_changes(panels: list[Panel], style: Style) -> None:
    """For differences of a metric. Blue is better and red is worse, whichever way it runs."""
    facts = panels[0].facts
    ramps = {facts.get("lowest"): "blue-red", facts.get("highest"): "red-blue", None: None}
    ramp = ramps.get(facts.get("best"))
    for panel in panels:
        panel.facts |= {"ramp": ramp or "brown-teal", "direction": ramp and "; blue is better"}
    prepare_differences(panels, style)


def _has_stations(rows: pa.Table) -> bool:
    return rows["station"].null_count < len(rows)


def _cells(rows: pa.Table) -> Cells:
    lat, lon, height, width = (numbers(rows, name) for name in Cells._fields)
    if _has_stations(rows):
        return Cells(lat, lon, np.zeros(len(rows)), np.zeros(len(rows)))
    return Cells(lat, lon, height, width) if (height * width > 0).all() else sized(lat, lon)


def _in_view(rows: pa.Table, frame: LonLat) -> NDArray[np.bool_]:
    lat = numbers(rows, "lat")
    return (lat >= frame.extent.south) & (lat <= frame.extent.north)


def _dots(rows: pa.Table, frame: LonLat) -> pa.Table:
    lat, extent = numbers(rows, "lat"), frame.extent
    x, y = frame.place(extent.unwrap(numbers(rows, "lon")), lat)
    dots = rows.select(
        [n for n in ("station", "lat", "lon", "n", "value") if n in rows.column_names]
    )
    dots = dots.append_column("x", pa.array(x)).append_column("y", pa.array(y))
    return dots.filter(_in_view(rows, frame))


def _image(rows: pa.Table, scale: ColourScale, frame: LonLat) -> CellImage:
    """Cells are put in one order, so that the maps of a grid share their pixels and positions."""
    # Complex numbers sort by both parts, and this sort is quick on rows that are nearly in order.
    order = np.argsort(numbers(rows, "lat") + 1j * numbers(rows, "lon"), kind="stable")
    cells = np.array([column[order] for column in _cells(rows)])
    index, box = _pixels(cells.tobytes(), frame)
    columns: dict[str, NDArray[np.float64]] = {"lat": cells[0], "lon": cells[1]}
    columns |= {
        name: numbers(rows, name)[order] for name in ("n", "value") if name in rows.column_names
    }
    return CellImage(index, box, columns, scale)


@lru_cache(maxsize=4)
def _pixels(cells: bytes, frame: LonLat) -> Pixels:
    return frame.pixels(*cell_of_pixel(Cells(*np.frombuffer(cells).reshape(4, -1))))

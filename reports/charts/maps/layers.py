"""Turn rows of places into a map's data: an image, dots, coastlines and boxes for tooltips."""

import base64
import io
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import shapely
from PIL import Image

from strandline.reports.charts.colour_scale import LEVELS, ColourScale
from strandline.reports.charts.maps.outlines import outlines
from strandline.reports.charts.maps.raster import (
    Cells,
    Extent,
    Floats,
    cell_of_pixel,
    extent_of,
    sized,
)
from strandline.reports.figure import Panel
from strandline.reports.rows import numbers
from strandline.reports.style import Style

MOST_TOOLTIPS = 2500  # a larger grid's tooltips are the means of blocks of cells
BLOCKS_ACROSS = 45


def prepare_maps(panels: list[Panel], style: Style) -> None:
    """Rows have `station, lat, lon, height, width, n, value`. Panels share scale and extent."""
    rows = pa.concat_tables(panel.rows for panel in panels)
    scale = ColourScale.fit(numbers(rows, "value"), panels[0].facts, style)
    frame = _frame(extent_of(_cells(rows)), around_stations=rows["station"].null_count < len(rows))
    stretch = 1 / np.cos(np.radians(np.clip((frame.south + frame.north) / 2, -70, 70)))
    aspect = (frame.north - frame.south) / (frame.east - frame.west)
    aspect *= stretch if frame.east - frame.west < 180 else 1
    for panel in panels:
        panel.facts |= scale.facts() | {
            "aspect": float(aspect),
            "lons": [frame.west, frame.east],
            "lats": [frame.south, frame.north],
            "meridians": _ticks(frame.west, frame.east, 6),
            "parallels": _ticks(frame.south, frame.north, 5),
        }
        panel.data = {
            "image": [], "blocks": [], "stations": [],
            "coast": _coast(frame, float(aspect)),
            **_places(panel.rows, scale, frame),
        }  # fmt: skip


def prepare_differences(panels: list[Panel], style: Style) -> None:
    """As `prepare_maps`, with colours centred on zero."""
    panels[0].facts["centre"] = 0
    prepare_maps(panels, style)


def _cells(rows: pa.Table) -> Cells:
    lat, lon, height, width = (numbers(rows, name) for name in Cells._fields)
    if rows["station"].null_count < len(rows):
        return Cells(lat, lon, np.zeros(len(rows)), np.zeros(len(rows)))
    return Cells(lat, lon, height, width) if (height * width > 0).all() else sized(lat, lon)


def _places(rows: pa.Table, scale: ColourScale, frame: Extent) -> dict[str, Any]:
    cells, values = _cells(rows), numbers(rows, "value")
    if rows["station"].null_count < len(rows):
        dots = rows.select(["station", "lat", "n", "value"])
        return {"stations": dots.append_column("lon", pa.array(frame.unwrap(cells.lon)))}
    index, box = cell_of_pixel(cells)
    image = Image.fromarray(np.append(scale.levels(values), np.uint8(LEVELS))[index])
    image.putpalette(scale.rgb(LEVELS).tobytes() + bytes(3))
    png = io.BytesIO()
    image.save(png, "PNG", transparency=LEVELS, compress_level=3)
    url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    turn = 360 * round((frame.west + frame.east - box.west - box.east) / 720)
    placed = box._replace(west=box.west + turn, east=box.east + turn)
    cells = cells._replace(lon=frame.unwrap(cells.lon))
    return {
        "image": pa.Table.from_pylist([{"url": url, **placed._asdict()}]),
        "blocks": _blocks(cells, values, np.nan_to_num(numbers(rows, "n")), frame),
    }


def _blocks(cells: Cells, values: Floats, pairs: Floats, frame: Extent) -> pa.Table:
    if len(values) <= MOST_TOOLTIPS:
        return pa.table({**cells._asdict(), "value": values, "n": pairs.astype(int)})
    size = max(frame.east - frame.west, frame.north - frame.south) / BLOCKS_ACROSS
    valid = np.isfinite(values)
    row = ((cells.lat[valid] - frame.south) / size).astype(int)
    block = row * (BLOCKS_ACROSS + 1) + ((cells.lon[valid] - frame.west) / size).astype(int)
    filled = np.flatnonzero(count := np.bincount(block))
    row, column = np.divmod(filled, BLOCKS_ACROSS + 1)
    return pa.table(
        {
            "lat": frame.south + (row + 0.5) * size,
            "lon": frame.west + (column + 0.5) * size,
            "height": np.full(len(filled), size),
            "width": np.full(len(filled), size),
            "value": np.bincount(block, values[valid])[filled] / count[filled],
            "n": np.bincount(block, pairs[valid])[filled].astype(int),
            "cells": count[filled],
        }
    )


def _frame(box: Extent, around_stations: bool) -> Extent:
    """What the map shows: the places, with room for dots, in a box that is not a sliver."""
    wide, tall = box.east - box.west, box.north - box.south
    margin = max(0.08 * max(wide, tall), 0.5 if wide or tall else 5) if around_stations else 0
    sideways = margin + max(0, 0.5 * tall - wide) / 2
    upward = margin + max(0, 0.3 * wide - tall) / 2
    west, east = box.west - sideways, box.east + sideways
    if wide > 270:
        west = min(box.west, max(box.east - 360, -180))
        east = west + 360
    return Extent(west, east, max(box.south - upward, -90), min(box.north + upward, 90))


def _ticks(low: float, high: float, most: int) -> list[float]:
    steps = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60)
    step = next((step for step in steps if (high - low) / step <= most), 60)
    return (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).round(3).tolist()


@lru_cache(maxsize=64)
def _coast(frame: Extent, aspect: float) -> list[Any]:
    """The coast and the frame as GeoJSON, in a box 4000 wide that the chart fits to its plot."""
    to_box = np.array(
        [4000 / (frame.east - frame.west), 4000 * aspect / (frame.north - frame.south)]
    )
    corner = (4000, round(4000 * aspect))
    lines = [[[0, 0], [corner[0], 0], list(corner), [0, corner[1]], [0, 0]]]
    for turn in (-360, 0, 360):
        origin = np.array([frame.west + turn, frame.south])
        shores = [(shore - origin) * to_box for shore in outlines("coast")]
        shores = [shore for shore in shores if np.ptp(shore, axis=0).max() > 12]
        if shores:
            inside = shapely.clip_by_rect(shapely.MultiLineString(shores), 0, 0, *corner)
            parts = shapely.simplify(shapely.get_parts(inside), 2.5, preserve_topology=False)
            lines += [shapely.get_coordinates(part).round().astype(int).tolist() for part in parts]
    geometry = {"type": "MultiLineString", "coordinates": [line for line in lines if line]}
    return [{"type": "Feature", "geometry": geometry}]

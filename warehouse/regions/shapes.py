"""Turn class maps and polygons into the shapes that `membership` reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strandline.warehouse.regions.membership import BANDS, TICKS

Columns = dict[str, NDArray[Any]]

MOST_REGIONS = 10_000


class RegionShapes(NamedTuple):
    """The outlines of a set of regions, ready to be stored."""

    legend: Mapping[int, str]  # the name of each code
    kind: str  # "boxes" or "edges"
    shapes: Columns


def from_class_map(
    codes: NDArray[Any],
    lat_bounds: NDArray[Any],
    lon_bounds: NDArray[Any],
    legend: Mapping[int, str],
) -> RegionShapes:
    """`codes` is [row, column] on ascending axes. A value that the legend lacks is no class."""
    lat_edges, row_of = _strips(lat_bounds + 90, 180)
    lon_edges, column_of = _strips(lon_bounds + 180, 360)
    degree_of_row = lat_edges[:-1] // TICKS
    pieces = []
    for degree in np.unique(degree_of_row[row_of >= 0]):
        rows = np.flatnonzero((degree_of_row == degree) & (row_of >= 0))
        band = np.where(column_of >= 0, codes[row_of[rows]][:, column_of], np.nan)
        pieces.append(_boxes(band, lat_edges[rows], lat_edges[rows + 1], lon_edges, list(legend)))
    code, south, north, west, east = np.hstack(pieces)
    y, x = south // TICKS, west // TICKS
    sides = {"south": (south, y), "north": (north, y), "west": (west, x), "east": (east, x)}
    shapes = {name: (side - tile * TICKS).astype(np.int16) for name, (side, tile) in sides.items()}
    keys = {"code": code.astype(np.int32), "tile": (y * 360 + x).astype(np.int32)}
    return RegionShapes(legend, "boxes", keys | shapes)


def _strips(bounds: NDArray[Any], degrees: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """An axis cut at every cell edge and whole degree: its ticks, and each strip's cell or -1."""
    ticks, turn = np.rint(bounds * TICKS).astype(np.int64), degrees * TICKS
    edges = np.union1d(ticks % turn, np.arange(0, turn + 1, TICKS))
    start = (edges[:-1] - ticks[0, 0]) % turn + ticks[0, 0]
    cell = np.searchsorted(ticks[:, 0], start, side="right") - 1
    return edges, np.where(start < ticks[cell, 1], cell, -1)


def _boxes(
    band: NDArray[Any],
    south: NDArray[Any],
    north: NDArray[Any],
    edges: NDArray[Any],
    known: list[int],
) -> NDArray[np.int64]:
    """Runs of one class along each row, joined to equal runs of the next rows."""
    begins = np.ones(band.shape, bool)
    begins[:, 1:] = (band[:, 1:] != band[:, :-1]) | (edges[1:-1] % TICKS == 0)
    row, first = np.nonzero(begins)
    stop = np.where(np.roll(first, -1) > 0, np.roll(first, -1), band.shape[1])
    runs = np.array([band[row, first], south[row], north[row], edges[first], edges[stop]])
    runs = runs[:, np.isin(runs[0], known)].astype(np.int64)
    runs = runs[:, np.lexsort(runs[[1, 0, 4, 3]])]
    fresh = np.ones(runs.shape[1], bool)
    fresh[1:] = np.diff(runs[[0, 3, 4]]).any(axis=0) | (runs[1, 1:] != runs[2, :-1])
    boxes = runs[:, fresh]
    boxes[2] = runs[2, np.roll(fresh, -1)]
    return boxes


def from_polygons(regions: Mapping[str, Any]) -> RegionShapes:
    """`regions` holds shapely geometries, in degrees. Regions may overlap."""
    import shapely
    from shapely.affinity import translate

    globe, segments = shapely.box(-180, -90, 180, 90), []
    for code, geometry in enumerate(regions.values(), 1):
        wrapped = shapely.union_all([translate(geometry, x) & globe for x in (-360, 0, 360)])
        for ring in shapely.get_rings(shapely.get_parts(wrapped)):
            corners = shapely.get_coordinates(ring)
            segments.append(np.c_[corners[:-1], corners[1:], np.full(len(corners) - 1, code)])
    table = np.vstack(segments)
    southward = table[:, 1] > table[:, 3]
    table[southward, :4] = table[southward][:, [2, 3, 0, 1]]
    x0, y0, x1, y1, codes = table[table[:, 1] < table[:, 3]].T
    first, last = np.floor(y0 * BANDS).astype(np.int32), np.floor(y1 * BANDS).astype(np.int32)
    counts = last - first + 1
    edge = np.arange(counts.size).repeat(counts)
    band = first[edge] + np.arange(edge.size) - (counts.cumsum() - counts)[edge]
    columns = {
        "code": codes.astype(np.int32), "south": y0, "north": y1,
        "lon_at_south": x0, "slope": (x1 - x0) / (y1 - y0),
    }  # fmt: skip
    shapes = {"band": band.astype(np.int32)} | {name: v[edge] for name, v in columns.items()}
    return RegionShapes(dict(enumerate(regions, 1)), "edges", shapes)


def write_set(region_set: RegionShapes, name: str, source: str, folder: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    legend: dict[str, Any] = {
        "code": np.array(list(region_set.legend), np.int32),
        "region": list(region_set.legend.values()),
        "source": [source] * len(region_set.legend),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for table, columns in ((region_set.kind, region_set.shapes), ("regions", legend)):
        names = pa.repeat(name, len(columns["code"]))
        with (folder / f"{table}.parquet").open("wb") as file:
            rows = pa.table({"region_set": names, **columns})
            pq.write_table(rows, file, compression="zstd", compression_level=15, store_schema=False)

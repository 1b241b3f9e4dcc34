"""A table with a row per station: its id, position, file and attributes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.io.base import naming_faults
from strandline.catalog.io.downloads import Download
from strandline.catalog.io.file_names import TABLE_SUFFIXES
from strandline.catalog.io.remote import is_url
from strandline.catalog.io.tables import read_table
from strandline.catalog.io.tables.places import (
    attribute_columns,
    attribute_in,
    degrees_in,
    ids_in,
)
from strandline.catalog.io.tables.roles import find
from strandline.catalog.io.tables.table import Column, Table, distinct
from strandline.catalog.settings import Settings
from strandline.catalog.space import Floats, wrap_longitude
from strandline.common.errors import StrandlineError

_SHARED_SETTINGS = ("encoding", "decimal", "missing")  # the others name the data's own columns


@dataclass(frozen=True, eq=False)
class StationList:
    """In the table's order. An id comes more than once only with several files."""

    ids: tuple[str, ...]
    lat: Floats  # NaN where the table gives none
    lon: Floats  # in [-180, 180)
    files: tuple[str, ...]  # without their folders, which go stale; '' where none is given
    attributes: Mapping[str, NDArray[Any]]  # utc_offset, drainage_area, igbp and other columns


def looks_like_station_list(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a table of ids and positions, with no time."""
    name = os.fspath(path)
    if not name.lower().endswith(TABLE_SUFFIXES):
        return False
    try:
        with naming_faults(name):
            copy = Download(name) if is_url(name) else None
            table = read_table(name, copy.path if copy else Path(name), {})
    except StrandlineError:
        return False
    # Caravan's attributes lie in several tables, of which only one has the positions.
    needed = (
        ["station"] if PurePath(name).name.startswith("attributes_") else ["station", "lat", "lon"]
    )
    if table.is_empty or not all(find(table, role) for role in needed):
        return False
    if any(find(table, role) for role in ("time", "year", "month")):
        return False
    # Dates of a first and last record describe a station, if it has one row.
    ids = table.texts(find(table, "station") or table.columns[0])
    has_dates = find(table, "start") or any(column.kind == "time" for column in table.columns)
    return not has_dates or len(distinct(ids)[0]) == len(ids)


def read_station_list(
    path: str | os.PathLike[str], settings: Settings | None = None
) -> StationList:
    name = os.fspath(path)
    shared = {key: value for key, value in (settings or {}).items() if key in _SHARED_SETTINGS}
    with naming_faults(name):
        copy = Download(name) if is_url(name) else None
        return _stations_in(read_table(name, copy.path if copy else Path(name), shared))


def _stations_in(table: Table) -> StationList:
    table.require_rows()
    table.prefetch(table.columns)
    station, lat, lon, file = (find(table, role) for role in ("station", "lat", "lon", "file"))
    if not station or bool(lat) != bool(lon):
        raise StrandlineError(
            f"{table.path} is not a station list: it needs the columns id, lat and lon, and has "
            f"{', '.join(column.name for column in table.columns[:20])}."
        )
    unknown = np.full(len(table), np.nan)
    paths = table.texts(file).tolist() if file else [""] * len(table)
    known = attribute_columns(table)
    attributes = {role: attribute_in(table, role, column) for role, column in known.items()}
    for column in table.columns:
        if column not in (station, lat, lon, file, *known.values()):
            attributes.setdefault(
                column.name.lower().replace(" ", "_"), _other_attribute(table, column)
            )
    ids, codes = ids_in(table, station)
    stations = StationList(
        tuple(ids[code] for code in codes),
        degrees_in(table, lat, "lat") if lat else unknown,
        wrap_longitude(degrees_in(table, lon, "lon")) if lon else unknown,
        tuple(PureWindowsPath(path).name for path in paths),  # which takes either slash
        attributes,
    )
    _check_one_place_each(table, stations)
    return stations


def _other_attribute(table: Table, column: Column) -> NDArray[Any]:
    """Numbers where every cell is one, but codes with leading zeros stay text."""
    texts = np.array(table.texts(column).tolist(), str)
    is_code = any(text[:1] == "0" and text[1:2].isdigit() for text in texts.tolist())
    if column.kind != "number" or is_code:
        return texts
    try:
        return table.numbers(column)
    except StrandlineError:
        return texts


def _check_one_place_each(table: Table, stations: StationList) -> None:
    places = np.column_stack([stations.lat, stations.lon])
    first: dict[str, int] = {}
    for row, name in enumerate(stations.ids):
        earlier = first.setdefault(name, row)
        if earlier != row and not np.array_equal(places[row], places[earlier], equal_nan=True):
            raise table.fault(
                row, f"{name} has another position on {table.where(earlier)}. Keep one of them."
            )

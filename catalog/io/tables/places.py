"""Station ids, positions and attributes in a table's columns."""

import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strandline.catalog.calendars import Ints
from strandline.catalog.cf.lookup import square_metres_in
from strandline.catalog.cf.positions import with_sign
from strandline.catalog.io.tables.numbers import BLANKS
from strandline.catalog.io.tables.roles import find
from strandline.catalog.io.tables.table import Column, Table, distinct
from strandline.catalog.io.tables.zones import standard_offset, zone_named
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

POSITIONS = {
    "lat": {"standard_name": "latitude", "units": "degrees_north"},
    "lon": {"standard_name": "longitude", "units": "degrees_east"},
}
_UNSEEN = str.maketrans("", "", "\u200b\u2060\ufeff\u00ad")
_METRES = {"ft": 0.3048, "feet": 0.3048, "in": 0.0254, "inches": 0.0254}
_ATTRIBUTE_ROLES = ("utc_offset", "drainage_area", "igbp", "elevation")


def ids_in(table: Table, column: Column) -> tuple[list[str], Ints]:
    """The station ids in the order met, and each row's index among them."""
    written, codes = distinct(table.texts(column))
    # An accent may be one character or two, by the system on which it was typed, and
    # pasted text brings spaces of its own kind, some of them with no width.
    tidy = [
        " ".join(unicodedata.normalize("NFC", text).translate(_UNSEEN).split()) for text in written
    ]
    ids, same = distinct(np.array(tidy, object))
    codes, spellings = same[codes], dict[str, str]()
    for code, name in enumerate(ids):
        cause = ""
        if not name:
            cause = f"the row has no {column.name}. Fill it in."
        elif "\ufffd" in name:
            cause = f"the {column.name} is not UTF-8. Give its encoding: --set encoding=cp1252."
        elif name != (other := spellings.setdefault(name.casefold().rstrip("."), name)):
            cause = (
                f"{name!r} and {other!r} may be one station. Spell them alike, or further apart."
            )
        if cause:
            raise table.fault(np.argmax(codes == code), cause)
    return ids, codes


def degrees_in(table: Table, column: Column, role: str, rows: slice = slice(None)) -> Floats:
    degrees = table.numbers(column, rows)
    limit = 90 if role == "lat" else 360
    if max(np.fmax.reduce(degrees, initial=0), -np.fmin.reduce(degrees, initial=0)) > limit:
        row = np.argmax(np.abs(degrees) > limit)
        raise table.fault(
            row + (rows.start or 0),
            f"{column.name} is {degrees[row]:g}, beyond ±{limit} degrees. If the columns are "
            "swapped, give --set lat_column=NAME --set lon_column=NAME. If they are not degrees, "
            "pass over both with --set ignore=NAME,NAME, and give the position with --stations.",
        )
    return with_sign(column.attrs.get("units", ""), degrees)


def depth_column(table: Table) -> Column | None:
    """With feet and inches in metres."""
    column = find(table, "depth")
    if column and (size := _METRES.get(column.attrs.get("units", "").lower())):
        about = column.attrs | {"units": "m"}
        return replace(column, attrs=about, derive=lambda: table.numbers(column) * size)
    return column


def attribute_columns(table: Table) -> dict[str, Column]:
    return {role: column for role in _ATTRIBUTE_ROLES if (column := find(table, role))}


def attribute_in(table: Table, role: str, column: Column) -> NDArray[Any]:
    """UTC offsets in hours and drainage areas in km2."""
    if role == "utc_offset":
        return _offsets(table, column)
    if role == "drainage_area":
        size = square_metres_in(column.attrs.get("units", "km2"))
        if size is None:
            raise StrandlineError(f"{table.path}: give {column.name} in km2, m2, ha or mi2.")
        return table.numbers(column) * (size / 1e6)
    if role == "elevation" and column.kind == "number":
        return table.numbers(column)
    return np.array(table.texts(column).tolist(), str)


def _offsets(table: Table, column: Column) -> Floats:
    cells = table.texts(column)
    spellings, codes = distinct(cells)
    hours = np.full(len(spellings), np.nan)
    for code, cell in enumerate(spellings):
        if zone := zone_named(cell):
            hours[code] = standard_offset(zone)
        elif not (cell.lower() in BLANKS or cell.startswith("-999")):
            raise table.fault(
                np.argmax(codes == code),
                f"{column.name} is {cell!r}. Give standard time's hours ahead of UTC, as in 9.5.",
            )
    return hours[codes]

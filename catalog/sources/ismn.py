"""The International Soil Moisture Network's .stm files: one sensor each, in UTC."""

import re
from pathlib import PureWindowsPath

from strandline.catalog.io.tables.table import Column, Table
from strandline.catalog.sources.headerless import ISMN_SENSOR
from strandline.catalog.sources.network import BAD, GOOD, UNCHECKED, Network, as_flag
from strandline.catalog.variable import TOPSOIL
from strandline.common.errors import StrandlineError

# The variable, two depths, the sensor, and the first and last day.
_NAME = re.compile(r"_([a-z]+)_(-?\d+\.\d+)_(-?\d+\.\d+)_(?:(.+)_)?\d{8}_\d{8}\.")
_VARIABLES = {
    "sm": ("soil_moisture", "m3 m-3"),
    "ts": ("soil_temperature", "degC"),
    "ta": ("air_temperature", "degC"),
}


def ismn(table: Table) -> Network:
    named = _NAME.search(PureWindowsPath(table.path).name)
    if not named:
        raise StrandlineError(
            f"{table.path} is laid out as ISMN's files are, which say only in their names what "
            "they measure. Give it back the name that it was downloaded with."
        )
    columns = {column.name: column for column in table.columns}
    if table.preamble and (sensor := ISMN_SENSOR.fullmatch(table.preamble[-1])):
        network, site, lat, lon, elevation = sensor.groups()[:5]
    else:  # every row repeats them
        keys = ("network", "station", "lat", "lon", "elevation")
        network, site, lat, lon, elevation = (table.texts(columns[key])[0] for key in keys)
    # Several sensors may lie at one depth, side by side.
    place = {"id": "/".join(filter(None, (network, site, named[4]))), "network": network}
    place |= {"lat": float(lat), "lon": float(lon), "elevation": float(elevation)}
    name, unit = _VARIABLES.get(named[1], (f"ismn_{named[1]}", ""))
    names, top, bottom = [name], float(named[2]), float(named[3])
    if name.startswith("soil_"):
        place |= {"depth": round((top + bottom) / 2, 6), "depth_top": top, "depth_bottom": bottom}
        names += [f"surface_{name}"] if bottom <= TOPSOIL else []
    table.columns = [
        columns["date"],
        Column("time", columns["time"].position, "text", {"units": "UTC"}),
    ]
    for name in names:
        about = {"units": unit} if unit else {}
        table.columns.append(Column(name, columns["value"].position, "number", about))
        table.columns.append(as_flag(table, columns["ismn_flag"], name, _grade))
    return Network({"source": "ISMN"}, place)


def _grade(codes: str) -> int:
    """C marks what is out of range, D what is dubious, and M what is missing."""
    return {"G": GOOD, "U": UNCHECKED, "": UNCHECKED}.get(codes, BAD)

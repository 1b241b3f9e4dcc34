"""What the tables of measuring networks leave unsaid: names, units, sites and gap marks."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np

from strandline.catalog.calendars import DAY
from strandline.catalog.io.tables.numbers import SENTINELS, readings
from strandline.catalog.io.tables.roles import squeezed
from strandline.catalog.io.tables.table import Column, Table
from strandline.catalog.space import Floats
from strandline.common.errors import StrandlineError

DISCHARGE = "water_volume_transport_in_river_channel"
_SITE = re.compile(r"(?:^|[_\s:])([A-Z]{2}-[A-Za-z0-9]{3})(?=$|[_\s,;.\"])")
_USGS_FLOW = re.compile(r"\d+_00060(_00003)?")
_USGS_GAPS = "ice,eqp,ssn,dis,rat,mnt,bkw,fld,dry,zfl,pr,tst,***"
_TOWER_COLUMN = re.compile(r"(LE|H|NEE|FC|TA|GPP)(_(F|PI|CORR|VUT|CUT|NT|DT|\d).*)?")
# By the start of a column's name.
_TOWER_UNITS = {
    "W m-2": ("LE", "H", "G", "NETRAD", "SW", "LW"),
    "degC": ("TA", "TS"),
    "kPa": ("PA",),
    "hPa": ("VPD",),
    "m s-1": ("WS", "USTAR"),
    "%": ("RH", "SWC"),
    "umol mol-1": ("CO2",),
    "nmol m-2 s-1": ("FCH4",),
    "m": ("WTD",),
}
_CARBON_FLUXES = ("GPP", "RECO", "NEE", "FC")


@dataclass
class Network:
    """Of an unknown table, nothing is known."""

    attrs: dict[str, Any] = field(default_factory=dict)
    station: dict[str, Any] = field(default_factory=dict)  # id, lat, lon and attributes
    is_tower: bool = False
    derived: dict[str, Callable[[], Floats]] = field(default_factory=dict)  # in place of a column


def recognise(table: Table) -> Network:
    """Tell the table's origin, and give its columns the names that hold there."""
    names = {column.name.upper().replace(" ", "_") for column in table.columns}
    if names & {"TIMESTAMP", "TIMESTAMP_START"} and _is_tower(table, names):
        return _tower(table, names)
    if any(squeezed(line).startswith("grdcno") for line in table.preamble):
        return _grdc(table)
    if {"AGENCY_CD", "SITE_NO"} <= names:
        return _usgs(table)
    return Network()


def tower_attributes(name: str, step: int) -> dict[str, str]:
    """FLUXNET's units depend on the length of a step, given in seconds."""
    words = name.split("_")
    if words[-1] in ("QC", "N", "METHOD"):
        return {}
    period = "yr-1" if step > 300 * DAY else "d-1"
    if words[0] in _CARBON_FLUXES:
        units = "umol CO2 m-2 s-1" if step < DAY else f"g C m-2 {period}"
        return {"units": units} | ({"positive": "up"} if words[0] in ("NEE", "FC") else {})
    if words[0] == "P":
        return {"units": f"mm/({step} s)" if step < DAY else f"mm {period}"}
    return next(
        ({"units": unit} for unit, starts in _TOWER_UNITS.items() if words[0] in starts), {}
    )


def _is_tower(table: Table, names: set[str]) -> bool:
    """A logger's TIMESTAMP beside LE or H is not enough: its units could be any."""
    matches = [match for name in names if (match := _TOWER_COLUMN.fullmatch(name))]
    has_qualifier = any(match[2] for match in matches)
    return bool(matches) and (has_qualifier or "TIMESTAMP_END" in names or bool(_site(table)))


def _site(table: Table) -> str | None:
    sites = [line for line in table.preamble if "site" in line.lower()]
    found = (_SITE.search(text) for text in [*sites, PureWindowsPath(table.path).name])
    return next((match[1] for match in found if match), None)


def _tower(table: Table, names: set[str]) -> Network:
    table.columns = [
        replace(column, name=column.name.upper().replace(" ", "_")) for column in table.columns
    ]
    is_filled = any(name.endswith(("_F_MDS", "_VUT_REF", "_CUT_REF")) for name in names)
    site = _site(table)
    source = "FLUXNET2015" if is_filled else "AmeriFlux BASE"
    attrs = {"source": source, "flag_suffix": "_QC"}
    return Network(attrs, {"id": site} if site else {}, is_tower=True)


def _as_discharge(column: Column, units: str) -> Column:
    return Column(
        "discharge", column.position, "number", {"standard_name": DISCHARGE, "units": units}
    )


def _usgs(table: Table) -> Network:
    gaps = ",".join([_USGS_GAPS, table.settings.get("missing", "")])
    table.settings = {**table.settings, "missing": gaps}
    flows = [column for column in table.columns if _USGS_FLOW.fullmatch(column.name)]
    for column in flows:
        table.columns[table.columns.index(column)] = replace(
            _as_discharge(column, "ft3 s-1"), name="discharge" if len(flows) == 1 else column.name
        )
    return Network({"source": "USGS"})


def _grdc(table: Table) -> Network:
    notes = {squeezed(key): value.strip(" ;") for key, _, value in
             (line.partition(":") for line in table.preamble)}  # fmt: skip
    station: dict[str, Any] = {"id": notes["grdcno"]} if notes.get("grdcno") else {}
    for key, value in notes.items():
        for start, name in (
            ("latitude", "lat"),
            ("longitude", "lon"),
            ("catchmentarea", "drainage_area"),
        ):
            number = readings(value).get("point")
            if key.startswith(start) and number is not None and number not in SENTINELS:
                station[name] = number
    by_name = {column.name.lower(): column for column in table.columns}
    flow = by_name.pop("value", None) or by_name.pop("original", None)
    if flow is None:
        raise StrandlineError(f"{table.path} has a GRDC header but no column Value or Original.")
    calculated, flag = by_name.pop("calculated", None), by_name.pop("flag", None)
    is_monthly = "MONTHLY" in notes.get("datasetcontent", "").upper()

    def discharge() -> Floats:
        """As provided, or else as GRDC worked it out. A day's flag 99 advises against its use."""
        values = table.numbers(flow)
        if calculated:
            values = np.where(np.isnan(values), table.numbers(calculated), values)
        if flag and not is_monthly:
            values[table.numbers(flag) == 99] = np.nan
        return values

    table.columns = [table.columns[0], _as_discharge(flow, "m3 s-1")]
    return Network({"source": "GRDC"}, station, derived={"discharge": discharge})

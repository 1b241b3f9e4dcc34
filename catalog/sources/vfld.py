"""HARMONIE's forecasts at stations (vfld), and the observations that go with them (vobs).

A file holds one time, which only its name gives. Its first line counts the stations, and a list of
the columns follows. The soundings at its end are not read.
"""

from datetime import datetime
from pathlib import Path, PureWindowsPath

import numpy as np

from strandline.catalog.io.base import damaged
from strandline.catalog.io.file_names import HARMONIE
from strandline.catalog.io.memory import Array, MemoryFile
from strandline.catalog.io.raw import STATED_AS
from strandline.catalog.io.tables.places import POSITIONS
from strandline.catalog.space import Floats
from strandline.common.errors import EmptyFile, StrandlineError

_GAP = -99.0
_VARIABLES = {  # as harpIO reads them. PS is the pressure at sea level.
    "TT": ("air_temperature", "K"),
    "FF": ("wind_speed", "m s-1"),
    "RH": ("relative_humidity", "%"),
    "QQ": ("specific_humidity", "kg kg-1"),
    "PSS": ("surface_pressure", "hPa"),
}


def open_vfld(path: str, local: Path) -> MemoryFile:
    named = HARMONIE.fullmatch(PureWindowsPath(path).name)
    assert named
    try:
        start = datetime.strptime(named["date"], "%Y%m%d%H")
    except ValueError as error:
        raise StrandlineError(f"{path}: {named['date']} in its name is no date.") from error
    columns = _columns(path, local, has_elevation=not named["lead"])
    hours = {"units": f"hours since {start}"}
    ids = [f"{number:05.0f}" for number in columns.pop("station")]
    arrays: dict[str, Array] = {
        "time": (("time",), [int(named["lead"] or 0)], hours),
        "station_id": (("station",), ids, {"cf_role": "timeseries_id"}),
        **{axis: (("station",), columns.pop(axis), about) for axis, about in POSITIONS.items()},
    }
    if named["lead"]:
        about = {**hours, "standard_name": "forecast_reference_time"}
        arrays["forecast_reference_time"] = (), 0, about
    if named["member"]:
        arrays["realization"] = (), int(named["member"]), {"standard_name": "realization"}
    for name, values in columns.items():
        id_, unit = _VARIABLES.get(name, ("", ""))
        said = {STATED_AS: id_, "missing_value": _GAP, "cell_methods": "time: point"}
        arrays[name] = ("time", "station"), values[None], said | ({"units": unit} if unit else {})
    return MemoryFile(path, {"featureType": "timeSeries"}, arrays)


def _columns(path: str, local: Path, *, has_elevation: bool) -> dict[str, Floats]:
    lines = local.read_text("latin-1").splitlines()
    try:
        stations, *_, version = map(int, lines[0].split())
        if version != 4:
            raise StrandlineError(f"{path} has version {version} of its format. Only 4 is read.")
        if not stations:
            raise EmptyFile(f"{path} has no surface stations.")
        first = 2 + int(lines[1])
        names = ["station", "lat", "lon", *["elevation"] * has_elevation]
        names += [line.split()[0] for line in lines[2:first]]
        rows = np.array(" ".join(lines[first : first + stations]).split(), float)
        return dict(zip(names, rows.reshape(stations, len(names)).T, strict=True))
    except (ValueError, IndexError) as error:
        raise damaged(path, "it lacks the rows and columns that its first lines count") from error

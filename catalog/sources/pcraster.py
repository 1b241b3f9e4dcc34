"""PCRaster's time series (.tss), as LISFLOOD and wflow write them: numbered steps, and no dates."""

from pathlib import Path, PureWindowsPath

import numpy as np

from strandline.catalog.io.base import damaged
from strandline.catalog.io.memory import Array, MemoryFile
from strandline.catalog.io.raw import STATED_AS
from strandline.catalog.settings import Settings
from strandline.common.errors import EmptyFile, StrandlineError

_GAP = 1e31


def open_tss(path: str, local: Path, settings: Settings) -> MemoryFile:
    """Times count from the start of step 1, which `--time-origin` then dates."""
    if not (step := int(settings.get("step_seconds", 0))) or "has_time_origin" not in settings:
        raise StrandlineError(
            f"{path} is a PCRaster time series, whose steps have no dates. Say when step 1 begins "
            "and how long it lasts, as in --time-origin 1990-01-01 --time-step day."
        )
    lines = (text := local.read_text("latin-1")).splitlines()
    try:
        count = int(lines[1])
        if not any(map(str.strip, lines[2 + count :])):
            raise EmptyFile(f"{path} has a header but no rows.")
        rows = np.loadtxt(lines[2 + count :], ndmin=2)
    except (ValueError, IndexError) as error:
        raise damaged(path, "it is not laid out as PCRaster's time series are") from error
    if rows.shape[1] != count or not text.endswith("\n"):
        raise damaged(path, "its last row is not whole")
    bounds = (rows[:, :1] + [-1, 0]) * step
    about: dict[str, object] = {"missing_value": _GAP, "cell_methods": "time: mean"}
    if "settingsfile" in lines[0] and PureWindowsPath(path).name.startswith("dis"):  # LISFLOOD's
        about |= {STATED_AS: "streamflow", "units": "m3 s-1"}
    ids = [line.strip() for line in lines[3 : 2 + count]]
    arrays: dict[str, Array] = {
        "time": (("time",), bounds[:, 0], {"units": "seconds", "bounds": "time_bnds"}),
        "time_bnds": (("time", "bnds"), bounds, {}),
        "station_id": (("station",), ids, {"cf_role": "timeseries_id"}),
        "value": (("time", "station"), rows[:, 1:], about),
    }
    return MemoryFile(path, {"featureType": "timeSeries"}, arrays)

"""Files that hold a gauge's observed flow beside a model's, as mHM's and Raven's do."""

import re

from strandline.catalog.cf.lookup import text
from strandline.catalog.io.raw import RawFile

_VOLUME = re.compile(r"m\W*[3³]|ft\W*3|cms|cfs|cumec")


def flow_for(file: RawFile, role: str) -> dict[str, str]:
    """As `--variable` would say it: only a model's flow is the simulated one."""
    wanted = "sim" if role == "model" else "obs"
    for name in (start + wanted for start in ("Q", "q", "Q_", "q_")):
        if name in file.variables and _VOLUME.match(text(file.variables[name], "units")):
            return {"streamflow": name}
    return {}

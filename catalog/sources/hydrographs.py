"""Files that hold several flows: observed and simulated, or one for each scheme of routing."""

import re
from collections.abc import Iterable

from strandline.catalog.cf.lookup import text
from strandline.catalog.io.raw import STATED_AS, RawFile

_VOLUME = re.compile(r"m\W*[3³]|ft\W*3|cms|cfs|cumec")
_ROUTED = ("IRF", "KWT", "KW", "MC", "DW")  # the schemes in mizuRoute's popMetadat.f90


def routed_flows(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """The attributes that mark mizuRoute's flows. Among several, the user must choose."""
    flows = {f"{scheme}routedRunoff" for scheme in _ROUTED}.intersection(names)
    return {name: {STATED_AS: "streamflow"} for name in flows}


def flow_for(file: RawFile, role: str) -> dict[str, str]:
    """As `--variable` would say it: only a model's flow is the simulated one."""
    wanted = "sim" if role == "model" else "obs"
    for name in (start + wanted for start in ("Q", "q", "Q_", "q_")):
        if name in file.variables and _VOLUME.match(text(file.variables[name], "units")):
            return {"streamflow": name}
    return {}

"""What can be scored beyond the variables that both sides hold, known from the catalog alone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from strandline.common.errors import StrandlineError
from strandline.config.options import Options
from strandline.evaluator.forecast.conventions import Conventions

if TYPE_CHECKING:
    from strandline.catalog.entries.entry import Entry

HEIGHT, ANOMALY, TOPOGRAPHY = "sea_surface_height", "sea_level_anomaly", "mean_dynamic_topography"
MIXED_LAYER, TRAJECTORY = "mixed_layer_depth", "trajectory"
GEOSTROPHIC = ("geostrophic_eastward_velocity", "geostrophic_northward_velocity")
DRAINAGE_AREA = "drainage_area"
PUBLISHED_TAG = "oceanbench"  # of a dataset that the published tables were made with
INPUTS = {
    MIXED_LAYER: ("temperature", "salinity"),
    **dict.fromkeys(GEOSTROPHIC, (HEIGHT,)),
    TRAJECTORY: ("eastward_velocity", "northward_velocity"),
    ANOMALY: (HEIGHT,),
}


def scored_here(model_kind: str, reference_kind: str) -> bool:
    return model_kind in ("forecast", "observations") or reference_kind == "observations"


def can_give(variables: Collection[str], variable: str) -> bool:
    """Whether a gridded dataset holds a variable, or all that it is derived from."""
    return variable in variables or set(INPUTS.get(variable, [variable])) <= set(variables)


def is_derived(variables: Collection[str], variable: str, conventions: Conventions) -> bool:
    """A suite derives its diagnostics even from a dataset that has them, by its own definition."""
    derivable = variable in INPUTS and set(INPUTS[variable]) <= set(variables)
    preferred = variable == TRAJECTORY or (conventions.diagnostics and variable != ANOMALY)
    return derivable and (preferred or variable not in variables)


def extra_variables(
    model_variables: Collection[str],
    reference_variables: Collection[str],
    model_kind: str,
    reference_kind: str,
    options: Options,
) -> dict[str, bool]:
    """The variables that need deriving on some side, and whether each is scored by default."""
    gridded = ("grid", "forecast")
    if model_kind not in gridded:
        return {}
    by_default = Conventions.parse(options.conventions).diagnostics
    extras = {}
    for variable in INPUTS:
        held = variable in reference_variables
        derived = reference_kind in gridded and variable != ANOMALY
        possible = held or (derived and can_give(reference_variables, variable))
        shared = held and variable in model_variables
        if possible and not shared and can_give(model_variables, variable):
            extras[variable] = by_default or variable == ANOMALY
    if not scored_here(model_kind, reference_kind):
        extras.pop(ANOMALY, None)
        extras.pop(TRAJECTORY, None)
    return extras


def static_entries(statics: Sequence[Entry], variable: str, options: Options) -> dict[str, Entry]:
    """The static datasets that a variable's scores depend on, by their use."""
    conventions = Conventions.parse(options.conventions)
    found = {}
    if conventions.mask != "none" and variable != TRAJECTORY:
        found["mask"] = _named(statics, conventions.mask, "mask")
    if variable == ANOMALY and conventions.topography == "auto":
        names = {entry.name for entry in statics if TOPOGRAPHY in entry.variables}
        if len(names) == 1:
            found["topography"] = _named(statics, names.pop(), "topography")
    elif variable == ANOMALY and conventions.topography != "none":
        found["topography"] = _named(statics, conventions.topography, "topography")
    areas = {entry.name for entry in statics if DRAINAGE_AREA in entry.variables}
    if variable == "streamflow" and len(areas) == 1:
        found[DRAINAGE_AREA] = _named(statics, areas.pop(), DRAINAGE_AREA)
    return found


def _named(statics: Sequence[Entry], name: str, use: str) -> Entry:
    for entry in reversed(statics):
        if name in (entry.name, entry.label):
            return entry
    raise StrandlineError(
        f"The {use} {name!r} is not in the catalog. Add it with `strandline ingest {name} PATH "
        f"--role static`, or choose with --convention {use}=NAME or {use}=none."
    )

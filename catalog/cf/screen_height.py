"""Of several variables with one standard name, find the weather near the surface.

A weather model's file may give `air_temperature` at the ground, at 2 m and on its own levels.
"""

from collections.abc import Sequence

from strandline.catalog.cf.levels import is_level_dim
from strandline.catalog.cf.lookup import metres_in, text
from strandline.catalog.io.raw import RawFile, RawVariable
from strandline.catalog.variable import HIGHEST_SCREEN


def off_the_screen(raw: RawFile, rivals: Sequence[str]) -> set[str]:
    """Those that their coordinates put at the ground or aloft, if another is at screen height."""
    heights = {name: _height(raw, raw.variables[name]) for name in rivals}
    known = {name: height for name, height in heights.items() if height is not None}
    at_screen = {name for name, height in known.items() if 0 < height <= HIGHEST_SCREEN}
    layered = {name for name in rivals if _has_levels(raw, raw.variables[name])}
    return (known.keys() | layered) - at_screen if at_screen else set()


def _height(raw: RawFile, variable: RawVariable) -> float | None:
    # A dimension goes first, since xarray lists every scalar of the file under each variable.
    for names in (variable.dims, text(variable, "coordinates").split()):
        heights = [
            raw.read(coordinate.name).item() * metres
            for coordinate in filter(None, map(raw.variables.get, names))
            if set(coordinate.shape) <= {1}
            and "height" in (text(coordinate, "standard_name"), text(coordinate, "long_name"))
            and (metres := metres_in(text(coordinate, "units")))
        ]
        if heights:
            return None if heights[1:] else float(heights[0])
    return None


def _has_levels(raw: RawFile, variable: RawVariable) -> bool:
    sizes = zip(variable.dims, variable.shape, strict=True)
    return any(size > 1 and is_level_dim(raw, dim) for dim, size in sizes)

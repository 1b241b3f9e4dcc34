"""Move values between grids, and from a grid to positions."""

from dataclasses import replace

from strandline.catalog.calendars import Ints
from strandline.catalog.space import Floats, Grid, Mesh
from strandline.common.errors import StrandlineError
from strandline.evaluator.matching.space import regular
from strandline.evaluator.matching.space.geometry import positions, same_points
from strandline.evaluator.matching.space.maps import SpaceMap

__all__ = ["SpaceMap", "containing_cells", "space_map"]


def space_map(source: Grid | Mesh, target: Grid | Mesh, method: str, min_area: float) -> SpaceMap:
    """By "conservative", "bilinear", "nearest" or "most_common". Equal grids are untouched."""
    if same_points(source, target):
        return SpaceMap.identity(target.size)
    if twins := regular.same_lattice(source, target):
        return twins
    if method == "nearest":
        return SpaceMap.picking(containing_cells(source, *positions(target)))
    if method == "bilinear":
        if isinstance(source, Mesh):
            raise StrandlineError(
                "bilinear regridding needs rows and columns of latitude and longitude. "
                "Use --regrid conservative or nearest."
            )
        return regular.bilinear(source, *positions(target))
    if isinstance(source, Grid) and isinstance(target, Grid):
        overlaps = regular.conservative(source, target, min_area)
    else:
        from strandline.evaluator.matching.space import irregular

        overlaps = irregular.conservative(source, target, min_area)
    return replace(overlaps, most_common=method == "most_common")


def containing_cells(space: Grid | Mesh, lat: Floats, lon: Floats) -> Ints:
    """The cell that contains each position; -1 where none does."""
    if isinstance(space, Grid):
        return regular.containing_cells(space, lat, lon)
    from strandline.evaluator.matching.space import irregular

    return irregular.containing_cells(space, lat, lon)

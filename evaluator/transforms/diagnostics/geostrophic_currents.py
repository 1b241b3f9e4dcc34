"""Surface currents in balance with the slope of the sea surface."""

from collections.abc import Sequence
from functools import partial

from strandline.catalog.field import Field
from strandline.catalog.space import Floats, Grid
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import ReadLevel, by_plane, require_grid


def current(fields: Sequence[Field], context: Context, *, northward: bool) -> Field:
    band = context.options.rules.equator_band
    return by_plane(fields, partial(_plane, require_grid(fields[0]), northward, band))


def _plane(grid: Grid, northward: bool, band: float, read_level: ReadLevel) -> Floats:
    from strandline.evaluator.ocean.geostrophy import geostrophic_current

    (height,) = read_level(0)
    return geostrophic_current(height, grid, northward=northward, equator_band=band)


TRANSFORMS = tuple(
    Transform(
        f"geostrophic_{way}_velocity", f"Geostrophic {way} velocity", "m s-1",
        ("sea_surface_height",), function=partial(current, northward=way == "northward"),
        conventions=("equator_band",),
    )
    for way in ("eastward", "northward")
)  # fmt: skip

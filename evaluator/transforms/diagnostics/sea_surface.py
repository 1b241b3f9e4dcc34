"""The top level of the sea stands for its surface, in a dataset that has no variable for that."""

from collections.abc import Sequence

from strandline.catalog.field import Field
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, Transform


def top_level(fields: Sequence[Field], context: Context) -> Field:
    from strandline.evaluator.matching.depth import at_layer, choose_layers

    layers, _ = choose_layers(fields, ["surface"])
    if not layers:
        raise StrandlineError(f"it has no level within {SURFACE_REACH:g} m of the surface.")
    return at_layer(fields[0], layers[0].cuts[0])


TRANSFORMS = (
    Transform(
        "sea_surface_temperature", "Sea surface temperature", "degC", ("temperature",),
        function=top_level,
    ),
    Transform(
        "sea_surface_salinity", "Sea surface salinity", "1e-3", ("salinity",), function=top_level
    ),
)  # fmt: skip

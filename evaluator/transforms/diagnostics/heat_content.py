"""The heat of a range of depths, for each square metre, above that of water at 0 °C."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.variable import SURFACE_REACH
from strandline.common.errors import StrandlineError
from strandline.evaluator.transforms import Context, OutOfReach, Transform
from strandline.evaluator.transforms.readers import pointwise

DENSITY = 1025.0  # kg m-3
HEAT_CAPACITY = 3991.86795711963  # J kg-1 K-1, as TEOS-10 fixes it


def heat_content(fields: Sequence[Field], context: Context) -> Field:
    from strandline.evaluator.matching.depth import at_layer, choose_layers

    if not (asked := context.depth_range()):
        raise StrandlineError("it needs a --depth, such as 0-700m.")
    (temperature,), (label,), (top, bottom) = fields, context.options.depths, asked
    layers, _ = choose_layers(fields, [label])
    if temperature.depths is None or not layers or _begins_below(temperature, top):
        raise OutOfReach(f"its levels do not cover {label}.")
    mean = at_layer(temperature, layers[0].cuts[0])
    return pointwise([mean], partial(np.multiply, DENSITY * HEAT_CAPACITY * (bottom - top)))


def _begins_below(field: Field, top: float) -> bool:
    """A deep first level with no stated edges does not stand for all the water above it."""
    assert field.depths is not None
    has_edges = field.depth_bounds is not None or field.local_depths
    return not has_edges and field.depths[0] > top + SURFACE_REACH


TRANSFORMS = (
    Transform(
        "heat_content", "Ocean heat content", "J m-2", ("temperature",), function=heat_content,
        ranges=("0-300m", "0-700m", "0-2000m"), on_request=True,
    ),
)  # fmt: skip

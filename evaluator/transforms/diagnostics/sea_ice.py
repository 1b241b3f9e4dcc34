"""Where the sea counts as covered by ice. Its total over a region is the ice extent."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from strandline.catalog.field import Field
from strandline.catalog.space import Floats
from strandline.evaluator.transforms import Context, Transform
from strandline.evaluator.transforms.readers import pointwise
from strandline.evaluator.variables import ICE


def extent(fields: Sequence[Field], context: Context) -> Field:
    from strandline.evaluator.statistics.events import past_rounding

    return pointwise(fields, partial(_is_covered, past_rounding(context.options.rules.ice_edge)))


def _is_covered(edge: float, fraction: Floats) -> Floats:
    return np.where(np.isnan(fraction), np.nan, fraction > edge)


TRANSFORMS = (
    Transform(
        "sea_ice_extent", "Sea ice extent", "1", (ICE,), function=extent,
        conventions=("ice_edge",), on_request=True,
    ),
)  # fmt: skip
